"""Bookings, for the fair-play tiebreak.

The rates are a Poisson regression on the group matches of the men's World Cups of 1998 to 2022
(Fjelstul's World Cup Database, CC BY-SA 4.0); a real-data test repeats it.
"""

import numpy as np

from pele_pipeline.model.formulas import ELO_SCALE
from pele_pipeline.model.jit import helper
from pele_pipeline.model.records import Array
from pele_pipeline.tournament import chance

TYPICAL_RATING = 1850.0
CARDS_PER_MATCH = 1.94  # for one team
OWN_STRENGTH, OPPONENT_STRENGTH, AT_HOME = -0.45, 0.2, -0.06  # log effects, per 400 points
SECOND_YELLOW_SHARE, RED_SHARE = 0.025, 0.032


@helper
def expected_cards(rating: float, opponent: float, at_home: float) -> float:
    """Fewer for a better team and for a host, and more against a stronger opponent."""
    strength = OWN_STRENGTH * (rating - TYPICAL_RATING) + OPPONENT_STRENGTH * (
        opponent - TYPICAL_RATING
    )
    return CARDS_PER_MATCH * np.exp(strength / ELO_SCALE + AT_HOME * at_home)


@helper
def draw_conduct(state: Array, cards: float, points: Array) -> int:
    """The conduct points that one team loses in one match."""
    lost = 0
    for _ in range(chance.poisson(state, cards)):
        kind = chance.uniform(state)
        lost += points[
            2 if kind < RED_SHARE else 1 if kind < RED_SHARE + SECOND_YELLOW_SHARE else 0
        ]
    return lost
