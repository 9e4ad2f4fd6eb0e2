"""What differs between two builds."""

import pandas as pd

KINDS = ("added", "altered", "removed")
LARGEST_MOVES = 20
_NOTICEABLE_POINTS = 0.05
_KEY = ["date", "home_team", "away_team"]
_FACTS = ["home_score", "away_score", "shootout", "tournament", "city", "country", "neutral"]


def matches(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """Matches added, altered and removed. Two meetings on one day are told apart by number."""

    def numbered(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
        return rows.assign(repeat=rows.groupby(by, dropna=False).cumcount())

    columns = _KEY + _FACTS
    types = {"date": "datetime64[s]", "neutral": "boolean", "city": str, "country": str}
    old, new = (numbered(rows[columns].astype(types), columns) for rows in (before, after))
    both = old.merge(new, how="outer", indicator="side")
    gone, come = (
        numbered(_described(both[both.side == side]), _KEY) for side in ("left_only", "right_only")
    )
    rows = gone.rename(columns={"facts": "before"}).merge(
        come.rename(columns={"facts": "after"}), how="outer", indicator="side"
    )
    return rows.assign(
        kind=rows.side.map(
            dict(zip(("right_only", "both", "left_only"), KINDS, strict=True))
        ).astype(str),
        subject=rows.home_team + " v " + rows.away_team,
    )


def _described(rows: pd.DataFrame) -> pd.DataFrame:
    facts = [
        f"{home}-{away}{('', ' (won on penalties)', ' (lost on penalties)')[shootout]}, "
        f"{tournament}, "
        f"{city}, {country}{', neutral' if neutral is True else ''}"
        for home, away, shootout, tournament, city, country, neutral in rows[_FACTS]
        .astype(object)
        .to_numpy()
    ]
    return rows[_KEY].assign(facts=pd.array(facts, str))


def rating_moves(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """The largest moves in pele's ratings."""
    old, new = (rows[rows.model == "pele"].set_index("team").rating for rows in (before, after))
    moves = (new - old).dropna()
    teams = moves[moves.abs() > _NOTICEABLE_POINTS].abs().nlargest(LARGEST_MOVES).index
    return pd.DataFrame(
        {
            "kind": "rating",
            "subject": teams,
            "before": [f"{rating:.1f}" for rating in old[teams]],
            "after": [f"{rating:.1f}" for rating in new[teams]],
            "points": moves[teams].to_numpy(),
        }
    )
