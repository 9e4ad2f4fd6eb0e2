"""One run of the pipeline: holds the lake's lock, performs steps, and records how it went."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import pandas as pd
import pyarrow as pa
from filelock import FileLock, Timeout
from threadpoolctl import threadpool_limits

from pele_pipeline.errors import PeleError
from pele_pipeline.files import read_json, write_json
from pele_pipeline.lake import store
from pele_pipeline.lake.layout import Lake
from pele_pipeline.lake.reader import Tables, open_parts
from pele_pipeline.lake.tables import TABLES
from pele_pipeline.model.records import History
from pele_pipeline.names import TeamNames
from pele_pipeline.prepare import history
from pele_pipeline.sources.download import Downloader
from pele_pipeline.steps import webhook
from pele_pipeline.steps.step import STEPS, Made, Step, makers

LOCK_WAIT_S = 1800
KEPT_RECORDS = 30
_log = logging.getLogger("pele")
HISTORY = (*history.TABLES, "run_day")  # what a step reads to call `Task.history`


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
            receipt = self.lake.receipts / f"{step.name}.json"
            write_json(receipt, {"unfinished": True})
            for name, rows in typed.items():
                store.write(self.lake.part(name, step.name), rows)
            faults = [
                {"check": name, "message": made.faults[name], "urgent": check.urgent}
                for name, check in step.checks.items()
                if made.faults[name]
            ]
            write_json(receipt, {"read": read, "faults": faults})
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


class Task:
    """A step's view of its run. It can read only the tables that the step declares."""

    def __init__(self, run: Run, step: Step) -> None:
        self.run, self.lake, self.options, self._step = run, run.lake, run.options, step
        self.parts: dict[str, list[Path]] = {}
        for read in step.reads:
            table = read.partition("/")[0]
            paths = self.parts.setdefault(table, [])
            for maker in makers(read):
                if (path := self.lake.part(table, maker)).exists():
                    paths.append(path)
                elif STEPS[maker].nightly or not step.nightly:
                    raise PeleError(f"Asset {maker} has never been built. Run `pele refresh`.")

    def parts_by_key(self) -> dict[str, Path]:
        """Every part that the step reads, keyed "table/step"."""
        return {f"{t}/{path.stem}": path for t, paths in self.parts.items() for path in paths}

    def frame(self, table: str) -> pd.DataFrame:
        """A table as a DataFrame."""
        return store.read(TABLES[table], self.parts[table])

    def tables(self) -> AbstractContextManager[Tables]:
        """The step's tables, for SQL."""
        return open_parts(self.parts)

    def previous(self, table: str) -> pd.DataFrame:
        """What this step wrote to a table last time, if anything."""
        path = self.lake.part(table, self._step.name)
        return store.read(TABLES[table], [path] if path.exists() else [])

    @cached_property
    def as_of(self) -> date:
        """The day treated as today."""
        return self.frame("run_day").as_of[0].date()

    @cached_property
    def names(self) -> TeamNames:
        """The built-in names, with the user's aliases."""
        aliases = self.frame("aliases")
        return TeamNames(dict(zip(aliases.alias, aliases.team, strict=True)))

    def history(self) -> History:
        """The models' input, assembled once per run."""
        key = tuple(store.digest(self.parts[table][0]) for table in HISTORY)
        if key not in self.run.histories:
            frames: list[Any] = [self.frame(table) for table in history.TABLES]
            self.run.histories[key] = history.assemble(*frames, self.as_of)  # type: ignore[call-arg]
        return self.run.histories[key]

    def parameters(self) -> dict[str, float]:
        """The one model's parameters that the step reads."""
        stored = self.frame("parameters")
        return dict(zip(stored.name, stored.value.tolist(), strict=True))


def outdated(lake: Lake) -> list[str]:
    """The steps whose tables were made from inputs that have changed since, or were cut short."""

    def is_outdated(step: Step) -> bool:
        receipt = read_json(lake.receipts / f"{step.name}.json")
        parts = {lake.part(*key.split("/")): seen for key, seen in receipt.get("read", {}).items()}
        changed = any(
            not path.exists() or store.digest(path) != seen for path, seen in parts.items()
        )
        return "unfinished" in receipt or (changed and not step.kept)

    return [step.name for step in STEPS.values() if step.makes and is_outdated(step)]
