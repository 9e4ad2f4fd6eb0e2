"""Decides whether a new copy of a source may replace the last good one."""

from collections import Counter
from typing import Any

import pandas as pd

from pele_pipeline.names import TeamNames
from pele_pipeline.sources.source import BadFile, Parsed, Source

MOST_LOST = 0.02  # upstream's largest real deletion was 0.7% of its rows
MOST_REJECTED = 0.02
_ALWAYS_ALLOWED = 20  # rows lost or rejected, however small the file
_SHORTEST_HISTORY = 5


def summarise(source: Source, parsed: Parsed) -> dict[str, Any]:
    """The figures that the next copy is held against."""
    rows = parsed.rows
    if rows.empty:
        raise BadFile("it has no usable rows")
    latest = source.latest(rows) if source.latest else None
    summary = {"rows": len(rows), "latest": None if pd.isna(latest) else str(latest)[:10]}
    if "home_score" in rows:
        summary["teams"] = pd.concat([rows.home_team, rows.away_team]).value_counts().to_dict()
    return summary


def objection(new: dict[str, Any], old: dict[str, Any], rejected: int, names: TeamNames) -> str:
    """Why a new copy looks broken, or nothing."""
    if rejected > max(_ALWAYS_ALLOWED, MOST_REJECTED * (new["rows"] + rejected)):
        return f"{rejected:,} of its {new['rows'] + rejected:,} rows are unreadable"
    if not old:
        return ""
    if old["rows"] - new["rows"] > max(_ALWAYS_ALLOWED, MOST_LOST * old["rows"]):
        return f"it has {new['rows']:,} rows, down from {old['rows']:,}"
    if old["latest"] and (new["latest"] or "") < old["latest"]:
        return f"its latest record moved back from {old['latest']} to {new['latest']}"
    before, after = _by_member(old, names), _by_member(new, names)
    for team, count in before.items():
        if count >= _SHORTEST_HISTORY and after[team] < count / 2:
            newcomers = ", ".join(sorted(new["teams"].keys() - old["teams"].keys())[:5])
            return (
                f"{team} has {after[team]} matches, down from {count}; if it was renamed "
                f"(new names: {newcomers or 'none'}), add the new name to inputs/aliases.csv"
            )
    return ""


def _by_member(summary: dict[str, Any], names: TeamNames) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, count in summary.get("teams", {}).items():
        if member := names.standard(name):
            counts[member] += count
    return counts
