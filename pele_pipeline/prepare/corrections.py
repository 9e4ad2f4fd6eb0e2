"""Applies the user's corrections to the source's results."""

from collections import defaultdict
from typing import Any

import pandas as pd

from pele_pipeline.errors import PeleError
from pele_pipeline.names import TeamNames, unknown

APPLIED, NEEDLESS, UNMATCHED = "applied", "needless", "unmatched"
_FIELDS = (
    "home_score",
    "away_score",
    "shootout_winner",
    "tournament",
    "city",
    "country",
    "neutral",
)
_OTHER_SIDE = {"home_score": "away_score", "away_score": "home_score"}

Row = dict[str, Any]  # a match or a correction, without its blanks


def _rows(frame: pd.DataFrame) -> list[Row]:
    records = frame.to_dict("records")
    return [{str(k): value for k, value in row.items() if pd.notna(value)} for row in records]


def apply(
    results: pd.DataFrame, corrections: pd.DataFrame, names: TeamNames
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The corrected results, and the corrections with what became of each."""
    results = results.assign(corrected=False)
    known = {*results.home_team.unique(), *results.away_team.unique()}
    concerned = results.date.isin(corrections.date) | results.date.isin(corrections.new_date)
    on_day: dict[object, list[Row]] = defaultdict(list)
    for match in _rows(results[concerned]):
        on_day[match["date"]].append(match)

    statuses = []
    for fix in _rows(corrections):
        try:
            _standardise(fix, known, names)
            here, moved = (_find(on_day[day], fix) for day in (fix["date"], fix.get("new_date")))
            if fix["action"] == "add" and not here:
                on_day[fix["date"]].append(_new_match(fix))
                statuses.append(APPLIED)
            else:
                statuses.append(_amend(here or moved, fix))
        except PeleError as error:
            raise PeleError(f"corrections, line {fix['line']}: {error}") from error
    kept = [match for day in on_day.values() for match in day if "dropped" not in match]
    mended = pd.DataFrame(kept, columns=results.columns).astype(results.dtypes.to_dict())
    corrected = pd.concat([results[~concerned], mended], ignore_index=True)
    return corrected, corrections.assign(status=statuses)


def _standardise(fix: Row, known: set[str], names: TeamNames) -> None:
    for column in ("home_team", "away_team", "shootout_winner"):
        if column in fix:
            if not names.standard(fix[column]) and fix[column] not in known:
                raise unknown("team", fix[column], filter(pd.notna, known))
            fix[column] = names.standard(fix[column]) or fix[column]
    sides = {fix["home_team"], fix["away_team"]}
    if len(sides) < 2 or fix.get("shootout_winner", fix["home_team"]) not in sides:
        raise PeleError(
            "it needs two different teams, and any shootout_winner must be one of them."
        )


def _find(day: list[Row], fix: Row) -> list[Row]:
    """The day's matches between the two teams, either way round, narrowed down to one if it can."""
    sides = {fix["home_team"], fix["away_team"]}
    found = [
        m for m in day if {m.get("home_team"), m.get("away_team")} == sides and "dropped" not in m
    ]
    for column in ("home_team", "city", "tournament", "home_score", "away_score"):
        found = [m for m in found if column in fix and m.get(column) == fix[column]] or found
    if len({tuple(map(match.get, ("home_team", *_FIELDS))) for match in found}) > 1:
        raise PeleError("the teams met twice that day. Give the city or tournament to say which.")
    return found


def _amend(found: list[Row], fix: Row) -> str:
    if not found:
        return NEEDLESS if fix["action"] == "drop" else UNMATCHED
    changes = {"dropped": True} if fix["action"] == "drop" else _changes(found[0], fix)
    if not changes:
        return NEEDLESS
    for match in found:
        match.update(changes, corrected=True)
    return APPLIED


def _changes(match: Row, fix: Row) -> Row:
    swap = _OTHER_SIDE if match["home_team"] != fix["home_team"] else {}
    wanted = {swap.get(column, column): fix[column] for column in _FIELDS if column in fix}
    wanted["date"] = fix.get("new_date", fix["date"])
    changes = {column: value for column, value in wanted.items() if match.get(column) != value}
    if "home_score" not in match and len(changes.keys() & _OTHER_SIDE) == 1:
        raise PeleError("the match has no score yet, so give both home_score and away_score.")
    return changes


def _new_match(fix: Row) -> Row:
    if missing := [name for name in ("home_score", "away_score", "tournament") if name not in fix]:
        raise PeleError(f"a match to add needs {' and '.join(missing)}.")
    at_home = fix.get("country", fix["home_team"]) == fix["home_team"]
    extras = {"line": 0, "home_late": 0, "away_late": 0, "corrected": True}
    return {"neutral": not at_home} | fix | extras
