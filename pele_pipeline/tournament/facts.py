"""Writes what is already known into a plan: real results, real bookings and what-if results."""

from collections import defaultdict
from datetime import date, timedelta
from typing import NamedTuple

from pele_pipeline.lake.reader import Tables
from pele_pipeline.names import spelling_key
from pele_pipeline.tournament.plan import UNKNOWN, Plan
from pele_pipeline.tournament.schedule import Schedule
from pele_pipeline.userfiles.reader import Row

_SLACK = timedelta(1)


class Result(NamedTuple):
    """A match between two entrants. One that is only scheduled has no goals."""

    day: date
    home: int
    away: int
    goals: tuple[int, int] | None
    goals_90: tuple[int, int] | None = None
    shootout: int = 0


def real_matches(tables: Tables, schedule: Schedule, day: date, *, scheduled: bool) -> list[Result]:
    """The tournament's matches played by `day`, then, if `scheduled`, those listed as to come."""
    window, competition = schedule.definition.window(), schedule.definition.competition
    if not (window and competition):
        return []
    rows = tables.rows(
        """SELECT date, tournament, home_era, away_era, home_score, away_score,
                  home_score_90, away_score_90, shootout
           FROM (FROM source_matches WHERE date <= $3 UNION ALL BY NAME FROM fixtures WHERE $4)
           WHERE date BETWEEN $1 AND $2 ORDER BY ALL""",
        *window, day, scheduled,
    )  # fmt: skip
    entrant = {era: index for index, era in enumerate(schedule.eras)}
    return [
        Result(
            when, entrant[home], entrant[away], None if a is None else (a, b), (a90, b90), shootout
        )
        for when, name, home, away, a, b, a90, b90, shootout in rows
        if spelling_key(name or "") == spelling_key(competition) and {home, away} <= entrant.keys()
    ]


def apply_real(plan: Plan, schedule: Schedule, results: list[Result]) -> None:
    """Fix the real results, whichever way round and on whichever day the source has them."""
    unplayed = {m for m, game in enumerate(schedule.games) if game.round is None}
    dates = [game.match.date for game in schedule.games if game.round and game.match.date]
    knockouts = []
    for result in results:
        m = _group_match(schedule, result, unplayed)
        listed = None if m is None else schedule.games[m].match.date
        late = listed and dates and result.day >= max(min(dates) - _SLACK, listed + 2 * _SLACK)
        if m is None or late:
            knockouts.append(result)
        else:
            unplayed.remove(m)
            _fix_group_match(plan, m, result, counted=True)

    for index, result in enumerate(knockouts):
        later = {team for other in knockouts[index + 1 :] for team in (other.home, other.away)}
        if result.goals and result.goals[0] == result.goals[1] and not result.shootout:
            # The source's shootouts can lag its results, but the next round shows who won.
            result = result._replace(shootout=(result.home in later) - (result.away in later))
        _fix_knockout(plan, result, counted=True)

    if (plan.fixtures.home_goals[plan.fixtures.group != UNKNOWN] != UNKNOWN).all():
        for result in reversed(knockouts):
            plan.entrants.first_opponent[[result.home, result.away]] = result.away, result.home


def _group_match(schedule: Schedule, result: Result, among: set[int]) -> int | None:
    """The group match between the two teams that is nearest in date, or else the same way round."""

    def distance(m: int) -> tuple[timedelta, bool, int]:
        game = schedule.games[m]
        return abs((game.match.date or result.day) - result.day), game.home != result.home, m

    pair = {result.home, result.away}
    fits = [m for m in among if {schedule.games[m].home, schedule.games[m].away} == pair]
    return min(fits, key=distance, default=None)


def _fix_group_match(plan: Plan, m: int, result: Result, *, counted: bool) -> None:
    if result.goals:
        fixture = plan.fixtures[m]
        fixture.home_goals, fixture.away_goals = result.goals[
            :: 1 if fixture.home_ref == result.home else -1
        ]
        fixture.counted |= counted


def _fix_knockout(plan: Plan, result: Result, *, counted: bool) -> None:
    if result.goals:
        for side, pair in enumerate([(result.home, result.away), (result.away, result.home)]):
            known = plan.known[pair]
            known.goals, known.goals_90 = (
                result.goals[side],
                (result.goals_90 or result.goals)[side],
            )
            level = result.goals[0] == result.goals[1]
            known.shootout = result.shootout * level * (-1 if side else 1)
            known.counted |= counted


def apply_what_if(plan: Plan, schedule: Schedule, rows: list[Row]) -> None:
    """Fix made-up results. One for a knockout holds in the runs where its teams meet."""
    numbers = {game.number: m for m, game in enumerate(schedule.games)}
    for row in rows:
        with row.blamed():
            home, away = (schedule.index(row[key], key) for key in ("home_team", "away_team"))
            winner = row["shootout_winner"] and schedule.index(
                row["shootout_winner"], "shootout_winner"
            )
        if home == away or winner not in (None, home, away):
            raise row.error(
                "it needs two different teams, and any shootout_winner must be one of them."
            )
        if row["match"] and row["match"] not in numbers:
            raise row.error(f"there is no match {row['match']:.0f} in this tournament.")
        goals = row["home_score"], row["away_score"]
        result = Result(date.min, home, away, goals, goals, (winner == home) - (winner == away))
        among = [numbers[row["match"]]] if row["match"] else list(numbers.values())
        fits = [
            m for m in among if {schedule.games[m].home, schedule.games[m].away} == {home, away}
        ]
        if fits:
            m = min(fits, key=lambda m: schedule.games[m].home != home)
            _fix_group_match(plan, m, result, counted=False)
            plan.entrants.first_opponent = UNKNOWN  # the real bracket no longer has to follow
        elif any(schedule.games[m].round for m in among):
            _fix_knockout(plan, result, counted=False)
        else:
            raise row.error(f"{row['home_team']} and {row['away_team']} do not meet there.")


def apply_bookings(plan: Plan, schedule: Schedule, rows: list[Row]) -> None:
    """Fix conduct in the played group matches of every team that the file books.

    A player counts once a match, for the worst of his offences.
    """
    cards: dict[tuple[int, int], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    booked = set()
    for row in rows:
        with row.blamed():
            team, opponent = (schedule.index(row[key], key) for key in ("team", "opponent"))
        booked.add(team)
        fits = [
            m
            for m, game in enumerate(schedule.games)
            if {game.home, game.away} == {team, opponent} and row["match"] in (None, game.number)
        ]
        if len(fits) > 1:
            raise row.error(
                "the teams meet twice. Give the match's number in a column named match."
            )
        if fits and spelling_key(row["stage"] or "group").startswith("group"):
            cards[fits[0], team][spelling_key(row["player"])].append(row["card"])

    listed = {m for m, _ in cards}
    for m, (game, fixture) in enumerate(zip(schedule.games, plan.fixtures, strict=True)):
        for side, team in (("home", game.home), ("away", game.away)):
            if fixture.home_goals != UNKNOWN and (m in listed or team in booked):
                fixture[f"{side}_conduct"] = sum(
                    _deduction(schedule, c) for c in cards[m, team].values()
                )


def _deduction(schedule: Schedule, cards: list[str]) -> int:
    points = schedule.definition.conduct
    if "second_yellow" in cards or cards.count("yellow") > 1:
        return points.second_yellow
    if "red" in cards:
        return points.yellow_and_red if "yellow" in cards else points.red
    return points.yellow
