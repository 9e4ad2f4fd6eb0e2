"""Plays a tournament out, many times."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from pele_pipeline.errors import PeleError
from pele_pipeline.model import formulas
from pele_pipeline.model.jit import helper, lean_kernel, routine
from pele_pipeline.model.params import Params
from pele_pipeline.model.records import Records, blank
from pele_pipeline.model.results import HARMONIC, SHOOTOUT_MARGIN
from pele_pipeline.tournament import chance, incentives, tiebreak
from pele_pipeline.tournament.chance import ScoreTables
from pele_pipeline.tournament.plan import (
    PLACE,
    PLAYED,
    STANDING,
    TEAM,
    THIRD,
    UNKNOWN,
    WINNER,
    Counts,
    Plan,
    Run,
)

_FEWEST_GOALS = 0.3  # the least that a draw which suits both can be expected to bring
_REDRAWS = 2000  # of bookings and lots, in search of the real bracket
_RANKING_YIELDS_AFTER = 100  # redraws


def simulate(
    plan: Plan,
    tables: ScoreTables,
    params: Params,
    runs: int,
    seed: int,
    threads: int | None = None,
) -> Counts:
    """Count the outcomes of some runs. The answer does not depend on the number of threads."""
    threads = threads or numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    bounds = np.linspace(0, runs, threads + 1).astype(int)

    def share(first: int, end: int) -> Counts:
        run, counts = _workspace(plan)
        if not _simulate(plan, tables, params, seed, first, end, run, counts):
            raise PeleError(
                "The real knockout matches cannot follow from the real group results under this "
                "definition. Check its tiebreak, best_thirds and rounds, and any bookings given."
            )
        return counts

    with ThreadPoolExecutor(threads) as pool:
        shares = list(pool.map(share, bounds[:-1], bounds[1:]))
    return Counts(*(np.sum(parts, axis=0) for parts in zip(*shares, strict=True)))


def _workspace(plan: Plan) -> tuple[Run, Counts]:
    teams, matches, groups = len(plan.entrants), len(plan.fixtures), len(plan.rules.through)
    largest = np.diff(plan.rules.group_start).max(initial=0)
    run = Run(
        np.zeros(1, np.uint64),
        blank(STANDING, teams),
        blank(PLAYED, matches),
        np.zeros(teams + groups, int),
        np.zeros(teams + groups, bool),
        np.zeros(2 * plan.rules.safe_points + 1, int),
        np.full((incentives.MEMO_SIZE, 2), UNKNOWN),
    )
    shapes = (
        (teams, max(plan.fixtures.stage.max(), UNKNOWN) + 2),
        (teams, largest),
        (teams, groups),
        (teams, 3),
        ((plan.fixtures.group == UNKNOWN).sum(), teams, teams, 2),
        (matches, 5),
    )
    return run, Counts(*(np.zeros(shape, int) for shape in shapes))


@helper
def _strength(m: int, team: int, plan: Plan, run: Run) -> float:
    """A team's rating in one match, less whoever misses it."""
    case = 0
    if plan.absence_chance.shape[2] > 1:
        luck = chance.uniform(run.random)
        while plan.absence_chance[m, team, case] <= luck:
            case += 1
    return run.standings[team].rating - plan.absence_cost[m, team, case]


@helper
def _play(
    m: int, home: int, away: int, plan: Plan, tables: ScoreTables, params: Params, run: Run
) -> None:
    """Play one match, or take its known result, and let both sides learn from it."""
    match, result = plan.fixtures[m], run.played[m]
    first, second = run.standings[home], run.standings[away]
    host = plan.host[match.site, home, away]
    difference = _strength(m, home, plan, run) - _strength(m, away, plan, run)
    gap = match.multiplier * difference + plan.venue_edge[match.site, home, away]
    tilt = first.tilt + second.tilt
    tempo = (match.hosted_tempo if host else match.neutral_tempo) + formulas.tilt_tempo(tilt)
    if match.last_round and plan.rules.incentives and match.home_goals == UNKNOWN:
        extra = incentives.extra_goals(m, plan, run)
        if extra:
            usual = formulas.total_goals(gap, tempo, params)
            tempo += np.log(max(usual + extra, _FEWEST_GOALS) / usual)

    random = chance.bits(run.random)
    row, column = chance.grid_point(gap, tempo, random)
    home_goals, away_goals = chance.draw_score(tables.alias, 0, row, column, random)
    counted = shootout = 0
    margin = home_goals - away_goals
    if match.group != UNKNOWN:
        if match.home_goals != UNKNOWN:
            home_goals, away_goals, counted = match.home_goals, match.away_goals, match.counted
            margin = home_goals - away_goals
    else:
        ours, theirs = plan.known[home, away], plan.known[away, home]
        if ours.goals != UNKNOWN:
            home_goals, away_goals, counted = ours.goals_90, theirs.goals_90, ours.counted
            margin, shootout = ours.goals - theirs.goals, ours.shootout
        elif margin == 0 and match.extra_time:
            late = chance.draw_score(tables.alias, 1, row, column, chance.bits(run.random))
            margin = late[0] - late[1]
        if margin == 0 and shootout == 0:
            won = chance.uniform(run.random) < formulas.shootout_chance(gap, host, params)
            shootout = 1 if won else -1
        result.winner, result.loser = (home, away) if (margin or shootout) > 0 else (away, home)
    result.home_goals, result.away_goals = home_goals, away_goals

    if not counted:
        harmonic = np.sign(margin) * HARMONIC[abs(margin)] + SHOOTOUT_MARGIN * shootout
        weight = formulas.importance(match, (first.rating + second.rating) / 2)
        change = formulas.rating_change(harmonic, gap, weight, params)
        first.rating += change
        second.rating -= change
        goals, expected = home_goals + away_goals, tables.total[row, column]
        first.tilt = formulas.tactical_tilt(first.tilt, goals, expected, params)
        second.tilt = formulas.tactical_tilt(second.tilt, goals, expected, params)


@helper
def _rank_group(group: int, by_lot: bool, plan: Plan, run: Run, params: Params) -> None:
    first, end = plan.rules.group_start[group], plan.rules.group_start[group + 1]
    for team in range(first, end):
        run.order[team], run.standings[team].conduct = team, 1  # not drawn yet
    tiebreak.rank(first, end, plan.rules.tiebreak, by_lot, plan, run, params)


@helper
def _rank_thirds(by_lot: bool, plan: Plan, run: Run, params: Params) -> int:
    """Rank the third-placed teams, and return the mask of the groups whose thirds go through."""
    places, start, mask = plan.rules.third_table.shape[1], len(plan.entrants), 0
    if places:
        for group in range(len(plan.rules.through)):
            run.order[start + group] = run.order[plan.rules.group_start[group] + 2]
        tiebreak.rank(start, len(run.order), plan.rules.third_order, by_lot, plan, run, params)
        for row in range(start, start + places):
            mask |= 1 << tiebreak.group_of(run.order[row], plan)
    return mask


@helper
def _side(kind: int, ref: int, thirds: int, plan: Plan, run: Run) -> int:
    if kind == TEAM:
        return ref
    if kind == PLACE:
        return run.order[ref]
    if kind == THIRD:
        return run.order[plan.rules.group_start[plan.rules.third_table[thirds, ref]] + 2]
    return run.played[ref].winner if kind == WINNER else run.played[ref].loser


@helper
def _agrees_with_reality(first_knockout: int, thirds: int, plan: Plan, run: Run) -> bool:
    for m in range(first_knockout, len(plan.fixtures)):
        match = plan.fixtures[m]
        if match.home_kind <= THIRD and match.away_kind <= THIRD:
            home = _side(match.home_kind, match.home_ref, thirds, plan, run)
            away = _side(match.away_kind, match.away_ref, thirds, plan, run)
            for team, other in ((home, away), (away, home)):
                real = plan.entrants[team].first_opponent
                if real != UNKNOWN and real != other:
                    return False
    return True


@routine
def _seed_knockouts(first_knockout: int, plan: Plan, run: Run, params: Params) -> int:
    """The mask of the thirds that go through, or UNKNOWN if no table gives the real bracket.

    Where bookings or lots settled a tie and the real bracket shows how, they are drawn again.
    """
    for redraw in range(_REDRAWS):
        by_lot = redraw > _RANKING_YIELDS_AFTER
        for group in range(len(plan.rules.through) if redraw else 0):
            _rank_group(group, by_lot, plan, run, params)
        thirds = _rank_thirds(by_lot, plan, run, params)
        if _agrees_with_reality(first_knockout, thirds, plan, run):
            return thirds
    return UNKNOWN


@helper
def _enter(standing: Records, scored: int, conceded: int) -> None:
    standing.points += tiebreak.points_for(scored, conceded)
    standing.scored += scored
    standing.conceded += conceded


@helper
def _count_tables(plan: Plan, run: Run, counts: Counts) -> None:
    for group in range(len(plan.rules.through)):
        first = plan.rules.group_start[group]
        for team in range(first, plan.rules.group_start[group + 1]):
            counts.places[run.order[team], team - first] += 1
            counts.table[team, 0] += run.standings[team].points
            counts.table[team, 1] += run.standings[team].scored
            counts.table[team, 2] += run.standings[team].conceded
        if plan.rules.third_table.shape[1]:
            counts.third_ranks[run.order[len(plan.entrants) + group], group] += 1


@lean_kernel
def _simulate(
    plan: Plan,
    tables: ScoreTables,
    params: Params,
    seed: int,
    first_run: int,
    end_run: int,
    run: Run,
    counts: Counts,
) -> bool:
    first_knockout = len(plan.fixtures) - len(counts.meetings)
    for number in range(first_run, end_run):
        chance.start_run(run.random, seed, number)
        for points in range(len(run.thirds_on)):
            run.thirds_on[points] = 0
        for team in range(len(plan.entrants)):
            entrant, standing = plan.entrants[team], run.standings[team]
            standing.points = standing.scored = standing.conceded = 0
            standing.rating, standing.tilt = entrant.rating, entrant.tilt
            if entrant.sd > 0:
                standing.rating += entrant.sd * chance.normal(run.random)

        thirds = 0
        for m in range(len(plan.fixtures)):
            match, result = plan.fixtures[m], run.played[m]
            if m == first_knockout:
                thirds = _seed_knockouts(first_knockout, plan, run, params)
                if thirds == UNKNOWN:
                    return False
            home = _side(match.home_kind, match.home_ref, thirds, plan, run)
            away = _side(match.away_kind, match.away_ref, thirds, plan, run)
            _play(m, home, away, plan, tables, params, run)

            counts.outcomes[m, 1 - np.sign(result.home_goals - result.away_goals)] += 1
            counts.outcomes[m, 3] += result.home_goals
            counts.outcomes[m, 4] += result.away_goals
            if m < first_knockout:
                _enter(run.standings[home], result.home_goals, result.away_goals)
                _enter(run.standings[away], result.away_goals, result.home_goals)
            else:
                counts.meetings[m - first_knockout, home, away, 0] += 1
                counts.meetings[m - first_knockout, home, away, 1] += result.winner == home
            if match.ends_group:
                _rank_group(match.group, False, plan, run, params)
                if plan.rules.third_table.shape[1]:
                    third = run.standings[run.order[plan.rules.group_start[match.group] + 2]]
                    run.thirds_on[min(third.points, len(run.thirds_on) - 1)] += 1
            if match.stage != UNKNOWN:
                counts.stages[home, match.stage] += 1
                counts.stages[away, match.stage] += 1
                if match.stage + 2 == counts.stages.shape[1]:
                    counts.stages[result.winner, match.stage + 1] += 1
        _count_tables(plan, run, counts)
    return True
