"""What results alone say, before any rating: margins, experience and the world's goal rate."""

import numpy as np

from pele_pipeline.model.formulas import TYPICAL_GOALS
from pele_pipeline.model.records import YEAR, Array

LARGEST_SCORE = 200
SHOOTOUT_MARGIN = 0.5
HARMONIC = np.concatenate([[0.0], np.cumsum(1 / np.arange(1, LARGEST_SCORE + 1))])
BASELINE_YEARS = 5
ROUT_GOALS = 6  # a match with more goals counts for less in the baseline
_ANCHOR_MATCHES = 10  # typical matches mixed in, which steady the sparse first decades
_TREND_DAMPING = 2.0  # ridge on the trend, against the window's own spread of about 2 years²


def harmonic_margin(goal_margin: Array, shootout: Array) -> Array:
    """1, 1½, 1⅚, ... for a win by 1, 2, 3 goals; ½ for a draw won on penalties."""
    by_goals = np.sign(goal_margin) * HARMONIC[np.abs(goal_margin)]
    return np.where(goal_margin == 0, SHOOTOUT_MARGIN * shootout, by_goals)


def experience(home: Array, away: Array) -> Array:
    """The geometric mean of the two sides' match numbers, for matches in order of time."""
    teams = np.stack([home, away], axis=1).ravel()
    order = np.argsort(teams, kind="stable")
    number = np.empty(len(teams))
    number[order] = 1 + np.arange(len(teams)) - np.searchsorted(teams[order], teams[order])
    return np.sqrt(number[::2] * number[1::2])


def goal_baseline(day: Array, goals: Array, on: Array) -> Array:
    """Goals in a typical match, from the five years that end with each day of `on`."""
    weight = (ROUT_GOALS / np.maximum(goals, ROUT_GOALS)) ** 2
    year = day / YEAR
    terms = weight * np.stack([np.ones(len(day)), year, year**2, goals, year * goals])
    running = np.concatenate([np.zeros((5, 1)), terms.cumsum(axis=1)], axis=1)
    first, last = np.searchsorted(day, [on - BASELINE_YEARS * YEAR, on], side="right")
    count, years, squares, total, products = running[:, last] - running[:, first]

    anchored = count + _ANCHOR_MATCHES
    mean = (total + _ANCHOR_MATCHES * TYPICAL_GOALS) / anchored
    count = np.maximum(count, 1e-9)
    spread = squares - years**2 / count
    trend = (products - years * total / count) / (spread + _TREND_DAMPING * anchored)
    return np.maximum(mean + trend * np.clip(on / YEAR - years / count, 0, BASELINE_YEARS), 0.5)
