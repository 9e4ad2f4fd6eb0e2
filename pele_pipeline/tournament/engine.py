"""Plays a tournament out, many times."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np

from pele_pipeline.errors import PeleError
from pele_pipeline.model.jit import helper, lean_kernel, routine
from pele_pipeline.model.params import Params
from pele_pipeline.model.records import INDEX, Records, blank
from pele_pipeline.tournament import chance, incentives, play, tiebreak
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
        run, counts = workspace(plan)
        if not _simulate(plan, tables, params, seed, first, end, run, counts):
            raise PeleError(
                "The real knockout matches cannot follow from the real group results under this "
                "definition. Check its tiebreak, best_thirds and rounds, and any bookings given."
            )
        return counts

    with ThreadPoolExecutor(threads) as pool:
        shares = list(pool.map(share, bounds[:-1], bounds[1:]))
    return Counts(*(np.sum(parts, axis=0) for parts in zip(*shares, strict=True)))


def workspace(plan: Plan) -> tuple[Run, Counts]:
    """One thread's blank working space and counts."""
    teams, matches, groups = len(plan.entrants), len(plan.fixtures), len(plan.rules.through)
    largest = np.diff(plan.rules.group_start).max(initial=0)
    run = Run(
        np.zeros(1, np.uint64),
        blank(STANDING, teams),
        blank(PLAYED, matches),
        np.zeros(teams + groups, INDEX),
        np.zeros(teams + groups, bool),
        np.zeros(2 * plan.rules.safe_points + 1, int),
        np.full(incentives.MEMO_SIZE, UNKNOWN),
    )
    run.played.home, run.played.away = plan.fixtures.home_ref, plan.fixtures.away_ref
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
            mask |= 1 << int(plan.entrants[run.order[row]].group)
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
def _close_group(group: int, plan: Plan, run: Run, params: Params) -> None:
    _rank_group(group, False, plan, run, params)
    if plan.rules.third_table.shape[1]:
        third = run.standings[run.order[plan.rules.group_start[group] + 2]]
        run.thirds_on[min(third.points, len(run.thirds_on) - 1)] += 1


@helper
def _enter(game: Records, run: Run) -> None:
    home, away = run.standings[game.home], run.standings[game.away]
    home.points += tiebreak.points_for(game.home_goals, game.away_goals)
    away.points += tiebreak.points_for(game.away_goals, game.home_goals)
    home.scored, home.conceded = home.scored + game.home_goals, home.conceded + game.away_goals
    away.scored, away.conceded = away.scored + game.away_goals, away.conceded + game.home_goals


@helper
def _count_score(m: int, game: Records, counts: Counts) -> None:
    outcome = (game.home_goals <= game.away_goals) + (game.home_goals < game.away_goals)
    counts.outcomes[m, outcome] += 1
    counts.outcomes[m, 3] += game.home_goals
    counts.outcomes[m, 4] += game.away_goals


@helper
def _count_tie(tie: int, stage: int, game: Records, counts: Counts) -> None:
    counts.meetings[tie, game.home, game.away, 0] += 1
    counts.meetings[tie, game.home, game.away, 1] += game.winner == game.home
    if stage != UNKNOWN:
        counts.stages[game.home, stage] += 1
        counts.stages[game.away, stage] += 1
        if stage + 2 == counts.stages.shape[1]:
            counts.stages[game.winner, stage + 1] += 1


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

        # Each step is taken for a whole wave of matches at once. They do not depend on each other,
        # so the processor can overlap their waits for memory and for square roots.
        thirds = 0
        for wave in range(len(plan.waves) - 1):
            matches = range(np.int64(plan.waves[wave]), np.int64(plan.waves[wave + 1]))
            knockouts = plan.waves[wave] >= first_knockout
            if plan.waves[wave] == first_knockout:
                thirds = _seed_knockouts(first_knockout, plan, run, params)
                if thirds == UNKNOWN:
                    return False
            if knockouts:
                for m in matches:
                    match, game = plan.fixtures[m], run.played[m]
                    game.home = _side(match.home_kind, match.home_ref, thirds, plan, run)
                    game.away = _side(match.away_kind, match.away_ref, thirds, plan, run)
            for m in matches:
                play.set_line(m, plan, params, run)
            for m in matches:
                play.draw(plan.fixtures[m], run.played[m], tables)
            for m in matches:
                if knockouts:
                    play.decide(m, plan, tables, params, run)
                    _count_tie(m - first_knockout, plan.fixtures[m].stage, run.played[m], counts)
                else:
                    _enter(run.played[m], run)
                _count_score(m, run.played[m], counts)
            for m in matches:
                play.learn(plan.fixtures[m], run.played[m], tables, params, run)
            if plan.fixtures[plan.waves[wave + 1] - 1].ends_group:
                _close_group(plan.fixtures[plan.waves[wave + 1] - 1].group, plan, run, params)
        _count_tables(plan, run, counts)
    return True
