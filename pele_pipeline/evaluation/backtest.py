"""Fits on what precedes a day, then walks forward through what follows."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pele_pipeline.errors import PeleError
from pele_pipeline.model import scores
from pele_pipeline.model.params import Params, Stored, unpack
from pele_pipeline.model.records import History, Records
from pele_pipeline.model.registry import MODELS

FEWEST_TO_FIT = 1000
BLOWOUT = 4
_MARKETS = scores.HEADLINE | {
    "p_goalless": scores.HOME_GOALS + scores.AWAY_GOALS == 0,
    "p_blowout": np.abs(scores.HOME_GOALS - scores.AWAY_GOALS) >= BLOWOUT,
}


def fit_before(history: History, day: int) -> dict[str, Stored]:
    """Every model's parameters, from a history that ends on the eve of `day`."""
    past = history.before(day)
    if not FEWEST_TO_FIT <= len(past.matches) < len(history.matches):
        raise PeleError(
            f"A back-test needs {FEWEST_TO_FIT:,} rated matches before its start and one after; "
            f"this one has {len(past.matches):,} of {len(history.matches):,} before it. "
            "Change --from."
        )
    fitted: dict[str, Stored] = {}
    for name, model in MODELS.items():
        fitted[name] = model.fit(past, fitted[model.builds_on] if model.builds_on else {})
    return fitted


def forecasts(
    history: History, outlook: Records, stored: Mapping[str, float], day: int
) -> pd.DataFrame:
    """The forecasts of the matches from `day` on, indexed by their rows in the history."""
    rows = np.flatnonzero(history.matches.day >= day)
    matches, params = history.matches[rows], unpack(Params, stored)
    line = scores.line_of(outlook[rows], matches, params)
    period = np.searchsorted(history.period_start, matches.day, side="right") - 1
    coverage = history.profiles.coverage
    return pd.DataFrame(
        {
            **scores.price(line, params, _MARKETS),
            "p_score": scores.chances_of(line, matches.home_goals, matches.away_goals, params)[0],
            "gap": outlook.gap[rows],
            "coverage": np.minimum(coverage[period, matches.home], coverage[period, matches.away]),
        },
        rows,
    )
