"""Ranks a group, or the third-placed teams, by a list of criteria."""

from pele_pipeline.model import formulas
from pele_pipeline.model.jit import helper, routine
from pele_pipeline.model.params import Params
from pele_pipeline.model.records import Array
from pele_pipeline.tournament import bookings, chance
from pele_pipeline.tournament.plan import UNKNOWN, Plan, Run

(
    POINTS, HEAD_POINTS, HEAD_DIFFERENCE, HEAD_GOALS, HEAD_AWAY_GOALS, REAPPLY, DIFFERENCE, GOALS,
    AWAY_GOALS, WINS, SHOOTOUT, CONDUCT, RANKING, LOTS,
) = range(14)  # fmt: skip


@helper
def points_for(scored: int, conceded: int) -> int:
    """Three for a win and one for a draw."""
    return 3 * (scored > conceded) + (scored == conceded)


@helper
def _is_head_to_head(criterion: int) -> bool:
    return HEAD_POINTS <= criterion <= HEAD_AWAY_GOALS


@helper
def _from_matches(criterion: int, team: int, plan: Plan, run: Run) -> int:
    """A criterion that is summed over a team's group matches. More is better."""
    total = 0
    for i in range(plan.rules.team_matches.shape[1]):
        m = plan.rules.team_matches[team, i]
        if m == UNKNOWN:
            break
        match, result = plan.fixtures[m], run.played[m]
        first = team == match.home_ref
        other = match.away_ref if first else match.home_ref
        scored = result.home_goals if first else result.away_goals
        conceded = result.away_goals if first else result.home_goals
        if (
            _is_head_to_head(criterion)
            and run.standings[other].circle != run.standings[team].circle
        ):
            continue
        if criterion == HEAD_POINTS:
            total += points_for(scored, conceded)
        elif criterion == HEAD_DIFFERENCE:
            total += scored - conceded
        elif criterion == WINS:
            total += scored > conceded
        elif criterion == CONDUCT:
            lost = match.home_conduct if first else match.away_conduct
            if lost == UNKNOWN:
                at_home = plan.host[match.site, match.home_ref, match.away_ref] == (
                    1 if first else -1
                )
                cards = bookings.expected_cards(
                    plan.entrants[team].rating, plan.entrants[other].rating, at_home
                )
                lost = bookings.draw_conduct(run.random, cards, plan.rules.conduct_points)
            total -= lost
        elif criterion == HEAD_GOALS or not first:
            total += scored
    return total


@helper
def _shootout(team: int, other: int, plan: Plan, run: Run, params: Params) -> int:
    """1 or -1 for penalties between the only two level on points, if they drew the last match."""
    group, level = plan.entrants[team].group, 0
    for rival in range(plan.rules.group_start[group], plan.rules.group_start[group + 1]):
        level += run.standings[rival].points == run.standings[team].points
    for i in range(plan.rules.last_matches.shape[1]):
        m = plan.rules.last_matches[group, i]
        match, result = plan.fixtures[m], run.played[m]
        pair = min(match.home_ref, match.away_ref), max(match.home_ref, match.away_ref)
        met = m != UNKNOWN and pair == (min(team, other), max(team, other))
        if met and level == 2 and result.home_goals == result.away_goals:
            gap = run.standings[team].rating - run.standings[other].rating
            odds = formulas.shootout_chance(gap, plan.host[match.site, team, other], params)
            return 1 if chance.uniform(run.random) < odds else -1
    return 0


@helper
def _key(criterion: int, team: int, plan: Plan, run: Run) -> float:
    standing = run.standings[team]
    if criterion == POINTS:
        return standing.points
    if criterion == DIFFERENCE:
        return standing.scored - standing.conceded
    if criterion == GOALS:
        return standing.scored
    if criterion == RANKING:
        return -plan.entrants[team].rank
    if criterion == LOTS:
        return chance.uniform(run.random)
    if criterion == SHOOTOUT:
        return 0
    if criterion == CONDUCT and standing.conduct <= 0:
        return standing.conduct  # bookings are drawn once a run, and only if a tie needs them
    total = _from_matches(criterion, team, plan, run)
    if criterion == CONDUCT:
        standing.conduct = total
    return total


@helper
def _split(first: int, end: int, run: Run) -> int:
    """Sort some rows by their teams' keys, and count the ties that this breaks."""
    for row in range(first + 1, end):  # always the whole way up: a branch here is a coin toss
        team = run.order[row]
        for place in range(row, first, -1):
            above = run.order[place - 1]
            ahead = run.standings[team].key > run.standings[above].key
            run.order[place], team = above if ahead else team, team if ahead else above
        run.order[first] = team
    broken = 0
    for row in range(first + 1, end):
        run.level[row] = run.standings[run.order[row]].key == run.standings[run.order[row - 1]].key
        broken += not run.level[row]
    return broken


@routine
def rank(
    first: int, end: int, criteria: Array, by_lot: bool, plan: Plan, run: Run, params: Params
) -> None:
    """Order rows `first` to `end` of the tables. `by_lot` draws lots in place of the ranking."""
    for row in range(first, end):
        run.level[row] = row > first
    ties, step = end - first - 1, 0
    head_to_head_step, ties_before = 0, 0
    while ties:
        criterion = criteria[step] if step < len(criteria) else LOTS
        if criterion == REAPPLY:
            step = head_to_head_step if ties < ties_before else step + 1
            continue
        if _is_head_to_head(criterion) and not _is_head_to_head(criteria[step - 1]):
            head_to_head_step, ties_before, circle = step, ties, 0
            for row in range(first, end):
                circle += not run.level[row]
                run.standings[run.order[row]].circle = circle
        if by_lot and criterion == RANKING:
            criterion = LOTS

        top = first
        while top < end:
            bottom = top + 1
            while bottom < end and run.level[bottom]:
                bottom += 1
            if bottom - top > 1:
                for row in range(top, bottom):
                    run.standings[run.order[row]].key = _key(criterion, run.order[row], plan, run)
                if criterion == SHOOTOUT and bottom - top == 2:
                    won = _shootout(run.order[top], run.order[top + 1], plan, run, params)
                    run.standings[run.order[top]].key = won
                ties -= _split(top, bottom, run)
            top = bottom
        step += 1
