"""The last steps: the archive, what changed, the database and the site."""

import pandas as pd

from pele_pipeline.errors import PeleError
from pele_pipeline.evaluation import track_record
from pele_pipeline.lake import archive
from pele_pipeline.lake import database as database_building
from pele_pipeline.lake.reader import open_database
from pele_pipeline.lake.tables import TABLES
from pele_pipeline.prepare import changes as comparing
from pele_pipeline.site import build as site_building
from pele_pipeline.steps import receipts
from pele_pipeline.steps.step import Made, step
from pele_pipeline.steps.task import Task

GROUP = "j_publish"


@step(
    GROUP,
    reads=("forecasts", "eligible_matches", "run_day"),
    makes=("forecast_archive", "track_record"),
)
def forecast_archive(task: Task) -> Made:
    """What was said before each match, kept for good, and the track record scored from it."""
    archive.append(task.lake, task.frame("forecasts"), task.as_of)
    issued = archive.read(task.lake)
    record = track_record.score(issued, task.frame("eligible_matches"))
    return Made({"forecast_archive": issued, "track_record": record})


@step(GROUP, reads=("source_matches", "ratings"))
def changes(task: Task) -> Made:
    """Matches added, altered and removed since the last published build, and the largest moves."""
    try:
        with open_database(task.lake.database) as published:
            before = published.frame("FROM source_matches"), published.frame("FROM ratings")
    except PeleError:  # a first build, or a database that this run is about to mend
        return Made({"changes": pd.DataFrame()})
    matches = comparing.matches(before[0], task.frame("source_matches"))
    moves = comparing.rating_moves(before[1], task.frame("ratings"))
    counts = {f"matches_{kind}": int((matches.kind == kind).sum()) for kind in comparing.KINDS}
    largest = ", ".join(
        f"{t} {p:+.1f}" for t, p in zip(moves.subject[:5], moves.points, strict=False)
    )
    return Made(
        {"changes": pd.concat([matches, moves])}, figures=counts | {"largest_moves": largest}
    )


@step(GROUP, reads=tuple(t.name for t in TABLES.values() if t.published and not t.view), makes=())
def database(task: Task) -> Made:
    """pele.duckdb, built whole from the Parquet tables and renamed into place."""
    receipts.require_up_to_date(task.lake)
    database_building.build(task.lake.database, task.parts)
    return Made(figures={"megabytes": task.lake.database.stat().st_size / 1e6})


@step(GROUP, makes=(), after="database")
def site(task: Task) -> Made:
    """The static site, made from the published database."""
    return Made(figures={"pages": site_building.build(task.lake.site, task.lake.root)})
