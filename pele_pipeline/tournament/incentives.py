"""The last group matchday: when a draw suits both sides, or suits neither."""

from pele_pipeline.model.jit import helper, routine
from pele_pipeline.tournament.plan import UNKNOWN, Plan, Run
from pele_pipeline.tournament.tiebreak import HEAD_POINTS, points_for

MEMO_SIZE = 1 << 16
_KEY_BITS = (1 << 61) - 1  # an entry holds its situation, and the answer in its last two bits
_OUT, _ALIVE, _THROUGH = range(3)


@helper
def _third_place_bar(plan: Plan, run: Run) -> tuple[int, int]:
    """The points on which a third is still alive, and on which it is safe.

    The definition's `safe_points` stands until the groups that have finished say otherwise.
    """
    places, groups = plan.rules.third_table.shape[1], len(plan.rules.through)
    if places == 0:
        return 99, 99
    alive, safe, below, above = plan.rules.safe_points - 1, plan.rules.safe_points, 0, 0
    for points in range(len(run.thirds_on)):
        if below >= groups - places:  # enough thirds have fewer points
            safe = min(safe, points)
            break
        below += run.thirds_on[points]
    for points in range(len(run.thirds_on) - 1, 0, -1):
        above += run.thirds_on[points]
        if above >= places:  # the places are filled by thirds with at least this many
            return max(alive, points), max(safe, points + 1)
    return min(alive, safe), safe


@helper
def _suppose(m: int, own: int, others: int, plan: Plan, run: Run) -> None:
    """Set each team's `circle` to its points if match `m` ends in `own`, and the day's others in
    the base-3 digits of `others`. Its `key` holds its points before the day.
    """
    group = plan.fixtures[m].group
    for team in range(plan.rules.group_start[group], plan.rules.group_start[group + 1]):
        run.standings[team].circle = run.standings[team].key
    for i in range(plan.rules.last_matches.shape[1]):
        k = plan.rules.last_matches[group, i]
        if k != UNKNOWN:
            game = run.played[k]
            game.supposed, others = (own, others) if k == m else (others % 3 - 1, others // 3)
            run.standings[game.home].circle += points_for(game.supposed, 0)
            run.standings[game.away].circle += points_for(0, game.supposed)


@helper
def _points(team: int, last_day: bool, level_on: int, plan: Plan, run: Run) -> int:
    """A team's points before the last day, or with it; against those `level_on` some, if given."""
    points = 0
    for i in range(plan.rules.team_matches.shape[1]):
        k = plan.rules.team_matches[team, i]
        if k == UNKNOWN or (plan.fixtures[k].last_round and not last_day):
            continue
        game = run.played[k]
        margin = game.supposed if plan.fixtures[k].last_round else game.margin
        other, margin = (game.away, margin) if game.home == team else (game.home, -margin)
        if level_on == UNKNOWN or run.standings[other].circle == level_on:
            points += points_for(margin, 0)
    return points


@helper
def _fate(best: int, worst: int, points: int, through: int, alive: int, safe: int) -> int:
    """What becomes of a team that finishes somewhere from its best place to its worst."""
    if worst <= through or (worst <= 3 and points >= safe):
        return _THROUGH
    return _ALIVE if best <= through or (best <= 3 and points >= alive) else _OUT


@routine
def _prospect(team: int, m: int, own: int, alive: int, safe: int, plan: Plan, run: Run) -> int:
    """Whether a result leaves a team through whatever else happens, out, or in between."""
    rules, group = plan.rules, plan.fixtures[m].group
    first, end = rules.group_start[group], rules.group_start[group + 1]
    _suppose(m, own, 0, plan, run)
    points, best, worst = run.standings[team].circle, 1, 0
    for rival in range(first, end):
        best += run.standings[rival].key > points
        worst += run.standings[rival].key + 3 >= points
    fate = _fate(best, worst, points, rules.through[group], alive, safe)
    if fate != _ALIVE:  # plain from the table, as it mostly is in a long league
        return fate

    head_to_head = len(rules.tiebreak) > 1 and rules.tiebreak[1] == HEAD_POINTS
    for others in range(3 ** ((end - first) // 2 - 1)):
        _suppose(m, own, others, plan, run)
        best = worst = 1
        for rival in range(first, end):
            lead = run.standings[rival].circle - points
            if lead == 0 and head_to_head and rival != team:
                lead = _points(rival, True, points, plan, run)
                lead -= _points(team, True, points, plan, run)
            best += lead > 0
            worst += lead >= 0 and rival != team  # a tie left to goals could go either way
        earlier, fate = fate, _fate(best, worst, points, rules.through[group], alive, safe)
        if fate == _ALIVE or (others and fate != earlier):
            return _ALIVE
    return fate


@helper
def extra_goals(m: int, plan: Plan, run: Run) -> int:
    """-1 if a draw sends both through and neither is through yet; 1 if both must win; else 0."""
    match = plan.fixtures[m]
    alive, safe = _third_place_bar(plan, run)
    situation = (m * 100 + alive) * 100 + safe
    for i in range(plan.rules.group_matches.shape[1]):
        k = plan.rules.group_matches[match.group, i]
        if k != UNKNOWN and not plan.fixtures[k].last_round:
            situation = situation * 5 + points_for(run.played[k].margin, 0)
    slot = (situation * 0x2545F4914F6CDD1D >> 40) & (MEMO_SIZE - 1)
    if run.memo[slot] >> 2 != situation & _KEY_BITS:
        for team in range(
            plan.rules.group_start[match.group], plan.rules.group_start[match.group + 1]
        ):
            run.standings[team].key = _points(team, False, UNKNOWN, plan, run)
        settle = gamble = True
        for team, win in ((match.home_ref, 1), (match.away_ref, -1)):
            drawn = _prospect(team, m, 0, alive, safe, plan, run)
            settle, gamble = settle and drawn == _THROUGH, gamble and drawn == _OUT
            settle = settle and _prospect(team, m, -win, alive, safe, plan, run) != _THROUGH
            gamble = gamble and _prospect(team, m, win, alive, safe, plan, run) != _OUT
            if not (settle or gamble):
                break
        run.memo[slot] = (situation & _KEY_BITS) << 2 | 1 + int(gamble) - int(settle)
    return (run.memo[slot] & 3) - 1
