"""The one resource: a run's hold on the lake."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import dagster as dg
from pydantic import Field, PrivateAttr

from pele_pipeline.lake.layout import Lake
from pele_pipeline.steps.run import Options, Run, running


class LakeRun(dg.ConfigurableResource):
    """Holds the lake's lock for a whole run, so that runs from anywhere take turns."""

    folder: str = Field(description="The lake's folder.")
    as_of: str | None = Field(default=None, description="The day to treat as today, as YYYY-MM-DD.")
    refit: bool = Field(default=False, description="Fit the parameters again.")
    accept: list[str] = Field(default=[], description="Sources whose suspicious change is real.")
    backtest_from: str = Field(
        default=str(Options().backtest_from), description="The first day back-tested."
    )
    odds: list[str] = Field(default=[], description="Files of rivals' odds for the back-test.")
    _run: Run = PrivateAttr()

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["LakeRun"]:
        """Open the run."""
        options = Options(
            date.fromisoformat(self.as_of) if self.as_of else None,
            self.refit,
            tuple(self.accept),
            date.fromisoformat(self.backtest_from),
            tuple(map(Path, self.odds)),
        )
        run_id = context.run.run_id if context.run else ""
        with running(Lake.at(self.folder), options, run_id) as self._run:
            yield self

    @property
    def run(self) -> Run:
        """The open run."""
        return self._run
