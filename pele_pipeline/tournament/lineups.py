"""Official squads and absences, as rating points.

Both go through the roster's value: the best 23 of those available, against the best 23 otherwise.
"""

import itertools
import math
from collections import defaultdict
from datetime import date
from typing import NamedTuple

import numpy as np

from pele_pipeline import reference
from pele_pipeline.errors import PeleError
from pele_pipeline.lake.reader import Tables
from pele_pipeline.model import roster
from pele_pipeline.names import nearest, spelling_key, unknown
from pele_pipeline.tournament.plan import Plan
from pele_pipeline.tournament.schedule import Schedule
from pele_pipeline.userfiles.reader import Row

MOST_DOUBTS = 8  # players of one team whose place in one match is uncertain
_LINE_OF = {row["position"]: roster.LINES.index(row["line"]) for row in reference.rows("positions")}


class Player(NamedTuple):
    """A player as valued on the day."""

    player_id: float | None
    name: str
    team: str | None
    birth_date: date | None
    line: int
    value: float


def valued_players(tables: Tables, day: date) -> list[Player]:
    """Every player with a value on the day that the ratings' squads were last drawn up."""
    rows = tables.rows(
        """WITH drawn AS (SELECT max(values_date) AS day FROM squads WHERE date <= ?)
           SELECT player_id, coalesce(player, ''), team, birth_date, position, value_eur
           FROM player_values JOIN players USING (player_id), drawn
           WHERE date <= day AND until > day ORDER BY player_id""",
        day,
    )
    return [Player(*row[:4], _LINE_OF[row[4]], row[5]) for row in rows]  # type: ignore[call-arg]


def points_per_log_value(tables: Tables) -> float:
    """The fitted effect of a change in roster value. Past World Cup squads cannot size it."""
    query = "SELECT greatest(max(value), 0) FROM parameters WHERE name = 'value_shift'"
    return tables.rows(query)[0][0]


def _worth(players: list[Player]) -> tuple[float, float]:
    """The best roster's log value, and its coverage."""
    valued = [player for player in players if player.value > 0]
    value, coverage = roster.roster_value(
        np.array([player.value for player in valued]), np.array([player.line for player in valued])
    )
    return math.log(max(value, 1)), coverage


def _log_ratio(players: list[Player], against: list[Player]) -> float:
    """How much dearer one roster is than another, as far as both are known."""
    (value, coverage), (other, other_coverage) = _worth(players), _worth(against)
    return min(coverage, other_coverage) * (value - other)


class Lineups:
    """Each entrant's available players: its official squad if given, else all its nationals."""

    def __init__(self, schedule: Schedule, players: list[Player]) -> None:
        self._schedule = schedule
        self._by_id = {player.player_id: player for player in players}
        self._by_birth: dict[date | None, list[Player]] = defaultdict(list)
        self._nationals: dict[int, list[Player]] = {team: [] for team in range(len(schedule.teams))}
        entrant = {team: index for index, team in enumerate(schedule.teams)}
        for player in players:
            self._by_birth[player.birth_date].append(player)
            if player.team in entrant:
                self._nationals[entrant[player.team]].append(player)
        self._available = dict(self._nationals)

    def _identify(self, row: Row, team: int) -> Player | None:
        if row["player_id"]:
            return self._by_id.get(row["player_id"])
        born = row["birth_date"]
        pool = self._by_birth[born] if born else self._nationals[team]
        words = {spelling_key(word) for word in row["player"].replace("-", " ").split()}
        same = [p for p in pool if spelling_key(p.name) == spelling_key(row["player"])]
        if born and not same:  # with the birth date agreeing, one shared name is enough
            same = [
                p for p in pool if words & set(map(spelling_key, p.name.replace("-", " ").split()))
            ]
            same = [p for p in same if p.team == self._schedule.teams[team]] or same * (
                len(same) == 1
            )
        return max(same, key=lambda player: player.value, default=None)

    def name_squads(self, rows: list[Row]) -> tuple[dict[int, float], list[str]]:
        """Each listed squad's log value against the algorithmic roster's, and who has no value.

        A player whom the valuations lack joins both rosters, so their gaps earn no bonus.
        """
        squads: dict[int, dict[object, Player]] = defaultdict(dict)
        for row in rows:
            with row.blamed():
                team = self._schedule.index(row["team"], "team")
            player = self._identify(row, team)
            if player is None:
                if row["value_eur"] and not row["position"]:
                    raise row.error(
                        f"{row['player']} is not in the valuations, so give his position."
                    )
                player = Player(
                    None, "", None, None, roster.LINES.index(row["position"] or "midfield"), 0
                )
            listed = player._replace(name=row["player"], value=row["value_eur"] or player.value)
            squads[team][player.player_id or (row["player"], row["birth_date"])] = listed

        ratios = {}
        for team, squad in squads.items():
            if len(squad) < roster.STARTERS:
                raise PeleError(
                    f"{self._schedule.teams[team]} has {len(squad)} listed. Give its whole squad."
                )
            named = self._available[team] = list(squad.values())
            pool = [squad.get(player.player_id, player) for player in self._nationals[team]]
            ratios[team] = _log_ratio(named, pool + [p for p in named if p.player_id is None])
        return ratios, [p.name for squad in squads.values() for p in squad.values() if not p.value]

    def with_absences(self, plan: Plan, rows: list[Row], scale: float) -> Plan:
        """The plan, with the chance and the cost of each set of absences in each match."""
        doubts: dict[tuple[int, int], dict[Player, float]] = defaultdict(dict)
        for row in rows:
            with row.blamed():
                team = self._schedule.index(row["team"], "team")
                player, matches = self._find(row["player"], team), self._matches(row["match"], team)
            for m in matches:
                doubts[m, team][player] = 1.0 if row["probability"] is None else row["probability"]

        by_situation: dict[object, list[tuple[float, float]]] = {}
        cases = {}
        for (m, team), chances in doubts.items():
            situation = team, frozenset(chances.items())
            if situation not in by_situation:
                by_situation[situation] = self._cases(team, chances)
            cases[m, team] = by_situation[situation]
        shape = (*plan.absence_cost.shape[:2], max(map(len, cases.values()), default=1))
        running, cost = np.ones(shape), np.zeros(shape)
        for at, found in cases.items():
            running[at][: len(found) - 1] = np.cumsum([chance for chance, _ in found])[:-1]
            cost[at][: len(found)] = [scale * loss for _, loss in found]
        return plan._replace(absence_chance=running, absence_cost=cost)

    def _cases(self, team: int, chances: dict[Player, float]) -> list[tuple[float, float]]:
        if sum(0 < chance < 1 for chance in chances.values()) > MOST_DOUBTS:
            raise PeleError(
                f"{self._schedule.teams[team]} has more than {MOST_DOUBTS} doubts for one match. "
                "Round some to 0 or 1."
            )
        options = [
            [(out, odds) for out, odds in ((player, chance), (None, 1 - chance)) if odds > 0]
            for player, chance in chances.items()
        ]
        everyone, cases = self._available[team], []
        for case in itertools.product(*options):
            absent = {out for out, _ in case}
            loss = -_log_ratio([player for player in everyone if player not in absent], everyone)
            cases.append((math.prod(odds for _, odds in case), loss))
        return cases

    def _find(self, name: str, team: int) -> Player:
        players = self._available[team]
        same = [player for player in players if spelling_key(player.name) == spelling_key(name)]
        if not same:
            raise unknown(f"{self._schedule.teams[team]} player", name, [p.name for p in players])
        return max(same, key=lambda player: player.value)

    def _matches(self, which: str | None, team: int) -> list[int]:
        """The matches meant by a number, a round's name, "group", an opponent, or nothing."""
        games, key = self._schedule.games, spelling_key((which or "").removesuffix(".0"))
        labels = [
            {str(game.number), game.round.name}
            if game.round
            else {str(game.number), "group", self._schedule.teams[game.home + game.away - team]}
            if team in (game.home, game.away)
            else set()
            for game in games
        ]
        found = [
            m for m, names in enumerate(labels) if names and key in {"", *map(spelling_key, names)}
        ]
        if not found:
            hint = nearest(which or "", itertools.chain(*labels), cutoff=0)
            raise PeleError(
                f"{self._schedule.teams[team]} has no match {which!r}. "
                f"Give a match number, a round or a group opponent, such as {hint[0]}."
            )
        return found
