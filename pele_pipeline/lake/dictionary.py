"""The data dictionary, from the table declarations: `make dictionary`."""

from pele_pipeline.lake.tables import TABLES

_OPENING = """\
# Data dictionary

Generated from the table declarations by `make dictionary`. Each table is in `pele.duckdb` with
these comments, and under `tables/` in the lake as Parquet, except as marked. A `?` after a type
means that the column can be null.
"""


def markdown() -> str:
    """The whole page."""
    lines = [_OPENING]
    for table in sorted(TABLES.values(), key=lambda table: (not table.published, table.name)):
        where = " A view, in the database only." if table.view else ""
        where += "" if table.published else " Parquet only."
        key = f" Key: `{table.key}`." if table.key else ""
        lines += [
            f"## {table.name}\n\n{table.doc}{key}{where}\n",
            "| Column | Type | Meaning |\n|---|---|---|",
        ]
        lines += [
            f"| `{c.name}` | {c.type.lower()}{'?' * c.nullable} | {c.doc} |" for c in table.columns
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(markdown(), end="")
