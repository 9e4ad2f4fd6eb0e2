"""Applies the user's corrections to the source's results."""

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


def apply(
    results: pd.DataFrame, corrections: pd.DataFrame, names: TeamNames
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The corrected results, and the corrections with what became of each."""
    results = results.assign(corrected=False, dropped=False)
    known = {*results.home_team.unique(), *results.away_team.unique()}
    concerned = results.date.isin(corrections.date) | results.date.isin(corrections.new_date)
    on_day = results[concerned].groupby("date").groups
    statuses, added = [], []
    for record in corrections.to_dict("records"):
        fix = {str(key): value for key, value in record.items() if pd.notna(value)}
        try:
            _standardise(fix, known, names)
            days = [fix["date"], fix.get("new_date")]
            here, moved = (_find(results.loc[on_day.get(day, [])], fix) for day in days)
            if fix["action"] == "add" and here.empty:
                added.append(_new_match(fix))
                statuses.append(APPLIED)
            else:
                statuses.append(_amend(results, here if len(here) else moved, fix))
        except PeleError as error:
            raise PeleError(f"corrections, line {fix['line']}: {error}") from error
    if added:
        new = pd.DataFrame(added).reindex(columns=results.columns).astype(results.dtypes.to_dict())
        results = pd.concat([results, new], ignore_index=True)
    return results[~results.dropped].drop(columns="dropped"), corrections.assign(status=statuses)


def _standardise(fix: dict[str, Any], known: set[str], names: TeamNames) -> None:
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


def _find(day: pd.DataFrame, fix: dict[str, Any]) -> pd.DataFrame:
    """The day's matches between the two teams, either way round, narrowed down to one if it can."""
    sides = [fix["home_team"], fix["away_team"]]
    found = day[day.home_team.isin(sides) & day.away_team.isin(sides) & ~day.dropped]
    for column in ("home_team", "city", "tournament", "home_score", "away_score"):
        agrees = found[(found[column] == fix[column]).fillna(False)] if column in fix else found
        found = agrees if len(agrees) else found
    if len(found.drop_duplicates(["home_team", *_FIELDS])) > 1:
        raise PeleError("the teams met twice that day. Give the city or tournament to say which.")
    return found


def _amend(results: pd.DataFrame, found: pd.DataFrame, fix: dict[str, Any]) -> str:
    if found.empty:
        return NEEDLESS if fix["action"] == "drop" else UNMATCHED
    if fix["action"] == "drop":
        results.loc[found.index, "dropped"] = True
        return APPLIED
    match = found.iloc[0]
    swap = _OTHER_SIDE if match.home_team != fix["home_team"] else {}
    wanted = {swap.get(column, column): fix[column] for column in _FIELDS if column in fix}
    wanted["date"] = fix.get("new_date", fix["date"])
    changes = {c: value for c, value in wanted.items() if pd.isna(match[c]) or match[c] != value}
    if pd.isna(match.home_score) and len(changes.keys() & _OTHER_SIDE) == 1:
        raise PeleError("the match has no score yet, so give both home_score and away_score.")
    for column, value in changes.items():
        results.loc[found.index, [column, "corrected"]] = value, True
    return APPLIED if changes else NEEDLESS


def _new_match(fix: dict[str, Any]) -> dict[str, Any]:
    if missing := [name for name in ("home_score", "away_score", "tournament") if name not in fix]:
        raise PeleError(f"a match to add needs {' and '.join(missing)}.")
    at_home = fix.get("country", fix["home_team"]) == fix["home_team"]
    extras = {"line": 0, "home_late": 0, "away_late": 0, "corrected": True, "dropped": False}
    return {"neutral": not at_home} | fix | extras
