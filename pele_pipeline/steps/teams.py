"""Steps for who the teams are, and what is known of them apart from results."""

from datetime import date

import numpy as np
import pandas as pd

from pele_pipeline import reference
from pele_pipeline.prepare import continuity, gdp
from pele_pipeline.prepare import squads as squad_building
from pele_pipeline.site import charts
from pele_pipeline.steps.step import Check, Made, listing, step
from pele_pipeline.steps.task import Task

GROUP = "c_teams"


@step(
    GROUP,
    reads=("fifa_members", "fifa_years", "aliases"),
    checks={
        "no_new_members": Check("FIFA lists no member that the curated table lacks.", urgent=True),
        "pages_agree": Check("The downloaded pages agree with the curated table, which wins."),
    },
)
def membership(task: Task) -> Made:
    """FIFA's members: the downloaded pages beside the curated table, which has the last word."""
    rows = continuity.membership(task.frame("fifa_members"), task.frame("fifa_years"), task.names)
    new = rows.member_from.isna()
    disputed = rows[~new & rows.disagreement.notna()]
    return Made(
        {"membership": rows},
        {
            "no_new_members": listing("Not rated until a release adds them", rows.team[new]),
            "pages_agree": listing("See membership.disagreement for", disputed.team),
        },
    )


@step(GROUP, reads=("membership",), makes=("team_eras", "teams"))
def team_continuity(task: Task) -> Made:
    """Each team's eras, predecessors and legacy year: Russia in 1970 is the Soviet Union."""
    teams = pd.DataFrame(reference.teams().values())
    teams = teams.assign(active=teams.fifa_code.notna()).merge(
        task.frame("membership")[["team", "confederation"]], on="team", how="left"
    )
    return Made(
        {"team_eras": continuity.team_eras(), "teams": teams.drop_duplicates("team")},
        figures={"members": int(teams.active.sum()), "defunct": int((~teams.active).sum())},
    )


@step(GROUP, reads=("maddison_gdp", "team_eras"))
def gdp_shares(task: Task) -> Made:
    """Each team's share of world GDP by year, with curated fills where Maddison has none."""
    return Made({"gdp_shares": gdp.shares(task.frame("maddison_gdp"), date.today().year + 1)})


@step(GROUP, reads=("valuations", "players", "leagues", "aliases", "run_day"))
def player_values(task: Task) -> Made:
    """Each national's market value, from the day it was set until it is replaced or expires."""
    valuations = task.frame("valuations")
    known = valuations[valuations.date <= pd.Timestamp(task.as_of)]
    values = squad_building.player_values(
        known, task.frame("players"), task.frame("leagues"), task.names
    )
    return Made({"player_values": values})


@step(
    GROUP,
    reads=("player_values", "players", "run_day"),
    makes=("squads", "rosters"),
    checks={"values_are_current": Check("Valuations still arrive; otherwise squads are held.")},
)
def squads(task: Task) -> Made:
    """A 23-man roster for each nation and month since 2005: its value, age, clubs and coverage."""
    summaries, rosters = squad_building.build(
        task.frame("player_values"), task.frame("players"), task.as_of
    )
    held = summaries[summaries.date == summaries.date.max()].query("values_date < date")
    full = (summaries.players == 23).groupby(summaries.date).sum()
    years = np.array([day.year + day.month / 12 for day in full.index])
    return Made(
        {"squads": summaries, "rosters": rosters},
        {"values_are_current": listing("Squads are held as of", held.values_date[:1].dt.date)},
        {"full_rosters": int(full.tail(1).sum())},
        charts.lines({"Full rosters": (years, full.to_numpy())}, "Year", "Nations")
        if len(full)
        else "",
    )
