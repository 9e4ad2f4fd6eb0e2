"""Makes a Dagster asset of a step."""

import base64
from datetime import timedelta
from typing import Any

import dagster as dg
import numpy as np
import pyarrow as pa

from pele_pipeline.errors import PeleError
from pele_pipeline.lake.schema import Table
from pele_pipeline.lake.tables import TABLES
from pele_pipeline.orchestration.resources import LakeRun
from pele_pipeline.steps import graph
from pele_pipeline.steps.step import Made, Step

NIGHTLY = dg.FreshnessPolicy.time_window(
    fail_window=timedelta(hours=50), warn_window=timedelta(hours=26)
)
_PREVIEW_ROWS = 5


def _schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema(
        [
            dg.TableColumn(c.name, c.type, c.doc, dg.TableColumnConstraints(nullable=c.nullable))
            for c in table.columns
        ]
    )


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 4)
    return value if value is None or isinstance(value, int) else str(value)[:80]


def _metadata(made: Made, written: dict[str, pa.Table]) -> dict[str, Any]:
    metadata: dict[str, Any] = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in made.figures.items()
    }
    if made.plot:
        image = base64.b64encode(made.plot.encode()).decode()
        metadata["plot"] = dg.MetadataValue.md(f"![plot](data:image/svg+xml;base64,{image})")
    for position, (name, rows) in enumerate(written.items()):
        metadata[f"{name}_rows" if position else "dagster/row_count"] = rows.num_rows
    for name, rows in list(written.items())[:1]:
        first = rows.slice(0, _PREVIEW_ROWS).to_pylist()
        records = [
            dg.TableRecord({key: _cell(value) for key, value in row.items()}) for row in first
        ]
        metadata["preview"] = dg.MetadataValue.table(records, _schema(TABLES[name]))
    return metadata


def asset_of(step: Step) -> dg.AssetsDefinition:
    """The asset, with its checks."""
    declared: dict[str, Any] = {}
    if step.makes:
        main = TABLES[step.makes[0]]
        declared = {
            "dagster/column_schema": _schema(main),
            "grain": main.doc,
            "tables": ", ".join(step.makes),
        }

    @dg.asset(
        name=step.name,
        group_name=step.group,
        description=step.description,
        deps=graph.parents(step.name),
        metadata=declared,
        kinds={"parquet"} if step.makes else {"duckdb"} if step.reads else {"html"},
        freshness_policy=NIGHTLY if step.nightly else None,
        check_specs=[
            dg.AssetCheckSpec(name, asset=step.name, description=check.description)
            for name, check in step.checks.items()
        ],
        op_tags={"dagster/priority": str(step.priority)},
    )
    def perform(lake: LakeRun) -> dg.MaterializeResult:
        try:
            made, written = lake.run.perform(step)
        except PeleError as error:
            raise dg.Failure(str(error)) from error
        results = [
            dg.AssetCheckResult(
                check_name=name,
                passed=not made.faults[name],
                severity=dg.AssetCheckSeverity.ERROR
                if check.urgent
                else dg.AssetCheckSeverity.WARN,
                description=made.faults[name] or None,
            )
            for name, check in step.checks.items()
        ]
        return dg.MaterializeResult(metadata=_metadata(made, written), check_results=results)

    return perform
