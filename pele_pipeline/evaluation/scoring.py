"""Scoring rules. Chances come as matches x (home win, draw, away win); lower scores are better."""

import numpy as np

from pele_pipeline.model.records import Array

OUTCOME_COLUMNS = ["p_home", "p_draw", "p_away"]


def outcome(home_goals: Array, away_goals: Array) -> Array:
    """0 for a home win, 1 for a draw and 2 for an away win."""
    return 1 - np.sign(np.asarray(home_goals, int) - np.asarray(away_goals, int))


def rps(chances: Array, outcomes: Array) -> Array:
    """The ranked probability score of each forecast, divided by two."""
    return ((chances[:, 0] - (outcomes == 0)) ** 2 + (chances[:, 2] - (outcomes == 2)) ** 2) / 2


def log_loss(chances: Array, outcomes: Array) -> Array:
    """Minus the log of the chance that each forecast gave to what happened."""
    return -np.log(np.maximum(chances[np.arange(len(outcomes)), outcomes], 1e-15))


def mean_and_error(values: Array) -> tuple[float, float]:
    """A mean and its standard error. Given differences match by match, the error is paired."""
    error = values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else np.nan
    return float(values.mean()), float(error)
