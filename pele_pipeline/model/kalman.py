"""The extended Kalman filter behind `bayes`.

Strengths share one full covariance matrix, so a match between continents informs everyone who
has played either side. Form, home edge and Tilt each keep a variance of their own.
"""

from typing import NamedTuple

import numpy as np

from pele_pipeline.model import formulas
from pele_pipeline.model.jit import helper, kernel
from pele_pipeline.model.params import Params
from pele_pipeline.model.records import (
    OUTLOOK,
    STATE,
    YEAR,
    Array,
    History,
    Records,
    Replay,
    blank,
    layout,
)
from pele_pipeline.model.replay import end_of_day

_OUTLIER_SDS = 6.0
_LOG_STEP = 1.0  # every result moves every team; an idle one is logged after this many points
_TEAM = layout("", "strength form form_var edge edge_var tactical tilt_var personnel logged")


class Noise(NamedTuple):
    """How unsure the filter is, and how fast things change. Standard deviations are in points."""

    first_sd: float = 200.0
    drift_sd: float = 25.0  # over a year
    weak_drift: float = 0.5  # the log of how much faster a team 400 points weaker drifts
    region_sd: float = 10.0  # over a year, shared by a region's teams
    reversion: float = 0.02  # per year, toward the GDP prior
    squad_reversion: float = 0.1  # per year, toward what a fully known squad is worth
    form_sd: float = 20.0
    form_years: float = 0.5
    edge_sd: float = 25.0
    edge_years: float = 30.0
    region_edge_rate: float = 0.1  # how fast a region learns a home edge from its hosts
    tilt_sd: float = 0.25  # in goals
    tilt_years: float = 15.0


class Guide(NamedTuple):
    """What is expected of each team apart from its results."""

    first_rating: Array  # teams
    prior: Array  # periods x teams: what strength reverts to
    reversion: Array  # periods x teams: how fast, per year
    shift: Array  # periods x teams: a change in strength that its squad's value reveals


def run(history: History, guide: Guide, params: Params, noise: Noise, *, log: bool) -> Replay:
    """Filter through history. `log` keeps every team's states, which fitting can do without."""
    outlook = blank(OUTLOOK, len(history.matches))
    days = len(np.unique(history.matches.day)) + len(history.period_start) if log else 0
    states = blank(STATE, days * history.active.shape[1])  # memory is only spent on the rows used
    period_ratings = np.zeros(history.active.shape)
    regions = history.teams.regions
    kinship = (regions[:, None] * regions).sum(axis=2)
    logged = _run(
        history.matches, history.period_start, history.active, history.profiles, kinship,
        guide, params, noise, outlook, states, period_ratings,
    )  # fmt: skip
    return Replay(outlook, states[:logged], period_ratings)


@helper
def _fade(mean: float, variance: float, sd: float, lives: float) -> tuple[float, float]:
    """A quantity that wanders about zero, some of its lifetimes later."""
    keep = np.exp(-lives)
    return keep * mean, sd**2 + keep**2 * (variance - sd**2)


@helper
def _age(team: Records, years: float, noise: Noise) -> None:
    team.form, team.form_var = _fade(
        team.form, team.form_var, noise.form_sd, years / noise.form_years
    )
    team.edge, team.edge_var = _fade(
        team.edge, team.edge_var, noise.edge_sd, years / noise.edge_years
    )
    team.tactical, team.tilt_var = _fade(
        team.tactical, team.tilt_var, noise.tilt_sd, years / noise.tilt_years
    )


@helper
def _open_period(
    teams: Records,
    cov: Array,
    period: int,
    years: float,
    active: Array,
    kinship: Array,
    guide: Guide,
    noise: Noise,
) -> None:
    """Let `years` pass, admit new members, and measure everyone against the members' mean."""
    keep, fresh = np.zeros(len(teams)), np.zeros(len(teams))
    members = offset = 0.0
    for i in range(len(teams)):
        team = teams[i]
        if not active[period, i]:
            continue
        if period == 0 or not active[period - 1, i]:
            team.strength, fresh[i] = guide.first_rating[i], noise.first_sd**2
            _age(team, np.inf, noise)
        else:
            keep[i] = np.exp(-guide.reversion[period, i] * years)
            prior = guide.prior[period, i]
            team.strength = prior + keep[i] * (team.strength + guide.shift[period, i] - prior)
            weakness = (formulas.AVERAGE_RATING - team.strength) / formulas.ELO_SCALE
            fresh[i] = years * (noise.drift_sd * np.exp(noise.weak_drift * weakness)) ** 2
            _age(team, years, noise)
        members += 1
        offset += guide.first_rating[i] - team.strength - team.form

    member = active[period].astype(np.float64)
    shared, with_mean, of_mean = years * noise.region_sd**2, np.zeros(len(teams)), 0.0
    for i in range(len(teams)):
        teams[i].strength += offset / members
        total = 0.0
        for j in range(i + 1):
            cov[i, j] = (
                keep[i] * keep[j] * cov[i, j] + member[i] * member[j] * shared * kinship[i, j]
            )
        cov[i, i] += fresh[i]
        for j in range(i):
            total += cov[i, j]
            with_mean[j] += cov[i, j] / members
        with_mean[i] += (total + cov[i, i]) / members
        of_mean += (2 * total + cov[i, i]) / members**2
    for i in range(len(teams)):
        for j in range(i + 1):
            cov[i, j] += member[i] * member[j] * (of_mean - with_mean[i] - with_mean[j])


@helper
def _foresee(
    seen: Records, match: Records, teams: Records, cov: Array, level: float, params: Params
) -> None:
    home, away = teams[match.home], teams[match.away]
    seen.home_rating, seen.away_rating = home.strength + home.form, away.strength + away.form
    at_home = formulas.home_advantage(match, level, home.edge, away.edge)
    seen.gap = formulas.match_gap(seen.home_rating - seen.away_rating, at_home, match, params)
    seen.gap_variance = (
        cov[match.home, match.home] + home.form_var + cov[match.away, match.away] + away.form_var
    )
    seen.tilt = home.tactical + home.personnel + away.tactical + away.personnel
    seen.importance = 1.0  # fitted weights by competition came out at 1


@helper
def _evidence(seen: Records, match: Records, params: Params) -> tuple[float, float, float]:
    """The slope and curvature of the score's log-likelihood in the gap, and the expected goals.

    Goals are a Poisson total, split binomially between the sides.
    """
    tempo = formulas.tempo(seen.tilt, match, params)
    total = formulas.total_goals(seen.gap, tempo, params)
    share = formulas.goal_share(seen.gap, tempo, params)
    total_slope = formulas.total_goals(seen.gap + 1, tempo, params) / total - 1
    share_slope = (formulas.goal_share(seen.gap + 1, tempo, params) - share) / (
        share * (1 - share) + 1e-12
    )
    goals = match.home_goals + match.away_goals
    slope = share_slope * (match.home_goals - goals * share) + total_slope * (goals - total)
    information = total * (share_slope**2 * share * (1 - share) + total_slope**2)
    return _damped(slope, information), information, total


@helper
def _damped(surprise: float, variance: float) -> float:
    """A surprise that levels off far out, where a straight-line update would overshoot."""
    return surprise / np.sqrt(1 + surprise**2 / (variance * _OUTLIER_SDS**2 + 1e-30))


@helper
def _learn(
    seen: Records, match: Records, teams: Records, cov: Array, link: Array, params: Params
) -> float:
    """Update on one result, and return how much better than expected a host did."""
    h, a = match.home, match.away
    home, away = teams[h], teams[a]
    slope, information, total = _evidence(seen, match, params)

    # `link` is each strength's covariance with the gap. Only the lower triangle is kept.
    shown = formulas.strength_weight(match, params)
    for i in range(len(teams)):
        link[i] = shown * (cov[max(i, h), min(i, h)] - cov[max(i, a), min(i, a)])
    variance = (
        shown * (link[h] - link[a])
        + shown**2 * (home.form_var + away.form_var)
        + match.host * home.edge_var
    )
    # Earlier results of the same day may have moved the gap since the forecast.
    moved = (
        home.strength + home.form - seen.home_rating - away.strength - away.form + seen.away_rating
    )
    step = (slope - information * shown * moved) / (1 + variance * information)
    shrink = information / (1 + variance * information)

    for i in range(len(teams)):
        if link[i] != 0:
            teams[i].strength += step * link[i]
            row, scale = cov[i], np.float32(shrink * link[i])
            for j in range(i + 1):
                row[j] -= scale * link[j]
    seen.change = step * (link[h] + shown * home.form_var)
    seen.away_change = step * (link[a] - shown * away.form_var)
    home.edge += step * match.host * home.edge_var
    home.edge_var -= shrink * match.host * home.edge_var**2

    per_goal = 1 / formulas.TYPICAL_GOALS
    surprise = _damped(match.home_goals + match.away_goals - total, total)
    spread = 1 + total * per_goal**2 * (home.tilt_var + away.tilt_var)
    for team, sign in ((home, 1.0), (away, -1.0)):
        team.form += sign * step * shown * team.form_var
        team.form_var -= shrink * (shown * team.form_var) ** 2
        team.tactical += team.tilt_var * per_goal * surprise / spread
        team.tilt_var -= total * (team.tilt_var * per_goal) ** 2 / spread
    return slope / formulas.LOGIT_PER_POINT * match.host


@helper
def _log(state: Records, day: int, index: int, team: Records, cov: Array) -> None:
    team.logged = team.strength + team.form
    state.day, state.team, state.rating = day, index, team.logged
    state.tilt, state.home_edge = team.tactical + team.personnel, team.edge
    state.sd = np.sqrt(cov[index, index] + team.form_var)


@kernel
def _run(
    matches: Records,
    period_start: Array,
    active: Array,
    profiles: Records,
    kinship: Array,
    guide: Guide,
    params: Params,
    noise: Noise,
    outlook: Records,
    states: Records,
    period_ratings: Array,
) -> int:
    teams = np.zeros(active.shape[1], _TEAM)
    cov, link = np.zeros((len(teams), len(teams)), np.float32), np.zeros(len(teams), np.float32)
    level = params.home_start
    first = logged = 0
    for period in range(len(period_start)):
        years = (period_start[period] - period_start[max(period - 1, 0)]) / YEAR
        _open_period(teams, cov, period, years, active, kinship, guide, noise)
        for i in range(len(teams)):
            if active[period, i]:
                teams[i].personnel = formulas.personnel_tilt(profiles[period, i], params)
                period_ratings[period, i] = teams[i].strength + teams[i].form
                if len(states):
                    _log(states[logged], period_start[period], i, teams[i], cov)
                    logged += 1

        final = period + 1 == len(period_start)
        while first < len(matches) and (final or matches[first].day < period_start[period + 1]):
            last = end_of_day(matches, first)
            for m in range(first, last):
                _foresee(outlook[m], matches[m], teams, cov, level, params)
            for m in range(first, last):
                at_home = _learn(outlook[m], matches[m], teams, cov, link, params)
                level += params.home_drift * at_home
                for i in range(len(teams) if at_home else 0):
                    teams[i].edge += noise.region_edge_rate * kinship[matches[m].home, i] * at_home
                outlook[m].home_level = level
                teams[matches[m].home].logged = teams[matches[m].away].logged = np.inf
            for i in range(len(teams) if len(states) else 0):
                moved = abs(teams[i].strength + teams[i].form - teams[i].logged)
                if active[period, i] and moved > _LOG_STEP:
                    _log(states[logged], matches[first].day, i, teams[i], cov)
                    logged += 1
            first = last
    return logged
