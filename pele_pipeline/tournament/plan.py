"""A tournament as the simulator reads it: plain arrays, with teams and matches by position."""

from typing import NamedTuple

from pele_pipeline.model.records import Array, Records, layout

UNKNOWN = -1
TEAM, PLACE, THIRD, WINNER, LOSER = range(5)  # where a side comes from

# A match. Group matches come first, in order of play. A side's `ref` is a team, a row of the group
# tables, a best-third slot or a match. Goals and conduct are UNKNOWN until they are real, and
# `counted` marks a result that the ratings already include.
FIXTURE = layout(
    "group last_round ends_group stage extra_time home_goals away_goals home_conduct away_conduct "
    "counted",
    "multiplier importance weak_importance hosted_tempo neutral_tempo",
    "home_kind home_ref away_kind away_ref site",
)

# A team. `rank` is its place in the tiebreak ranking; `first_opponent` is its real one, if known.
ENTRANT = layout("rank first_opponent", "rating sd tilt", "group")

# A knockout result that is already known, from one side's point of view.
KNOWN = layout("goals_90 goals shootout counted", "")

# A team during one run. `circle` numbers the tie that its head-to-head record is taken within.
# Until its group is ranked, `incentives` borrows `circle` and `key` to hold supposed points.
STANDING = layout("points scored conceded conduct circle", "rating tilt key")

# A match during one run. Goals are at 90 minutes, and `margin` is after any extra time.
# `supposed` is a margin tried out for a last-day match.
PLAYED = layout(
    "luck home_goals away_goals margin supposed shootout counted",
    "gap",
    "home away table winner loser",
)


class Rules(NamedTuple):
    """How groups are ranked, and who goes through."""

    group_start: Array  # group g holds the teams from group_start[g] up to group_start[g + 1]
    group_matches: Array  # groups x matches, padded with UNKNOWN
    last_matches: Array  # likewise, each group's last matchday
    team_matches: Array  # likewise, each team's group matches
    through: Array  # how many go through from each group by place alone
    tiebreak: Array  # positions in CRITERIA
    third_order: Array
    third_table: Array  # bit mask of the groups whose thirds go through x slot -> group
    safe_points: int
    conduct_points: Array  # for a yellow card, a second yellow and a red
    incentives: bool


class Plan(NamedTuple):
    """Everything about one simulation but the score tables."""

    fixtures: Records
    waves: Array  # where each run of matches that do not depend on each other starts, and the end
    entrants: Records
    rules: Rules
    venue_edge: Array  # sites x first side x second side: home, travel and altitude, in points
    host: Array  # likewise: 1, -1 or 0
    known: Records  # teams x teams
    # With no absences given there are no cases, and no random number is spent on them.
    absence_chance: Array  # matches x teams x cases: the running chance of each set of absences
    absence_cost: Array  # likewise: the points that it costs


class Run(NamedTuple):
    """One thread's working space."""

    random: Array
    standings: Records
    played: Records
    order: Array  # the group tables, one after another, and then the thirds' table
    level: Array  # whether each row of `order` is still level with the row above
    thirds_on: Array  # how many finished groups have their third on each number of points
    memo: Array  # last-day incentives already worked out


class Counts(NamedTuple):
    """What the runs came to."""

    stages: Array  # teams x stages, the last being champion
    places: Array  # teams x places in the group
    third_ranks: Array  # teams x ranks among the thirds
    table: Array  # teams x (points, goals for, goals against), summed
    meetings: Array  # knockout matches x teams x teams x (met, first side went through)
    outcomes: Array  # matches x (home win, draw, away win, home goals, away goals), at 90 minutes
