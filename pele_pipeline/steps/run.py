"""One run of the pipeline: holds the lake's lock, performs steps, and records how it went."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pyarrow as pa
from filelock import FileLock, Timeout
from threadpoolctl import threadpool_limits

from pele_pipeline.errors import PeleError
from pele_pipeline.files import write_json
from pele_pipeline.lake import store
from pele_pipeline.lake.layout import Lake
from pele_pipeline.lake.tables import TABLES
from pele_pipeline.model.records import History
from pele_pipeline.sources.download import Downloader
from pele_pipeline.steps import receipts, webhook
from pele_pipeline.steps.step import Made, Step
from pele_pipeline.steps.task import Task

LOCK_WAIT_S = 1800
KEPT_RECORDS = 30
_log = logging.getLogger("pele")


class Options(NamedTuple):
    """What a run was asked for."""

    as_of: date | None = None
    refit: bool = False
    accept: tuple[str, ...] = ()
    backtest_from: date = date(2018, 1, 1)
    odds: tuple[Path, ...] = ()


@dataclass
class Run:
    """The state that one run's steps share."""

    lake: Lake
    options: Options
    mirror: str | None
    failures: list[str] = field(default_factory=list)
    alarms: list[str] = field(default_factory=list)  # the run went on, but must not pass quietly
    histories: dict[tuple[str, ...], History] = field(default_factory=dict)

    @cached_property
    def downloader(self) -> Downloader:
        """This run's downloader."""
        return Downloader(self.mirror)

    def perform(self, step: Step) -> tuple[Made, dict[str, pa.Table]]:
        """Do a step's work, validate all of its tables, and only then write them."""
        started = time.perf_counter()
        try:
            task = Task(self, step)
            read = {key: store.digest(path) for key, path in task.parts_by_key().items()}
            made = step.work(task)
            typed = {name: store.conform(TABLES[name], made.tables[name]) for name in step.makes}
            with receipts.writing(self.lake, step, read, made):
                for name, rows in typed.items():
                    store.write(self.lake.part(name, step.name), rows)
        except BaseException as error:
            self.failures.append(_explain(step, error))
            raise
        _log.info(f"{time.perf_counter() - started:5.1f} s  {step.name}")
        return made, typed


def _explain(step: Step, error: BaseException) -> str:
    if not isinstance(error, Exception):
        return f"The run was interrupted in asset {step.name}. Run it again."
    if isinstance(error, PeleError):
        return str(error)
    if isinstance(error, OSError | duckdb.IOException | duckdb.TransactionException):
        return f"Asset {step.name} could not use the disk ({error}). Free some space and run again."
    return f"Asset {step.name} failed ({type(error).__name__}: {error}). Its log is in `pele ui`."


@contextmanager
def running(lake: Lake, options: Options, run_id: str) -> Iterator[Run]:
    """Wait for the lake, then run. The system frees the lock if the process dies."""
    lake.create()
    lock = FileLock(lake.lock, thread_local=False)
    try:
        lock.acquire(timeout=1)
    except Timeout:
        _log.info("Waiting for another run to finish with the lake")
        try:
            lock.acquire(timeout=LOCK_WAIT_S)
        except Timeout as error:
            raise PeleError(
                "Another run has held the lake for 30 minutes. Stop it first."
            ) from error

    mirror = str(lake.mirror) if lake.simulated else os.environ.get("PELE_MIRROR") or None
    run = Run(lake, options, mirror)
    now = datetime.now(UTC)
    path = lake.runs / f"{now:%Y%m%dT%H%M%S%f}Z-{run_id}.json"
    record: dict[str, Any] = {"started_at": now.isoformat(), "state": "running"}
    try:
        for old in sorted(lake.runs.glob("*.json"))[:-KEPT_RECORDS]:
            old.unlink()
        write_json(path, record)
        with threadpool_limits(1, "blas"):  # its threads only get in the way at these sizes
            yield run
    except BaseException as error:
        run.failures.append(f"The run was cut short ({error!r}).")
        raise
    finally:
        try:
            problems = list(dict.fromkeys(run.failures + run.alarms))
            if problems:
                problems += webhook.notify(problems)
            state = "failed" if run.failures else "degraded" if run.alarms else "succeeded"
            write_json(path, record | {"state": state, "problems": problems})
        finally:
            lock.release()
