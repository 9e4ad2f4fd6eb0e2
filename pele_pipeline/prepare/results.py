"""One clean list of the source's matches: standard names, shootouts and 90-minute scores."""

import numpy as np
import pandas as pd

from pele_pipeline import reference
from pele_pipeline.names import TeamNames, nearest
from pele_pipeline.prepare.continuity import standard_names

_KEY = ["date", "home_team", "away_team"]
# Sorting by everything that a row says makes the source's own order irrelevant.
_ORDER = [*_KEY, "tournament", "city", "home_score", "away_score", "country", "neutral"]
_MEMBERS_ONLY = ("FIFA World Cup", "FIFA World Cup qualification")
_LAST_STOPPAGE = 100  # minute
_TYPO_LIKENESS, _TYPO_MATCHES = 0.85, 3


def join(
    results: pd.DataFrame, shootouts: pd.DataFrame, goals: pd.DataFrame, names: TeamNames
) -> pd.DataFrame:
    """Results under standard names, with the shootout winner and the goals after minute 90."""

    def standard(frame: pd.DataFrame, *others: str) -> pd.DataFrame:
        columns = ("home_team", "away_team", *others)
        return frame.assign(**{name: standard_names(frame[name], names) for name in columns})

    results = standard(results, "country")
    shootouts = standard(shootouts, "winner")
    swapped = shootouts.rename(columns={"home_team": "away_team", "away_team": "home_team"})
    winners = pd.concat([part.sort_values("winner") for part in (shootouts, swapped)])
    winners = winners.drop_duplicates(_KEY).set_index(_KEY).winner.rename("shootout_winner")

    late = standard(goals[goals.minute > 90], "team")
    late = late.assign(home_late=late.team == late.home_team, away_late=late.team == late.away_team)
    late = late.groupby(_KEY).agg({"home_late": "sum", "away_late": "sum", "minute": "max"})
    joined = results.join(winners, on=_KEY).join(late, on=_KEY)
    return joined.fillna({"home_late": 0, "away_late": 0}).astype(
        {"home_score": "Int64", "away_score": "Int64", "neutral": "boolean", "shootout_winner": str}
    )


def misspelt(results: pd.DataFrame, names: TeamNames) -> pd.Series:
    """Why each row that names a non-member looks like a typing slip, for the rows that do."""
    counts = pd.concat([results.home_team, results.away_team]).value_counts()
    members_only = results[results.tournament.isin(_MEMBERS_ONLY) & results.home_score.notna()]
    must_be_members = {*members_only.home_team.unique(), *members_only.away_team.unique()}
    suspects = {}
    for name, count in zip(counts.index, counts, strict=True):
        if names.standard(name) is None and (count <= _TYPO_MATCHES or name in must_be_members):
            guesses = nearest(name, reference.teams(), cutoff=_TYPO_LIKENESS)
            if guesses or name in must_be_members:
                guess = (guesses or nearest(name, reference.teams(), cutoff=0))[0]
                suspects[name] = f"unknown team {name!r}; the nearest member is {guess}"
    reasons = results.home_team.map(suspects).astype(object)
    reasons = reasons.where(reasons.notna(), results.away_team.map(suspects))
    return reasons.where(reasons.notna(), _plays_itself(results)).dropna()


def _plays_itself(results: pd.DataFrame) -> pd.Series:
    same = results.home_team == results.away_team
    return pd.Series("both names mean the same team", results.index).where(same)


def at_ninety_minutes(results: pd.DataFrame) -> pd.DataFrame:
    """Add `extra_time` and the 90-minute score. The source's scores include extra time.

    A late goal alone may be stoppage time, so it shows extra time only if the sides were level or
    it came very late, as in a second leg that was level on aggregate.
    """
    home, away = results.home_score - results.home_late, results.away_score - results.away_late
    scored_late = results.minute.notna() & ((home == away) | (results.minute > _LAST_STOPPAGE))
    extra_time = (results.shootout_winner.notna() | scored_late).fillna(False)
    earlier = (extra_time & (np.minimum(home, away) >= 0)).fillna(False)
    return results.assign(
        extra_time=extra_time,
        home_score_90=results.home_score.mask(earlier, home),
        away_score_90=results.away_score.mask(earlier, away),
    ).sort_values(_ORDER, ignore_index=True)
