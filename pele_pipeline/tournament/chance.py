"""Random numbers, and score matrices laid out so that a score is drawn in constant time."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from pele_pipeline.model import formulas, scores
from pele_pipeline.model.jit import helper, kernel
from pele_pipeline.model.params import Params
from pele_pipeline.model.records import Array

CELLS = scores.SIDE**2
_GAP_STEP, _GAPS = 25.0, 145  # to 1,800 points either way
_TEMPO_STEP, _TEMPOS, _SLOWEST = 0.125, 33, -2.0  # 0.14 to 7.4 goals between equals
_THRESHOLD_BITS = 24


class ScoreTables(NamedTuple):
    """Walker's alias table for the score matrix at each point of a grid of lines."""

    alias: Array  # (90 minutes, extra time) x points x cells: threshold << 8 | other cell
    total: Array  # points: the goals that Tilt measures a result against


def score_tables(params: Params) -> ScoreTables:
    """Tables built by the one score-matrix function."""
    gap, tempo = np.meshgrid(
        _GAP_STEP * (np.arange(_GAPS) - _GAPS // 2),
        _SLOWEST + _TEMPO_STEP * np.arange(_TEMPOS),
        indexing="ij",
    )
    line = scores.Line(gap.ravel(), tempo.ravel())

    def tables(period: Params) -> Array:
        return _alias(scores.score_matrix(line, period).reshape(-1, CELLS))

    with ThreadPoolExecutor() as pool:
        alias = np.array(list(pool.map(tables, (params, scores.extra_time(params)))))
    return ScoreTables(alias, formulas.total_goals(line.gap, line.tempo, params))


@kernel
def _alias(chances: Array) -> Array:
    tables = np.empty(chances.shape, np.uint32)
    light, heavy = np.empty(CELLS, np.int64), np.empty(CELLS, np.int64)
    for row in range(len(chances)):
        weight, lights, heavies = chances[row], 0, 0
        for cell in range(CELLS):
            weight[cell] *= CELLS
            tables[row, cell] = cell
            if weight[cell] < 1:
                light[lights], lights = cell, lights + 1
            else:
                heavy[heavies], heavies = cell, heavies + 1
        while lights and heavies:
            lights -= 1
            small, large = light[lights], heavy[heavies - 1]
            tables[row, small] = int(weight[small] * (1 << _THRESHOLD_BITS)) << 8 | large
            weight[large] -= 1 - weight[small]
            if weight[large] < 1:
                light[lights], lights, heavies = large, lights + 1, heavies - 1
    return tables


@helper
def bits(state: Array) -> int:
    """63 random bits, by SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(1))  # type: ignore[return-value]


@helper
def start_run(state: Array, seed: int, run: int) -> None:
    """Give each run a stream of its own, so that the way runs are shared out changes nothing."""
    state[0] = seed
    state[0] = bits(state) ^ run
    state[0] = bits(state)


@helper
def uniform(state: Array) -> float:
    """A number from 0 up to 1."""
    return (bits(state) >> 10) * 2.0**-53


@helper
def normal(state: Array) -> float:
    """A standard normal number."""
    return np.sqrt(-2 * np.log(1 - uniform(state))) * np.cos(2 * np.pi * uniform(state))


@helper
def poisson(state: Array, mean: float) -> int:
    """A Poisson count with a small mean."""
    term = np.exp(-mean)
    count, left = 0, uniform(state) - term
    while left > 0 and count < 50:
        count += 1
        term *= mean / count
        left -= term
    return count


@helper
def grid_point(gap: float, tempo: float, random: int) -> int:
    """A neighbouring point of the grid, picked so that on average it interpolates between them."""
    row = gap * (1 / _GAP_STEP) + _GAPS // 2 + ((random >> 32 & 0x7FFF) + 0.5) * 2.0**-15
    column = (tempo - _SLOWEST) * (1 / _TEMPO_STEP) + ((random >> 47 & 0x7FFF) + 0.5) * 2.0**-15
    return min(max(int(row), 0), _GAPS - 1) * _TEMPOS + min(max(int(column), 0), _TEMPOS - 1)


@helper
def draw_score(alias: Array, period: int, point: int, random: int) -> tuple[int, int]:
    """A score from one table, using the random bits that `grid_point` left."""
    cell = random & 0xFF
    entry = np.int64(alias[period, point, cell])
    cell = cell if random >> 8 & 0xFFFFFF < entry >> 8 else entry & 0xFF  # type: ignore[assignment]
    return cell >> 4, cell & 15
