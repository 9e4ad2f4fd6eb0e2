"""One match inside a run, in four steps: its line, its score, its outcome, and what it teaches."""

import numpy as np

from pele_pipeline.model import formulas
from pele_pipeline.model.jit import helper
from pele_pipeline.model.params import Params
from pele_pipeline.model.records import Records
from pele_pipeline.model.results import HARMONIC, SHOOTOUT_MARGIN
from pele_pipeline.tournament import chance, incentives
from pele_pipeline.tournament.chance import ScoreTables
from pele_pipeline.tournament.plan import UNKNOWN, Plan, Run

_FEWEST_GOALS = 0.3  # the least that a draw which suits both can be expected to bring


@helper
def _strength(m: int, team: int, plan: Plan, run: Run) -> float:
    """A team's rating in one match, less whoever misses it."""
    if plan.absence_chance.shape[2] == 0:
        return run.standings[team].rating
    case, luck = 0, chance.uniform(run.random)
    while plan.absence_chance[m, team, case] <= luck:
        case += 1
    return run.standings[team].rating - plan.absence_cost[m, team, case]


@helper
def set_line(m: int, plan: Plan, params: Params, run: Run) -> None:
    """Work out the gap and the tempo, and so the table that the score is drawn from."""
    match, game = plan.fixtures[m], run.played[m]
    difference = _strength(m, game.home, plan, run) - _strength(m, game.away, plan, run)
    gap = match.multiplier * difference + plan.venue_edge[match.site, game.home, game.away]
    hosted = plan.host[match.site, game.home, game.away]
    tempo = match.hosted_tempo if hosted else match.neutral_tempo
    tempo += formulas.tilt_tempo(run.standings[game.home].tilt + run.standings[game.away].tilt)
    if match.last_round and plan.rules.incentives and match.home_goals == UNKNOWN:
        extra = incentives.extra_goals(m, plan, run)
        if extra:
            usual = formulas.total_goals(gap, tempo, params)
            tempo += np.log(max(usual + extra, _FEWEST_GOALS) / usual)
    game.gap, game.luck = gap, chance.bits(run.random)
    game.table = chance.grid_point(gap, tempo, game.luck)


@helper
def draw(match: Records, game: Records, tables: ScoreTables) -> None:
    """The 90-minute score: drawn, unless it is a group match's and known."""
    game.home_goals, game.away_goals = chance.draw_score(tables.alias, 0, game.table, game.luck)
    if match.home_goals != UNKNOWN:
        game.home_goals, game.away_goals = match.home_goals, match.away_goals
    game.margin, game.shootout, game.counted = game.home_goals - game.away_goals, 0, match.counted


@helper
def decide(m: int, plan: Plan, tables: ScoreTables, params: Params, run: Run) -> None:
    """A knockout's winner: by the known result if these two have one, extra time or penalties."""
    match, game = plan.fixtures[m], run.played[m]
    ours, theirs = plan.known[game.home, game.away], plan.known[game.away, game.home]
    if ours.goals != UNKNOWN:
        game.home_goals, game.away_goals = ours.goals_90, theirs.goals_90
        game.margin, game.shootout = ours.goals - theirs.goals, ours.shootout
        game.counted = ours.counted
    elif game.margin == 0 and match.extra_time:
        late = chance.draw_score(tables.alias, 1, game.table, chance.bits(run.random))
        game.margin = late[0] - late[1]
    if game.margin == 0 and game.shootout == 0:
        host = plan.host[match.site, game.home, game.away]
        won = chance.uniform(run.random) < formulas.shootout_chance(game.gap, host, params)
        game.shootout = 2 * won - 1
    first_won = game.margin + game.shootout > 0
    game.winner, game.loser = (game.home, game.away) if first_won else (game.away, game.home)


@helper
def learn(match: Records, game: Records, tables: ScoreTables, params: Params, run: Run) -> None:
    """Run hot: the replay's own updates, unless the ratings already include the result."""
    if not game.counted:
        home, away = run.standings[game.home], run.standings[game.away]
        margin = np.sign(game.margin) * HARMONIC[abs(game.margin)] + SHOOTOUT_MARGIN * game.shootout
        weight = formulas.importance(match, (home.rating + away.rating) / 2)
        change = formulas.rating_change(margin, game.gap, weight, params)
        home.rating += change
        away.rating -= change
        goals, expected = game.home_goals + game.away_goals, tables.total[game.table]
        home.tilt = formulas.tactical_tilt(home.tilt, goals, expected, params)
        away.tilt = formulas.tactical_tilt(away.tilt, goals, expected, params)
