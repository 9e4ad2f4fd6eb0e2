"""Every table, declared once."""

from pele_pipeline.lake.tables import inputs, prepared, rated, scored

TABLES = {
    table.name: table for module in (inputs, prepared, rated, scored) for table in module.TABLES
}
