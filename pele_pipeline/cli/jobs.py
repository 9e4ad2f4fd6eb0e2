"""The commands that build something."""

import logging
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from pele_pipeline.cli import output
from pele_pipeline.cli.options import AsOfOption, FormatOption
from pele_pipeline.cli.output import Format
from pele_pipeline.errors import PeleError
from pele_pipeline.lake.layout import Lake

_BACKTEST_VIEWS = {
    "ablations": "SELECT without, rps, rps_diff, rps_se, score_log_loss_diff FROM ablations",
    "rates": "SELECT * EXCLUDE band FROM backtest_calibration "
    "WHERE event NOT IN ('outcome', 'favourite')",
    "favourites": "FROM world_cup_favourites",
} | {
    split: f"SELECT * EXCLUDE split FROM backtest_scores WHERE split = '{split}'"
    for split in ("overall", "competition", "year", "gap", "confederation", "coverage")
}


def _run(lake: Lake, job: str, assets: set[str] | None = None, **options: Any) -> None:
    """Run a job with its progress on standard error."""
    from pele_pipeline.orchestration import launch

    progress = logging.getLogger("pele")
    progress.handlers, progress.propagate = [logging.StreamHandler()], False
    progress.setLevel(logging.INFO)
    launch.run(lake, job, assets, **options)


def _report(lake: Lake) -> None:
    from pele_pipeline.api import health, tables

    for check in health.failed_checks(lake):
        output.note(f"Check {check.name} ({check.state}): {check.detail}")
    changed = tables.sql(
        "SELECT kind, count(*) FROM changes WHERE kind != 'rating' GROUP BY 1 ORDER BY 1", lake.root
    )
    counts = ", ".join(f"{n} {kind}" for kind, n in zip(*changed.columns.values(), strict=True))
    output.note(f"Published {lake.database}." + (f" Matches: {counts}." if counts else ""))
    output.note(" ".join(changed.notes))


def refresh(
    as_of: AsOfOption = None,
    refit: Annotated[bool, Option("--refit", help="Fit the parameters again.")] = False,
    select: Annotated[
        str | None, Option(metavar="ASSET", help="Run only this asset and all that follows.")
    ] = None,
    accept: Annotated[
        list[str] | None,
        Option(metavar="SOURCE", help="Take this source's refused change as real."),
    ] = None,
) -> None:
    """Download, rate and publish. After a fix: pele refresh --select corrections"""
    from pele_pipeline.api.answer import as_date
    from pele_pipeline.names import unknown
    from pele_pipeline.sources import SOURCES
    from pele_pipeline.steps import STEPS, graph

    lake, day, accept = Lake.at(), as_date(as_of), accept or []
    if strange := set(accept) - SOURCES.keys():
        raise unknown("source", strange.pop(), SOURCES)
    assets = None
    if select:
        # An option that needs an earlier asset brings it in.
        roots = [select, *accept, *["run_day"] * bool(day)]
        roots += [name for name in STEPS if refit and name.endswith("_fit")]
        assets = set().union(*map(graph.downstream, roots))
        if not STEPS[select].nightly:
            raise PeleError(f"{select} belongs to the back-test. Run `pele backtest`.")
    _run(lake, "refresh", assets, as_of=day and str(day), refit=refit, accept=accept)
    _report(lake)


def demo() -> None:
    """The whole pipeline on a simulated history, with no network, in a lake of its own."""
    from pele_pipeline.api import tables
    from pele_pipeline.demo import mirror

    lake = Lake.at().demo()
    lake.create(simulated=True)
    if not lake.simulated:
        raise PeleError(
            f"{lake.root} holds a real lake. Point PELE_LAKE somewhere else for the demo."
        )
    output.note("Simulating a football history")
    mirror.write(lake.mirror)
    _run(lake, "refresh", accept=list(mirror.SOURCE_NAMES))
    output.show(tables.ratings(None, 10, "pele", lake.root), Format.table)
    output.note(f"Explore it with PELE_LAKE={lake.root}, or open {lake.site / 'index.html'}")


def backtest(
    start: Annotated[
        str, Option("--from", metavar="DATE", help="Fit before this day, score from it.")
    ] = "2018-01-01",
    odds: Annotated[
        list[Path] | None, Option(help="A rival's odds or chances. May be repeated.")
    ] = None,
    show: Annotated[str, Option(help=f"One of {', '.join(_BACKTEST_VIEWS)}.")] = "overall",
    format: FormatOption = Format.table,
) -> None:
    """Score every model out of sample: pele backtest --odds odds.csv"""
    from pele_pipeline.api import tables
    from pele_pipeline.api.answer import as_date
    from pele_pipeline.userfiles import layouts, reader

    lake, day, files = Lake.at(), as_date(start), [str(path.resolve()) for path in odds or []]
    if show not in _BACKTEST_VIEWS:
        raise PeleError(f"Cannot show {show!r}. Choose one of {', '.join(_BACKTEST_VIEWS)}.")
    for path in odds or []:
        reader.read(path, layouts.ODDS)  # a wrong file should not cost a whole fit
    if not lake.database.exists():
        _run(lake, "refresh")
    _run(lake, "backtest", backtest_from=str(day), odds=files)
    output.show(tables.sql(_BACKTEST_VIEWS[show], lake.root), format)


def site(
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Default: the lake's site folder.")
    ] = None,
) -> None:
    """Write the static site: pele site --out public"""
    from pele_pipeline.site import build

    lake = Lake.at()
    folder = out or lake.site
    output.note(f"Wrote {build.build(folder, lake.root)} pages. Open {folder / 'index.html'}")


def ui(
    port: Annotated[int, Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
) -> None:
    """Dagster's UI, with the daemon that runs the nightly schedule."""
    from pele_pipeline.orchestration import launch

    launch.serve(Lake.at(), port)
