"""Who a name means. A team's identity is its name plus a date."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date

from pele_pipeline import reference
from pele_pipeline.errors import PeleError

_NOISE = re.compile(r"[\W_]+")


def spelling_key(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return _NOISE.sub("", unicodedata.normalize("NFKD", name).casefold().replace("&", "and"))


def nearest(name: str, choices: Iterable[str], cutoff: float = 0.6) -> list[str]:
    """The choices spelled most like `name`, best first."""
    by_key = {spelling_key(choice): choice for choice in choices}
    return [by_key[key] for key in difflib.get_close_matches(spelling_key(name), by_key, 3, cutoff)]


def unknown(kind: str, name: str, choices: Iterable[str]) -> PeleError:
    """The error for a name that means nothing, with suggestions."""
    guesses = nearest(name, choices, cutoff=0.4)
    hint = f"Did you mean {' or '.join(guesses)}?" if guesses else "Check its spelling."
    return PeleError(f"Unknown {kind} {name!r}. {hint}")


class TeamNames:
    """Resolves names, aliases and FIFA codes to eras."""

    def __init__(self, user_aliases: Mapping[str, str] | None = None) -> None:
        self._eras: dict[str, list[int]] = defaultdict(list)
        for index, era in enumerate(reference.eras()):
            for name in (era.team, *era.filed_as):
                self._eras[name].append(index)
        spellings = {team.fifa_code: name for name, team in reference.teams().items()}
        spellings |= {row["alias"]: row["team"] for row in reference.rows("aliases")}
        spellings |= {name: name for name in self._eras}
        self._standard = {spelling_key(key): name for key, name in spellings.items() if key}
        for alias, team in (user_aliases or {}).items():
            self._standard[spelling_key(alias)] = self.require(team)

    def standard(self, name: str) -> str | None:
        """The standard spelling of a name, or None if it was never a member's."""
        return self._standard.get(spelling_key(name))

    def require(self, name: str) -> str:
        """The standard spelling, or an error that suggests the nearest names."""
        standard = self.standard(name)
        if standard is None:
            raise unknown("team", name, reference.teams())
        return standard

    def eras(self, name: str) -> list[int]:
        """The eras that a name has meant."""
        return self._eras.get(self.standard(name) or "", [])

    def current(self, name: str) -> str:
        """The team that a name means today, or last meant."""
        spells = [reference.eras()[index] for index in self.eras(self.require(name))]
        return max(spells, key=lambda era: era.start).team

    def era_on(self, name: str, day: date) -> int:
        """The era that a name means on a day: Russia in 1970 is the Soviet Union."""
        standard = self.require(name)
        spells = {index: reference.eras()[index] for index in self.eras(standard)}
        for index, era in spells.items():
            if era.start <= day <= (era.end or date.max):
                return index
        known = ", ".join(
            f"{era.start} to {era.end or 'today'}"
            for era in spells.values()
            if era.team == standard
        )
        raise PeleError(f"{standard} has no rating on {day}. Choose a date in its time: {known}.")
