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
def _score(
    team: int, group: int, m: int, own: int, others: int, among: int, plan: Plan, run: Run
) -> int:
    """A team's points if match `m` ends in `own` and the day's others in the digits of `others`.

    With `among` at zero or more, only matches against teams on that many points count.
    """
    points = 0
    for i in range(plan.rules.group_matches.shape[1]):
        k = plan.rules.group_matches[group, i]
        if k == UNKNOWN:
            break
        match = plan.fixtures[k]
        margin = run.played[k].home_goals - run.played[k].away_goals
        if k == m:
            margin = own
        elif match.last_round:
            margin, others = others % 3 - 1, others // 3
        if team == match.home_ref and (among < 0 or run.standings[match.away_ref].circle == among):
            points += points_for(margin, 0)
        if team == match.away_ref and (among < 0 or run.standings[match.home_ref].circle == among):
            points += points_for(0, margin)
    return points


@routine
def _prospect(team: int, m: int, own: int, alive: int, safe: int, plan: Plan, run: Run) -> int:
    """Whether a result leaves a team through whatever else happens, out, or in between."""
    rules, group = plan.rules, plan.fixtures[m].group
    first, end = rules.group_start[group], rules.group_start[group + 1]
    head_to_head = len(rules.tiebreak) > 1 and rules.tiebreak[1] == HEAD_POINTS
    certain, possible = True, False
    for others in range(3 ** ((end - first) // 2 - 1)):
        for rival in range(first, end):
            run.standings[rival].circle = _score(rival, group, m, own, others, -1, plan, run)
        points = run.standings[team].circle
        best = worst = 1
        for rival in range(first, end):
            lead = run.standings[rival].circle - points
            if lead == 0 and head_to_head:
                lead = _score(rival, group, m, own, others, points, plan, run)
                lead -= _score(team, group, m, own, others, points, plan, run)
            best += lead > 0
            worst += lead >= 0 and rival != team  # a tie left to goals could go either way
        certain &= worst <= rules.through[group] or (worst <= 3 and points >= safe)
        possible |= best <= rules.through[group] or (best <= 3 and points >= alive)
    return _THROUGH if certain else _ALIVE if possible else _OUT


@helper
def extra_goals(m: int, plan: Plan, run: Run) -> int:
    """-1 if a draw sends both through and neither is through yet; 1 if both must win; else 0."""
    match = plan.fixtures[m]
    alive, safe = _third_place_bar(plan, run)
    situation = (m * 100 + alive) * 100 + safe
    for i in range(plan.rules.group_matches.shape[1]):
        k = plan.rules.group_matches[match.group, i]
        if k != UNKNOWN and not plan.fixtures[k].last_round:
            situation = situation * 5 + points_for(
                run.played[k].home_goals, run.played[k].away_goals
            )
    slot = (situation * 0x2545F4914F6CDD1D >> 40) & (MEMO_SIZE - 1)
    if run.memo[slot] >> 2 != situation & _KEY_BITS:
        settle = gamble = True
        for team, win in ((match.home_ref, 1), (match.away_ref, -1)):
            drawn = _prospect(team, m, 0, alive, safe, plan, run)
            settle &= (
                drawn == _THROUGH and _prospect(team, m, -win, alive, safe, plan, run) != _THROUGH
            )
            gamble &= drawn == _OUT and _prospect(team, m, win, alive, safe, plan, run) != _OUT
        run.memo[slot] = (situation & _KEY_BITS) << 2 | 1 + int(gamble) - int(settle)
    return (run.memo[slot] & 3) - 1
