"""The forecast archive: one Parquet file per issue, never changed or removed."""

from datetime import UTC, date, datetime

import pandas as pd

from pele_pipeline.lake import store
from pele_pipeline.lake.layout import Lake
from pele_pipeline.lake.tables import TABLES

_TABLE = TABLES["forecast_archive"]


def read(lake: Lake) -> pd.DataFrame:
    """Every archived forecast, oldest first."""
    return store.read(_TABLE, sorted(lake.archive.glob("[0-9]*.parquet")))


def append(lake: Lake, forecasts: pd.DataFrame, as_of: date) -> None:
    """Archive these forecasts, unless they just repeat the last issue."""
    now = datetime.now(UTC)
    issue = forecasts.assign(issued_at=now.isoformat(), as_of=as_of, live=as_of >= date.today())
    typed = store.conform(_TABLE, issue)
    last = store.read(_TABLE, sorted(lake.archive.glob("[0-9]*.parquet"))[-1:])
    new = typed.to_pandas(date_as_object=False)
    if len(new) and not new.drop(columns="issued_at").equals(last.drop(columns="issued_at")):
        store.write(lake.archive / f"{now:%Y%m%dT%H%M%S%f}Z.parquet", typed)
