"""Writes the site."""

from collections.abc import Iterator
from pathlib import Path

from pele_pipeline.api.answer import NO_VALUATIONS, SIMULATED, STALE_RESULTS, Source, opened
from pele_pipeline.errors import PeleError
from pele_pipeline.files import replacing
from pele_pipeline.forecast.forecaster import Forecaster
from pele_pipeline.names import spelling_key
from pele_pipeline.site import pages, pairs, team_pages
from pele_pipeline.site.templating import render, slug

_STATIC = Path(__file__).parent / "static"
_MANIFEST = ".pele-site"  # lists the files that are ours to replace or remove


def _files(source: Source) -> Iterator[tuple[str, str]]:
    tables = source.tables
    ratings = tables.records(pages.RATINGS)
    eras = {
        row["team"]: row["era_id"]
        for row in sorted(ratings, key=lambda row: spelling_key(row["team"]))
    }
    shared = {
        "about": tables.records("FROM about")[0],
        "credits": tables.records(
            "SELECT DISTINCT credit, licence FROM sources WHERE state != 'missing' ORDER BY 1"
        ),
        "warnings": [
            note for note in source.notes if note in (SIMULATED, NO_VALUATIONS, STALE_RESULTS)
        ],
    }
    for page, values in {
        "index": pages.index(tables, ratings),
        "tilt": pages.tilt(ratings),
        "forecasts": pages.forecasts(tables),
        "picker": pages.picker(ratings, list(eras)),
        "tournaments": pages.tournaments(source),
        "accuracy": pages.accuracy(tables),
    }.items():
        yield f"{page}.html", render(f"{page}.html", root="", page=page, **shared, **values)
    for values in team_pages.contents(tables, ratings):
        yield (
            f"teams/{slug(values['team'])}.html",
            render("team.html", root="../", page="", **shared, **values),
        )
    yield from pairs.scripts(Forecaster(tables, "pele"), eras).items()
    for path in _STATIC.glob("site.*"):
        yield path.name, path.read_text(encoding="utf-8")


def build(folder: Path, lake: Path) -> int:
    """Write a lake's site, and return its number of pages. Other files are left be."""
    with opened(lake) as source:
        source.require_lake("The site")
        files = dict(_files(source))
    manifest = folder / _MANIFEST
    ours = set(manifest.read_text(encoding="utf-8").split()) if manifest.exists() else set()
    if theirs := [name for name in files if name not in ours and (folder / name).exists()]:
        raise PeleError(
            f"{folder / theirs[0]} is not from `pele site`, and would be lost. "
            "Choose another folder."
        )

    def write(name: str, text: str) -> None:
        with replacing(folder / name, durable=name == _MANIFEST) as scratch:
            scratch.write_text(text, encoding="utf-8")

    write(_MANIFEST, "\n".join(sorted(ours | files.keys())))
    for name, text in files.items():
        write(name, text)
    for old in (folder / "teams").glob("*.html"):
        if f"teams/{old.name}" in ours - files.keys():
            old.unlink()
    return sum(name.endswith(".html") for name in files)
