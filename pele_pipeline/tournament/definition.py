"""A tournament's definition file, and its checks."""

import datetime
import itertools
import re
import tomllib
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from pele_pipeline.errors import PeleError
from pele_pipeline.names import spelling_key
from pele_pipeline.userfiles.reader import read_text

MAX_GROUP, MAX_VENUES, MAX_KNOCKOUT_MATCHES = 12, 100, 255
_LONGEST = datetime.timedelta(730)  # how long a tournament with no known end is followed

Criterion = Literal[
    "points", "head_to_head_points", "head_to_head_goal_difference", "head_to_head_goals",
    "head_to_head_away_goals", "reapply_head_to_head", "goal_difference", "goals", "away_goals",
    "wins", "shootout", "conduct", "ranking", "lots",
]  # fmt: skip
CRITERIA: tuple[str, ...] = get_args(Criterion)
GroupName = Annotated[str, Field(pattern="^[A-Z]$")]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Venue(_Strict):
    """A ground. Without coordinates, its city is looked up."""

    city: str
    country: str
    latitude: float | None = Field(None, ge=-90, le=90)
    longitude: float | None = Field(None, ge=-180, le=180)
    altitude_m: float | None = Field(None, ge=-500, le=5000)


class Match(_Strict):
    """A group match between two teams, or a knockout match between two slots."""

    home: str
    away: str
    number: int | None = Field(default=None, ge=1)
    date: datetime.date | None = None
    venue: str | None = None


class Round(_Strict):
    """A knockout round. A consolation, such as a match for third place, is not a stage."""

    name: str
    matches: list[Match] = Field(min_length=1)
    consolation: bool = False
    extra_time: bool | None = None


class BestThirds(_Strict):
    """Which best third-placed team meets whom, for each set of groups that they come from."""

    opponents: list[str] = Field(min_length=1, max_length=12)
    table: list[str]
    order: list[Criterion] = ["points", "goal_difference", "goals", "conduct", "lots"]
    safe_points: int = Field(4, ge=1, le=60)


class Conduct(_Strict):
    """Points lost for each player's worst offence in a match."""

    yellow: int = 1
    second_yellow: int = 3
    red: int = 4
    yellow_and_red: int = 5


class Adjustments(_Strict):
    """The method's tournament adjustments. Each can be turned off."""

    hot_ratings: bool = True
    hot_tilt: bool = True
    stage_multipliers: bool = True
    incentives: bool = True
    altitude: bool = True
    travel: bool = True
    squads: bool = True
    absences: bool = True


class Slot(NamedTuple):
    """Where a knockout side comes from."""

    kind: Literal["team", "place", "third", "winner", "loser"]
    name: str = ""  # the team, the group, or the groups that the third may come from
    number: int = 0  # the place in the group, or the match


def slot(text: str) -> Slot:
    """Read 1A (a group's winner), 3ABC (a best third), W49, L61, or a team's name."""
    if found := re.fullmatch(r"([WL])(\d+)", text):
        return Slot("winner" if found[1] == "W" else "loser", number=int(found[2]))
    if found := re.fullmatch(r"(\d+)([A-Z]+)", text):
        return Slot("place" if len(found[2]) == 1 else "third", found[2], int(found[1]))
    return Slot("team", text)


class Definition(_Strict):
    """A tournament."""

    title: str
    competition: str | None = None  # as the results source names it
    start: datetime.date | None = None
    end: datetime.date | None = None
    notes: list[str] = []
    hosts: list[str] = []
    venues: dict[str, Venue] = Field({}, max_length=MAX_VENUES)
    groups: dict[GroupName, Annotated[list[str], Field(min_length=2, max_length=MAX_GROUP)]] = {}
    home_and_away: bool = False
    fixtures: list[Match] = []
    tiebreak: list[Criterion] = ["points", "goal_difference", "goals", "lots"]
    ranking: list[str] = []
    conduct: Conduct = Conduct()
    best_thirds: BestThirds | None = None
    rounds: list[Round] = []
    extra_time: bool = True
    adjustments: Adjustments = Adjustments()

    @property
    def knockouts(self) -> list[tuple[Round, Match]]:
        """Every knockout match, in order."""
        return [(stage, match) for stage in self.rounds for match in stage.matches]

    @property
    def teams(self) -> list[str]:
        """The entrants: the groups' teams, then any that go straight to the knockouts."""
        slots = [slot(side) for _, match in self.knockouts for side in (match.home, match.away)]
        return [
            *itertools.chain(*self.groups.values()),
            *(s.name for s in slots if s.kind == "team"),
        ]

    def window(self) -> tuple[datetime.date, datetime.date] | None:
        """The days on which its real matches may fall, with one to spare either side."""
        matches = self.fixtures + [match for _, match in self.knockouts]
        dates = [match.date for match in matches if match.date]
        start = self.start or min(dates, default=None)
        if start is None:
            return None
        end = self.end or (max(dates) if dates and matches[-1].date else start + _LONGEST)
        return start - datetime.timedelta(1), end + datetime.timedelta(1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        thirds_order = self.best_thirds.order if self.best_thirds else []
        if not self.groups and not self.rounds:
            raise ValueError("groups, rounds: give one of them, or both")
        if self.groups and self.tiebreak[:1] != ["points"]:
            raise ValueError('tiebreak: it must begin with "points"')
        for key, order in (("tiebreak", self.tiebreak), ("best_thirds.order", thirds_order)):
            for before, criterion in itertools.pairwise(["", *order]):
                if criterion == "reapply_head_to_head" and not before.startswith("head_to_head"):
                    raise ValueError(f"{key}: reapply_head_to_head must follow a head_to_head step")
        if any("head_to_head" in criterion for criterion in thirds_order):
            raise ValueError("best_thirds.order: teams of different groups have no head-to-head")
        if "ranking" in self.tiebreak + thirds_order and not self.ranking:
            raise ValueError("ranking: list the teams, best first, to use it as a tiebreak")
        for match in self.fixtures + [match for _, match in self.knockouts]:
            if match.venue is not None and match.venue not in self.venues:
                raise ValueError(
                    f"venues: there is no {match.venue!r}, for {match.home} v {match.away}"
                )
        _no_repeats("rounds: the name", [stage.name for stage in self.rounds] + ["champion"])
        self._check_bracket()
        self._check_thirds()
        return self

    def _check_bracket(self) -> None:
        if len(self.knockouts) > MAX_KNOCKOUT_MATCHES:
            raise ValueError(f"rounds: the limit is {MAX_KNOCKOUT_MATCHES} matches")
        numbers = [match.number for match in self.fixtures + [match for _, match in self.knockouts]]
        _no_repeats("fixtures, rounds: match number", [number for number in numbers if number])
        earlier: set[int | None] = set()
        sides: list[str] = []
        for stage in self.rounds:
            for side in (side for match in stage.matches for side in (match.home, match.away)):
                source, where = slot(side), f"rounds, {stage.name}: {side}"
                if source.kind in {"winner", "loser"} and source.number not in earlier:
                    raise ValueError(f"{where} names no match of an earlier round")
                if source.kind == "place" and not 0 < source.number <= len(
                    self.groups.get(source.name, [])
                ):
                    raise ValueError(f"{where} is not a place in a group")
                if source.kind == "third" and (source.number != 3 or not self.best_thirds):
                    raise ValueError(f"{where} needs a [best_thirds] table, and must begin with 3")
                sides += [side] * (source.kind != "third")
            earlier |= {match.number for match in stage.matches}
        _no_repeats("rounds: the slot", sides)
        main = [stage for stage in self.rounds if not stage.consolation]
        if self.rounds and (not main or len(main[-1].matches) != 1):
            raise ValueError("rounds: the last round must be one match, the final")
        for match in (match for stage in main[:-1] for match in stage.matches):
            if f"W{match.number}" not in sides:
                raise ValueError(f"rounds: the winner of {match.home} v {match.away} goes nowhere")

    def third_slots(self) -> dict[str, str]:
        """The groups that a best third may come from, by the slot that it meets."""
        pairs = [pair for _, m in self.knockouts for pair in ((m.home, m.away), (m.away, m.home))]
        return {other: slot(side).name for side, other in pairs if slot(side).kind == "third"}

    def _check_thirds(self) -> None:
        if not (thirds := self.best_thirds):
            return
        allowed = self.third_slots()
        if sorted(allowed) != sorted(thirds.opponents):
            raise ValueError(
                f"best_thirds.opponents: the rounds have thirds meeting {sorted(allowed)}"
            )
        if len(self.groups) > 16 or min(map(len, self.groups.values()), default=0) < 3:
            raise ValueError("best_thirds: it needs at most 16 groups, each of three teams or more")
        if any(slot(s)[::2] == ("place", 3) for _, m in self.knockouts for s in (m.home, m.away)):
            raise ValueError("best_thirds: a third cannot also go through by its place alone")
        for row in thirds.table:
            if not (len(row) == len(set(row) & self.groups.keys()) == len(thirds.opponents)):
                raise ValueError(
                    f"best_thirds.table: {row!r} needs one different group per opponent"
                )
            for group, opponent in zip(row, thirds.opponents, strict=True):
                if group not in allowed[opponent]:
                    raise ValueError(
                        f"best_thirds.table: {row!r} sends 3{group} to meet {opponent}"
                    )
        covered = ["".join(sorted(row)) for row in thirds.table]
        _no_repeats("best_thirds.table: the set of groups", covered)
        needed = map("".join, itertools.combinations(sorted(self.groups), len(thirds.opponents)))
        if missing := sorted(set(needed) - set(covered)):
            raise ValueError(f"best_thirds.table: there is no row for groups {missing[0]}")


def _no_repeats(what: str, items: list) -> None:
    counts = Counter(spelling_key(str(item)) for item in items)
    for item in items:
        if counts[spelling_key(str(item))] > 1:
            raise ValueError(f"{what} {item} is used twice")


def load(path: Path) -> Definition:
    """Read and check a definition."""
    try:
        return Definition.model_validate(tomllib.loads(read_text(path)))
    except tomllib.TOMLDecodeError as error:
        raise PeleError(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        faults = [
            ": ".join(
                filter(None, [".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, ")])
            )
            for e in error.errors()[:3]
        ]
        raise PeleError(f"{path}: {'; '.join(faults)}.") from error
