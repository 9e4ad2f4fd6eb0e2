"""Two steps per rating model, its fit and its replay, and what is read off PELE's."""

import logging
from functools import partial

import numpy as np
import pandas as pd

from pele_pipeline.model import formulas
from pele_pipeline.model import gdp_prior as gdp_regression
from pele_pipeline.model.params import Params, unpack
from pele_pipeline.model.records import YEAR
from pele_pipeline.model.registry import MODELS, Model
from pele_pipeline.prepare import replays
from pele_pipeline.prepare.continuity import dates
from pele_pipeline.site import charts
from pele_pipeline.steps.step import Check, Made, listing, step
from pele_pipeline.steps.task import HISTORY, Task

PHASE_1, PHASE_2, OTHERS = "e_phase_1", "f_phase_2", "g_other_models"
_OLD_FIT_DAYS = 400


def _fit(model: Model, task: Task) -> Made:
    history, previous = task.history(), task.previous("parameters")
    stored = dict(zip(previous.name, previous.value.tolist(), strict=True))
    last_match, has_squads = history.matches.day[-1], history.profiles.coverage.any()
    # Parameters fitted before any valuation was had are not the whole set.
    if task.options.refit or not stored or (has_squads and not stored["fitted_with_squads"]):
        logging.getLogger("pele").info(
            f"         fitting {model.name}, which may take a little while"
        )
        stored = model.fit(history, task.parameters() if model.builds_on else {})
        stored |= {"fitted_through_day": last_match, "fitted_with_squads": has_squads}
    through = dates(np.array(int(stored["fitted_through_day"])))
    rows = pd.DataFrame(
        {"model": model.name, "name": list(stored), "value": map(float, stored.values())}
    )
    old = last_match - stored["fitted_through_day"] > _OLD_FIT_DAYS
    return Made(
        {"parameters": rows},
        {
            "fit_is_recent": f"Fitted on matches to {through}; run `pele refresh --refit`"
            if old
            else ""
        },
        {"fitted_through": str(through)} | {name: stored[name] for name in model.key_parameters},
    )


def _replay(model: Model, task: Task) -> Made:
    history, stored = task.history(), task.parameters()
    replay = model.replay(history, stored)
    states = replays.states(history, replay)
    latest = states[states.last_day == np.datetime64(task.as_of)]
    levels = replays.league_levels(history, replay)
    tables = {
        "rating_states": states,
        "league_levels": levels,
        "match_ratings": replays.match_ratings(history, replay, stored).assign(
            match_id=task.frame("eligible_matches").match_id
        ),
        "rating_parts": replays.rating_parts(history, latest, model.prior_parts(history, stored)),
    }
    years = 1970 + history.period_start / YEAR
    leaders = latest.nlargest(4, "rating")
    curves = {
        team: (years[history.active[:, era]], replay.period_ratings[history.active[:, era], era])
        for team, era in zip(leaders.team, leaders.era_id, strict=True)
    }
    return Made(
        {name: rows.assign(model=model.name) for name, rows in tables.items()},
        figures={
            "best_team": leaders.team.iloc[0],
            "home_advantage": levels.home_level.iloc[-1],
            "goal_baseline": levels.goal_baseline.iloc[-1],
        },
        plot=charts.lines(curves, "Year", "Rating"),
    )


for _model in MODELS.values():
    _group = {"pele_phase1": PHASE_1, "pele": PHASE_2}.get(_model.name, OTHERS)
    _base = (f"parameters/{_model.builds_on}_fit",) if _model.builds_on else ()
    step(
        _group,
        name=f"{_model.name}_fit",
        description=_model.fit_doc,
        reads=(*HISTORY, *_base),
        makes=("parameters",),
        checks={"fit_is_recent": Check("The parameters have seen the last 400 days.", urgent=True)},
        kept=True,
    )(partial(_fit, _model))
    step(
        _group,
        name=f"{_model.name}_replay",
        description=_model.replay_doc,
        reads=(*HISTORY, f"parameters/{_model.name}_fit"),
        makes=("match_ratings", "rating_states", "league_levels", "rating_parts"),
    )(partial(_replay, _model))


@step(PHASE_1, reads=(*HISTORY, "parameters/pele_phase1_fit"))
def gdp_prior(task: Task) -> Made:
    """Each team's first rating, from its share of world GDP, its legacy and its region."""
    teams, stored = task.history().teams, task.parameters()
    rows = task.frame("team_eras").assign(
        prior=gdp_regression.first_ratings(teams, stored),
        **gdp_regression.parts(teams, teams.first_log_gdp_share, stored),
    )
    return Made(
        {"gdp_prior": rows},
        figures={"r_squared": stored["prior_r_squared"]},
        plot=charts.scatter(
            teams.first_log_gdp_share / np.log(10),
            rows.prior,
            rows.team,
            "Log10 of GDP share",
            "Prior",
        ),
    )


@step(
    PHASE_2,
    reads=(*HISTORY, "parameters/pele_fit", "rating_states/pele_replay"),
    checks={"tilt_is_modest": Check("No team's Tilt is beyond a goal and a half.")},
)
def tilt(task: Task) -> Made:
    """Whether a team's matches bring more goals or fewer: personnel Tilt plus tactical Tilt."""
    states = task.frame("rating_states")
    rows = states[states.last_day == pd.Timestamp(task.as_of)]
    profiles = task.history().profiles[-1, rows.era_id.to_numpy()]
    personnel = formulas.personnel_tilt(profiles, unpack(Params, task.parameters()))
    return Made(
        {"tilt": rows.assign(personnel=personnel, tactical=rows.tilt - personnel)},
        {"tilt_is_modest": listing("Extreme", rows.team[rows.tilt.abs() > 1.5])},
        {"correlation_with_rating": rows.rating.corr(rows.tilt)},
        charts.scatter(rows.rating, rows.tilt, rows.team, "Rating", "Tilt"),
    )
