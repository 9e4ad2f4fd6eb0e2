"""Steps from the source's rows to rated matches and upcoming fixtures."""

from typing import Any

import numpy as np
import pandas as pd

from pele_pipeline import reference
from pele_pipeline.errors import PeleError
from pele_pipeline.forecast.fixtures import Fixture, FixtureResolver, records
from pele_pipeline.prepare import competitions, corrections, matches, results
from pele_pipeline.prepare import gazetteer as gazetteer_building
from pele_pipeline.prepare.venues import Venues
from pele_pipeline.sources.martj42 import RESULT_COLUMNS
from pele_pipeline.steps.step import Check, Made, listing, step
from pele_pipeline.steps.task import Task

GROUP = "d_matches"
LONGEST_BREAK = pd.Timedelta(days=150)
_FIXTURE = ["date", "home_team", "away_team"]


def _rejected(source: str, rows: pd.DataFrame, columns: list[str], reason: Any) -> pd.DataFrame:
    text = [",".join(map(str, row)) for row in rows[columns].astype(str).fillna("NA").to_numpy()]
    return pd.DataFrame({"source": source, "line": rows.line, "text": text, "reason": reason})


@step(GROUP, reads=("places",))
def gazetteer(task: Task) -> Made:
    """The position and altitude of every city, under each of its spellings."""
    return Made({"gazetteer": gazetteer_building.build(task.frame("places"))})


@step(
    GROUP,
    reads=("results", "shootouts", "goals", "corrections", "aliases", "team_eras", "run_day"),
    makes=("source_matches", "source_fixtures", "correction_status", "rejected_rows"),
    checks={
        "corrections_match": Check("Every correction finds its match.", urgent=True),
        "corrections_are_needed": Check("No correction has been made needless upstream."),
        "rows_are_sound": Check("No row misspells a member or repeats a match."),
        "results_are_recent": Check("The newest result is under 150 days old.", urgent=True),
    },
)
def corrected_results(task: Task) -> Made:
    """The source's results with your corrections, under standard names, with 90-minute scores."""
    rows = results.join(
        task.frame("results"), task.frame("shootouts"), task.frame("goals"), task.names
    )
    rows, status = corrections.apply(rows, task.frame("corrections"), task.names)
    rows = rows.dropna(subset=["home_team", "away_team"])
    slips = results.misspelt(rows, task.names)
    rejected = [_rejected("results", rows.loc[slips.index], RESULT_COLUMNS, slips)]
    rows = matches.with_eras(results.at_ninety_minutes(rows.drop(slips.index)), task.names)

    today = pd.Timestamp(task.as_of)
    played = rows[rows.home_score.notna() & (rows.date <= today)]
    repeats = played[played.eligible][matches.entered_twice(played[played.eligible])]
    rejected.append(
        _rejected("results", repeats, RESULT_COLUMNS, "the same match is entered twice")
    )
    played = played.drop(repeats.index).assign(
        match_id=lambda kept: range(len(kept)),
        shootout=lambda r: (
            (r.shootout_winner == r.home_team) * 1 - (r.shootout_winner == r.away_team)
        ),
    )
    if not played.eligible.any():
        raise PeleError(f"No rated match was played by {task.as_of}. Give a later --as-of day.")
    set_aside = pd.concat(rejected)
    return Made(
        {
            "source_matches": played,
            "source_fixtures": rows[rows.home_score.isna() & (rows.date >= today) & rows.eligible],
            "correction_status": status,
            "rejected_rows": set_aside,
        },
        {
            "corrections_match": listing(
                "No match fits the corrections on lines",
                status.line[status.status == corrections.UNMATCHED],
            ),
            "corrections_are_needed": listing(
                "Upstream now agrees with the corrections on lines",
                status.line[status.status == corrections.NEEDLESS],
            ),
            "rows_are_sound": listing("See rejected_rows for lines", set_aside.line),
            "results_are_recent": f"The newest result is from {played.date.max().date()}"
            * (today - played.date.max() > LONGEST_BREAK),
        },
    )


@step(
    GROUP,
    reads=("source_matches", "gazetteer", "aliases"),
    checks={
        "competitions_have_tiers": Check(
            "Every competition has a tier; a new one counts as minor."
        ),
        "venues_are_known": Check("Every match has a venue; otherwise nobody is home or travels."),
    },
)
def eligible_matches(task: Task) -> Made:
    """Matches between members, with importance, home side, travel and altitude."""
    rows = task.frame("source_matches").query("eligible")
    with task.tables() as tables:
        rated = matches.with_context(rows, Venues(tables, rows.city.dropna().unique(), task.names))
    new = [name for name in rated.tournament.unique() if not competitions.known(name)]
    unplaced = rows[rows.neutral.isna() | (rows.city.isna() & rows.country.isna())]
    return Made(
        {"eligible_matches": rated},
        {
            "competitions_have_tiers": listing("Counted as minor", new),
            "venues_are_known": listing(
                f"{len(unplaced)} with no venue, on", unplaced.date.dt.date
            ),
        },
        {"matches_without_travel": int((~rated.venue_known).sum())},
    )


@step(
    GROUP,
    reads=("source_fixtures", "user_fixtures", "source_matches", "gazetteer", "aliases", "run_day"),
    makes=("fixtures", "rejected_rows"),
    checks={"user_fixtures_are_sound": Check("Each of your fixtures could be read.", urgent=True)},
)
def fixtures(task: Task) -> Made:
    """Matches still to come: the source's unscored rows, and your own, which take precedence."""
    listed, own = task.frame("source_fixtures"), task.frame("user_fixtures")
    own = own[own.date >= pd.Timestamp(task.as_of)]
    begun = np.array([era.start < task.as_of for era in reference.eras()])
    with task.tables() as tables:
        listed = listed[begun[listed.home_era] & begun[listed.away_era]]
        listed = matches.with_context(listed, Venues(tables, listed.city.dropna(), task.names))
        settled, reasons = _settle(
            own, FixtureResolver(tables, task.names, task.as_of, own.city.dropna().tolist())
        )

    rows = pd.concat([settled, listed], ignore_index=True) if len(settled) else listed
    today = task.frame("source_matches").query("date == @task.as_of.isoformat()")
    both = pd.concat([today[["date", "home_era", "away_era"]], rows], ignore_index=True)
    pair = np.sort(both[["home_era", "away_era"]].to_numpy(), axis=1)
    repeated = both.assign(low=pair[:, 0], high=pair[:, 1]).duplicated(["date", "low", "high"])
    return Made(
        {
            "fixtures": rows[~repeated.to_numpy()[len(today) :]].sort_values(_FIXTURE),
            "rejected_rows": _rejected(
                "fixtures", own.loc[list(reasons)], _FIXTURE, list(reasons.values())
            ),
        },
        {
            "user_fixtures_are_sound": listing(
                "See rejected_rows for lines", own.line[list(reasons)]
            )
        },
    )


def _settle(own: pd.DataFrame, resolver: FixtureResolver) -> tuple[pd.DataFrame, dict[Any, str]]:
    """The user's fixtures in the table's columns, and why each of the others could not be read."""
    described = own.assign(date=own.date.dt.date)[list(Fixture._fields)].astype(object)
    settled, reasons = {}, {}
    for index, *cells in described.where(described.notna(), None).itertuples():
        try:
            settled[index] = resolver.settle(Fixture(*cells))
        except PeleError as error:
            reasons[index] = str(error)
    found = list(settled.values())
    home, away, setting = records(found)
    rows = own.loc[list(settled)].assign(
        home_era=home,
        away_era=away,
        home_team=[reference.eras()[era].team for era in home],
        away_team=[reference.eras()[era].team for era in away],
        city=[fixture.place and fixture.place.city for fixture in found],
        neutral=setting.host == 0,
        knockout=[fixture.knockout for fixture in found],
        extra_time_possible=[fixture.extra_time for fixture in found],
        tier=[fixture.tier.tier for fixture in found],
        **{name: setting[name] for name in setting.dtype.names},
    )
    return rows, reasons
