"""What one step can see of its run."""

from contextlib import AbstractContextManager
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pele_pipeline.errors import PeleError
from pele_pipeline.lake import store
from pele_pipeline.lake.reader import Tables, open_parts
from pele_pipeline.lake.tables import TABLES
from pele_pipeline.model.records import History
from pele_pipeline.names import TeamNames
from pele_pipeline.prepare import history
from pele_pipeline.steps.step import STEPS, Step, makers

if TYPE_CHECKING:
    from pele_pipeline.steps.run import Run

HISTORY = (*history.TABLES, "run_day")  # what a step reads to call `Task.history`


class Task:
    """A step's view of its run. It can read only the tables that the step declares."""

    def __init__(self, run: "Run", step: Step) -> None:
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
