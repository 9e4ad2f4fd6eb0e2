"""Where a model disagrees with the market, and what backing it would have paid."""

import numpy as np

from pele_pipeline.model.records import Array

FEWEST_MATCHES = 30  # for the interval of a return to mean anything


def kelly_stake(chance: Array, odds: Array, fraction: float) -> Array:
    """The share of a bankroll to stake on each outcome, taken by itself."""
    return fraction * np.maximum(chance * odds - 1, 0) / np.maximum(odds - 1, 1e-9)


def return_on_stakes(stakes: Array, odds: Array, won: Array) -> tuple[float, float]:
    """Profit per unit staked, and half its 95% interval. A row is one match's linked bets."""
    staked, profit = stakes.sum(axis=1), (stakes * (won * odds - 1)).sum(axis=1)
    rate = profit.sum() / staked.sum()
    return float(rate), float(1.96 * np.sqrt(((profit - rate * staked) ** 2).sum()) / staked.sum())
