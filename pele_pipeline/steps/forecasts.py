"""Steps that turn ratings into forecasts."""

import numpy as np
import pandas as pd

from pele_pipeline.forecast import catalogue
from pele_pipeline.forecast import round_robin as schedule
from pele_pipeline.forecast.forecaster import Forecast, Forecaster
from pele_pipeline.lake.reader import Tables
from pele_pipeline.model import scores
from pele_pipeline.model.records import CONTEXT, blank
from pele_pipeline.model.registry import MODELS
from pele_pipeline.prepare.continuity import days
from pele_pipeline.site import charts
from pele_pipeline.steps.step import Check, Made, listing, step
from pele_pipeline.steps.task import Task
from pele_pipeline.tournament import library, simulation

GROUP = "h_forecasts"


@step(
    GROUP,
    reads=("rating_states", "gdp_prior", "run_day"),
    checks={"ratings_are_zero_sum": Check("Members average what their first ratings did.", True)},
)
def ratings(task: Task) -> Made:
    """Every model's table on the as-of day."""
    with task.tables() as tables:
        rows = pd.concat(
            pd.DataFrame(catalogue.ratings_on(tables, model, task.as_of)).assign(model=model)
            for model in MODELS
        )
        latest = tables.frame(
            "SELECT model, team, home_edge, prior "
            "FROM rating_states JOIN gdp_prior USING (era_id, team) WHERE last_day = ?",
            task.as_of,
        )
    rows = rows.merge(latest, on=["model", "team"])
    phase1 = rows[rows.model == "pele_phase1"]
    drift = abs(phase1.rating.mean() - phase1.prior.mean())
    pele = rows[rows.model == "pele"]
    return Made(
        {"ratings": rows},
        {"ratings_are_zero_sum": f"The mean is {drift:.2f} points off" if drift > 0.01 else ""},
        {
            "teams": len(pele),
            "mean_rating": pele.rating.mean(),
            "top_five": ", ".join(pele.team[:5]),
        },
        charts.scatter(pele["rank"], pele.rating, pele.team, "Rank", "Rating"),
    )


def _forecast(tables: Tables, model: str, fixtures: pd.DataFrame) -> Forecast:
    setting = blank(CONTEXT, len(fixtures))
    for name in set(CONTEXT.names or ()) & set(fixtures.columns):
        setting[name] = fixtures[name]
    home, away = fixtures.home_era.to_numpy(), fixtures.away_era.to_numpy()
    return Forecaster(tables, model).forecast(home, away, setting, days(fixtures.date))


@step(
    GROUP,
    reads=("fixtures", *Forecaster.TABLES),
    after="ratings",
    checks={"matrices_sum_to_one": Check("Every score matrix sums to 1.", urgent=True)},
)
def score_matrices(task: Task) -> Made:
    """The chance of every score in each upcoming fixture: negative binomial, with correlation."""
    fixtures = task.frame("fixtures")
    with task.tables() as tables:
        matrices = {model: _forecast(tables, model, fixtures).matrices() for model in MODELS}
    cells = fixtures[["date", "home_team", "away_team"]].merge(
        pd.DataFrame(
            {"home_goals": scores.HOME_GOALS.ravel(), "away_goals": scores.AWAY_GOALS.ravel()}
        ),
        how="cross",
    )
    off = [
        model for model, matrix in matrices.items() if not np.allclose(matrix.sum(axis=(1, 2)), 1)
    ]
    rows = pd.concat(
        cells.assign(model=model, p=matrix.ravel()) for model, matrix in matrices.items()
    )
    return Made({"score_matrices": rows}, {"matrices_sum_to_one": listing("Not under", off)})


@step(GROUP, reads=("score_matrices", "fixtures", *Forecaster.TABLES))
def forecasts(task: Task) -> Made:
    """Win, draw, loss and expected goals for each upcoming fixture, read off its score matrix."""
    fixtures, cells, parts = task.frame("fixtures"), task.frame("score_matrices"), []
    with task.tables() as tables:
        for model in MODELS:
            read = scores.read(cells.p[cells.model == model].to_numpy(), scores.HEADLINE)
            prices = dict(zip(scores.HEADLINE, read.T, strict=True))
            ties = _forecast(tables, model, fixtures).knockout(
                prices, fixtures.extra_time_possible.to_numpy()
            )
            advances = np.where(fixtures.knockout, ties["p_home_advances"], np.nan)
            parts.append(fixtures.assign(model=model, p_home_advances=advances, **prices))
    return Made({"forecasts": pd.concat(parts)})


@step(GROUP, reads=("eligible_matches", *Forecaster.TABLES), after="ratings")
def round_robin(task: Task) -> Made:
    """Goals for and against in a mean neutral match, opponents weighted by how much they play."""
    with task.tables() as tables:
        field = tables.frame(
            """SELECT era_id, team, coalesce(sum(stakes), 0) + 1e-9 AS weight
               FROM (FROM rating_states WHERE model = 'pele' AND last_day = ?)
               LEFT JOIN (
                   SELECT unnest([home_team, away_team]) AS team, stakes FROM eligible_matches
               ) USING (team)
               GROUP BY ALL ORDER BY era_id""",
            task.as_of,
        )
        eras, weights = field.era_id.to_numpy(), field.weight.to_numpy()
        rows = pd.concat(
            field.assign(
                model=model, **schedule.round_robin(Forecaster(tables, model), eras, weights)
            )
            for model in MODELS
        )
    pele = rows[rows.model == "pele"]
    return Made(
        {"round_robin": rows},
        plot=charts.scatter(
            pele.goals_for, pele.goals_against, pele.team, "Goals for", "Goals against"
        ),
    )


@step(
    GROUP,
    reads=simulation.TABLES,
    after="ratings",
    checks={"tournaments_run": Check("Every definition could be simulated.", urgent=True)},
)
def tournament_odds(task: Task) -> Made:
    """Each unfinished tournament, shipped or in inputs/tournaments, played out 100,000 times."""
    with task.tables() as tables:
        odds, problems = library.unfinished_odds(tables, task.lake.inputs / "tournaments")
    rows = pd.concat([pd.DataFrame(columns) for columns in odds] or [pd.DataFrame()])
    champions = rows[rows.stage == "champion"].sort_values("p") if odds else None
    favourites = (
        {} if champions is None else dict(zip(champions.tournament, champions.team, strict=True))
    )
    return Made({"tournament_odds": rows}, {"tournaments_run": " ".join(problems)}, favourites)
