"""One module per upstream: download, keep the untouched bytes, parse to a tidy frame."""

from pele_pipeline.sources import fifa, geonames, maddison, martj42, transfermarkt

SOURCES = {
    source.name: source
    for module in (martj42, fifa, maddison, geonames, transfermarkt)
    for source in module.SOURCES
}
