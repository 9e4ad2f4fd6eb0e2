"""A definition's teams and matches, by position and under standard names."""

import datetime
from typing import NamedTuple

from pele_pipeline import reference
from pele_pipeline.errors import PeleError
from pele_pipeline.names import TeamNames
from pele_pipeline.tournament.definition import Definition, Match, Round, slot
from pele_pipeline.tournament.plan import UNKNOWN


class Game(NamedTuple):
    """One match of the schedule. Group matches have teams; knockout matches have a round."""

    number: int
    match: Match
    group: int = UNKNOWN
    home: int = UNKNOWN
    away: int = UNKNOWN
    round: Round | None = None


class Schedule:
    """Who takes part, and every match in order of play."""

    def __init__(self, definition: Definition, names: TeamNames, day: datetime.date) -> None:
        self.definition, self._names, self._day = definition, names, day
        self.eras = [self._era(name, "groups, rounds") for name in definition.teams]
        self.teams = [reference.eras()[era].team for era in self.eras]
        if twice := [team for team in self.teams if self.teams.count(team) > 1]:
            raise PeleError(f"groups, rounds: {twice[0]} is entered twice.")
        self.group_of = [g for g, teams in enumerate(definition.groups.values()) for _ in teams]

        fixtures = definition.fixtures or self._round_robin()
        if all(match.date for match in fixtures):
            fixtures = sorted(fixtures, key=lambda match: match.date or datetime.date.min)
        games = [self._group_game(match) for match in fixtures]
        self._check_complete(games)
        games += [Game(0, match, round=stage) for stage, match in definition.knockouts]
        taken = {game.match.number for game in games}
        spare = (number for number in range(1, 2 * len(games) + 1) if number not in taken)
        self.games = [game._replace(number=game.match.number or next(spare)) for game in games]

    def _era(self, name: str, key: str) -> int:
        try:
            return self._names.era_on(name, self._day)
        except PeleError as error:
            raise PeleError(f"{key}: {error}") from error

    def name(self, name: str, key: str) -> str:
        """Any team's standard name."""
        return reference.eras()[self._era(name, key)].team

    def index(self, name: str, key: str) -> int:
        """An entrant's position. `key` says where the name stood, for the error."""
        era = self._era(name, key)
        if era not in self.eras:
            raise PeleError(f"{key}: {name} is not in this tournament.")
        return self.eras.index(era)

    def _round_robin(self) -> list[Match]:
        """Every group's matches by the circle method, a matchday at a time."""
        matchdays: dict[tuple[int, int], list[Match]] = {}
        for teams in self.definition.groups.values():
            circle = [*teams, *[""] * (len(teams) % 2)]
            for day in range(len(circle) - 1):
                pairs = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
                for pair in filter(all, pairs):
                    for leg in range(1 + self.definition.home_and_away):
                        home, away = pair[:: -1 if (day + leg) % 2 else 1]
                        matchdays.setdefault((leg, day), []).append(Match(home=home, away=away))
                circle.insert(1, circle.pop())
        return [match for _, matches in sorted(matchdays.items()) for match in matches]

    def _group_game(self, match: Match) -> Game:
        home, away = (self.index(side, "fixtures") for side in (match.home, match.away))
        groups = [self.group_of[team] for team in (home, away) if team < len(self.group_of)]
        if home == away or len(groups) < 2 or groups[0] != groups[1]:
            raise PeleError(
                f"fixtures: {match.home} and {match.away} are not two teams of one group."
            )
        return Game(0, match, groups[0], home, away)

    def _check_complete(self, games: list[Game]) -> None:
        pairs = [(game.home, game.away) for game in games]
        both_ways = self.definition.home_and_away
        for home, group in enumerate(self.group_of):
            for away in (
                t for t, other in enumerate(self.group_of) if other == group and t != home
            ):
                count = pairs.count((home, away)) + (0 if both_ways else pairs.count((away, home)))
                if count != 1:
                    raise PeleError(
                        f"fixtures: {self.teams[home]} v {self.teams[away]} is listed {count} "
                        "times, not once. Set home_and_away = true if the groups play twice."
                    )

    def places_through(self, group: str) -> int:
        """How many go through from a group by place alone. In a bare league, that is the winner."""
        slots = [slot(side) for _, m in self.definition.knockouts for side in (m.home, m.away)]
        return max((s.number for s in slots if s.kind == "place" and s.name == group), default=1)
