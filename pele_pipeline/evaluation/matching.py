"""Finds a match in a list although its sides are swapped or its date is a day out."""

from collections.abc import Iterable
from datetime import date, timedelta

Key = tuple[date, str, str]


class MatchIndex:
    """Some matches, by date and teams."""

    def __init__(self, matches: Iterable[Key]) -> None:
        self._rows: dict[Key, int] = {}
        for row, key in enumerate(matches):
            self._rows.setdefault(key, row)

    def find(self, day: date, home: str, away: str) -> tuple[int, bool] | None:
        """The match's row, and whether the list has its sides the other way round."""
        for slack in (0, -1, 1):
            for swapped, sides in ((False, (home, away)), (True, (away, home))):
                if (row := self._rows.get((day + timedelta(slack), *sides))) is not None:
                    return row, swapped
        return None
