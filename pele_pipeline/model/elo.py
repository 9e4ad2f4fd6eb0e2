"""Model `elo`: the plain Elo baseline, over every team in the results source."""

from collections.abc import Mapping

import numpy as np

from pele_pipeline.model import formulas, goals, scores
from pele_pipeline.model.fitting import POSITIVE, Free, maximise, recent
from pele_pipeline.model.jit import kernel
from pele_pipeline.model.params import Params, Stored
from pele_pipeline.model.records import OUTLOOK, STATE, Array, History, Records, Replay, blank
from pele_pipeline.model.replay import end_of_day

HOME_POINTS = 65.0

# The first of these that a competition's name contains sets its K.
_K_BY_WORD = {
    "friendly": 20, "qualification": 40, "world cup": 55, "euro": 55,
    "copa": 50, "african": 50, "asian cup": 50, "gold cup": 50, "nations league": 50,
}  # fmt: skip
_OTHER_K = 30

# Elo knows nothing of travel, altitude, friendlies or Tilt, and does not run hot in a tournament.
_PLAIN = Params(
    friendly_shrink=0.0, home_start=HOME_POINTS, travel_weight=0.0, neutral_travel_weight=0.0,
    altitude_weight=0.0, k_factor=0.0, tilt_rate=0.0, tilt_fade=0.0, personnel_tilt=0.0,
)  # fmt: skip


def k_factor(competition: str) -> float:
    """How far one match of a competition may move a rating."""
    return next((k for word, k in _K_BY_WORD.items() if word in competition.lower()), _OTHER_K)


def fit(history: History, _: Mapping[str, float]) -> Stored:
    """Fit the ordered logit for win, draw and loss, and a matrix to spread each over scores."""
    outlook = replay(history, {}).outlook
    rows, weights = recent(history)
    gap, matches = outlook.gap[rows], history.matches[rows]

    def log_likelihood(params: Params) -> Array:
        stretched = params._replace(logit_slope=1 + params.logit_slope)
        return goals.outcome_log_likelihood(scores.logit_outcomes(gap, stretched), matches)

    free = {"logit_slope": Free(0.5), "logit_shift": Free(0.5), "draw_width": POSITIVE}
    params = maximise(log_likelihood, weights, goals.fit_scores(history, outlook, _PLAIN), free)
    return params._replace(logit_slope=1 + params.logit_slope)._asdict()


def replay(history: History, _: Mapping[str, float]) -> Replay:
    """Replay `elo`. An era shows the rating of the name that the source files it under."""
    source = history.source_matches
    names = 1 + max(source.home.max(), source.away.max(), history.teams.source_name.max())
    outlook = blank(OUTLOOK, len(history.matches))
    after = np.empty((len(source), 2))
    period_ratings = np.empty((len(history.period_start), names))
    _replay(source, history.period_start, outlook, after, period_ratings)
    period_ratings = period_ratings[:, history.teams.source_name]

    period, team = np.nonzero(history.active)
    states = blank(STATE, len(period) + after.size)
    states.day = np.concatenate([history.period_start[period], source.day.repeat(2)])
    states.team = np.concatenate([team, np.stack([source.home_era, source.away_era], 1).ravel()])
    states.rating = np.concatenate([period_ratings[period, team], after.ravel()])
    states = states[states.team >= 0]
    return Replay(outlook, states[np.argsort(states.day, kind="stable")], period_ratings)


@kernel
def _replay(
    matches: Records, period_start: Array, outlook: Records, after: Array, period_ratings: Array
) -> None:
    ratings = np.full(period_ratings.shape[1], formulas.AVERAGE_RATING)
    changes = np.empty(len(matches))
    first = 0
    for period in range(len(period_start)):
        for i in range(len(ratings)):
            period_ratings[period, i] = ratings[i]
        final = period + 1 == len(period_start)
        while first < len(matches) and (final or matches[first].day < period_start[period + 1]):
            last = end_of_day(matches, first)
            for m in range(first, last):
                match = matches[m]
                gap = ratings[match.home] - ratings[match.away] + HOME_POINTS * match.host
                expected = 1 / (1 + np.exp(-gap * formulas.LOGIT_PER_POINT))
                margin = abs(match.goal_margin)
                weight = 1.0 if margin < 2 else 1.5 if margin == 2 else (11 + margin) / 8
                score = (1 + np.sign(match.goal_margin)) / 2
                changes[m] = match.k_factor * weight * (score - expected)
                if match.rated >= 0:
                    seen = outlook[match.rated]
                    seen.home_rating, seen.away_rating = ratings[match.home], ratings[match.away]
                    seen.gap, seen.home_level, seen.importance = gap, HOME_POINTS, 1.0
                    seen.change, seen.away_change = changes[m], -changes[m]
            for m in range(first, last):
                home, away = matches[m].home, matches[m].away
                ratings[home] += changes[m]
                ratings[away] -= changes[m]
                after[m, 0], after[m, 1] = ratings[home], ratings[away]
            first = last
