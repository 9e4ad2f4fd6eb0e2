"""What each part of the method is worth: PELE refitted and back-tested without it."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from pele_pipeline.evaluation import backtest, comparison
from pele_pipeline.model import gdp_prior, pele, squad_prior
from pele_pipeline.model.records import History, Records


class Without(NamedTuple):
    """How to leave a part out: parameters to hold, and inputs to flatten."""

    held: Mapping[str, float] = {}
    matches: Mapping[str, float] = {}
    profiles: Mapping[str, float] = {}


WHOLE = "nothing"
PARTS = {
    WHOLE: Without(),
    "GDP prior": Without(dict.fromkeys(gdp_prior.TERMS, 0.0)),
    "travel": Without({"travel_weight": 0.0, "neutral_travel_weight": 0.0}),
    "altitude": Without({"altitude_weight": 0.0}),
    "team home edge": Without({"home_edge_rate": 0.0}),
    "importance": Without(matches={"importance": 1.0, "weak_importance": 1.0, "stakes": 1.0}),
    "squads": Without(profiles={"coverage": 0.0}),
    "age": Without(profiles={"age": 0.0}),
    "Tilt": Without({"tilt_rate": 0.0, "personnel_tilt": 0.0}),
    "negative binomial": Without(
        {"dispersion": 1e-6, "correlation": 0.0, "mismatch_draws": 0.0, "goalless_boost": 0.0}
    ),
}


def _flattened(records: Records, values: Mapping[str, float]) -> Records:
    records = records.copy()
    for name, value in values.items():
        records[name] = value
    return records


def table(
    history: History, matches: pd.DataFrame, phase1: Mapping[str, float], day: int
) -> pd.DataFrame:
    """Each ablation's scores beside the whole model's. Phase 1's back-test fit is the start."""
    forecasts = []
    for name, without in PARTS.items():
        changed = history._replace(
            matches=_flattened(history.matches, without.matches),
            profiles=_flattened(history.profiles, without.profiles),
        )
        past = changed.before(day)
        ratings = phase1 if name == WHOLE else pele.fit_ratings(past, phase1, without.held)
        stored = pele.fit_pull(past, ratings)
        stored = pele.fit_goals(past, squad_prior.anchors(past, stored), stored, without.held)
        outlook = pele.replay_phase2(changed, stored).outlook
        forecasts.append(backtest.forecasts(changed, outlook, stored, day).assign(model=name))
    scored = pd.concat(forecasts).join(matches[["home_score_90", "away_score_90"]])
    return comparison.compare(comparison.losses(scored), WHOLE).rename(columns={"model": "without"})
