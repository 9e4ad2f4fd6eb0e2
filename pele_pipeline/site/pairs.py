"""Every pairing's forecast, packed for the picker."""

import base64

import numpy as np

from pele_pipeline.forecast.forecaster import Forecaster
from pele_pipeline.forecast.round_robin import all_pairs
from pele_pipeline.model import scores
from pele_pipeline.model.records import Array
from pele_pipeline.prepare.context import position
from pele_pipeline.prepare.venues import home_of

GRID = 6  # heat maps show scores from 0 to 5

# The picker's figures in order, each from 0 to 1: outcomes, expected goals over 16, and the grid.
_FIGURES: dict[str, Array] = {
    **scores.OUTCOMES,
    "home_goals": scores.HOME_GOALS / scores.SIDE,
    "away_goals": scores.AWAY_GOALS / scores.SIDE,
    **{
        f"{home}-{away}": (scores.HOME_GOALS == home) & (scores.AWAY_GOALS == away)
        for home in range(GRID)
        for away in range(GRID)
    },
}


def scripts(forecaster: Forecaster, eras: dict[str, int]) -> dict[str, str]:
    """One script per team, numbered in the order of `eras`, by path."""
    ids, homes = np.array(list(eras.values())), np.array([position(home_of(team)) for team in eras])
    first, second = np.divmod(np.arange(len(ids) ** 2), len(ids))
    packed = np.empty((len(ids), 2, len(ids), len(_FIGURES)), "<u2")
    for ground, venue in enumerate((None, homes[first])):
        prices = all_pairs(forecaster, ids[first], ids[second], venue).prices(_FIGURES)
        packed[:, ground] = np.rint(65535 * np.stack(list(prices.values()), axis=1)).reshape(
            len(ids), len(ids), -1
        )
    return {
        f"pairs/{team}.js": f'pairs({team}, "{base64.b64encode(figures.tobytes()).decode()}");\n'
        for team, figures in enumerate(packed)
    }
