"""The back-test's steps. They run on request, and never touch the production parameters."""

import logging

import pandas as pd

from pele_pipeline.errors import PeleError
from pele_pipeline.evaluation import ablation, backtest, calibration, comparison, odds
from pele_pipeline.forecast.forecaster import day_number
from pele_pipeline.model.registry import MODELS
from pele_pipeline.site import charts
from pele_pipeline.steps.step import Made, step
from pele_pipeline.steps.task import HISTORY, Task

GROUP = "i_backtest"
_log = logging.getLogger("pele")


def _fitted(task: Task) -> tuple[dict[str, dict[str, float]], int]:
    """Each model's back-test parameters, and the first day that they may forecast."""
    rows = task.frame("backtest_parameters")
    fitted = {
        str(model): dict(zip(own.name, own.value.tolist(), strict=True))
        for model, own in rows.groupby("model")
    }
    return fitted, day_number(rows.start[0].date())


@step(GROUP, reads=HISTORY, kept=True, nightly=False)
def backtest_parameters(task: Task) -> Made:
    """Every model fitted afresh on only what came before the back-test's first day."""
    start = task.options.backtest_from
    fitted = backtest.fit_before(task.history(), day_number(start))
    rows = [
        (model, name, float(value)) for model, own in fitted.items() for name, value in own.items()
    ]
    table = pd.DataFrame(rows, columns=["model", "name", "value"]).assign(start=start)
    return Made({"backtest_parameters": table}, figures={"start": str(start)})


@step(
    GROUP,
    reads=(*HISTORY, "backtest_parameters"),
    makes=("backtest_forecasts", "backtest_calibration", "world_cup_favourites"),
    kept=True,
    nightly=False,
)
def backtest_forecasts(task: Task) -> Made:
    """Each later match forecast from the ratings of its eve, and how well calibrated that was."""
    history, matches, (fitted, day) = task.history(), task.frame("eligible_matches"), _fitted(task)
    finals = matches.query("tier == 'world_cup' and date.dt.year >= @calibration.FIRST_WORLD_CUP")
    forecasts, favourites = [], []
    for name, stored in fitted.items():
        outlook = MODELS[name].replay(history, stored).outlook
        forecasts.append(
            backtest.forecasts(history, outlook, stored, day).join(matches).assign(model=name)
        )
        favourites.append(finals.assign(model=name, gap=outlook.gap[finals.index]))
    rows, world_cups = pd.concat(forecasts), pd.concat(favourites)
    rates = calibration.table(rows, world_cups)
    return Made(
        {
            "backtest_forecasts": rows,
            "backtest_calibration": rates,
            "world_cup_favourites": calibration.world_cup_favourites(
                world_cups, pd.Timestamp(day, unit="D")
            ),
        },
        plot=charts.calibration(rates[rates.event == "outcome"]),
    )


@step(
    GROUP,
    reads=("backtest_forecasts", "teams", "source_matches", "aliases"),
    kept=True,
    nightly=False,
)
def backtest_scores(task: Task) -> Made:
    """RPS and log losses with paired standard errors, overall, by segment and against rivals."""
    forecasts, teams = task.frame("backtest_forecasts"), task.frame("teams")
    forecasts.index = pd.Index(forecasts.groupby("model").cumcount())
    segments = comparison.splits(forecasts, dict(zip(teams.team, teams.confederation, strict=True)))
    scopes = {"all": forecasts}
    for path in task.options.odds:
        source = task.frame("source_matches")
        quotes, skipped = odds.read(path, task.names, {*source.home_team, *source.away_team})
        scopes[path.name] = shared = comparison.with_rival(forecasts, quotes)
        if shared.empty:
            raise PeleError(
                f"No match in {path} is among those back-tested. Give an earlier --from."
            )
        used, given = shared.index.nunique(), len(quotes) + skipped.total()
        _log.info(f"{path.name}: {used:,} of {given:,} rows are back-tested matches")
    rows = pd.concat(
        comparison.by_segment(own, segments).assign(scope=scope) for scope, own in scopes.items()
    )
    overall = rows[(rows.scope == "all") & (rows.split == "overall")]
    return Made(
        {"backtest_scores": rows},
        figures=dict(zip("rps_" + overall.model, overall.rps, strict=True)),
    )


@step(GROUP, reads=(*HISTORY, "backtest_parameters"), kept=True, nightly=False)
def ablations(task: Task) -> Made:
    """What each part of the method is worth: pele refitted and back-tested without it."""
    fitted, day = _fitted(task)
    rows = ablation.table(
        task.history(), task.frame("eligible_matches"), fitted["pele_phase1"], day
    )
    return Made({"ablations": rows})
