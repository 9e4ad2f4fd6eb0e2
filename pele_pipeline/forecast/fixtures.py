"""Turns a match as a user describes it into the records that a forecast needs."""

import datetime
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from pele_pipeline import reference
from pele_pipeline.errors import PeleError
from pele_pipeline.lake.reader import Tables
from pele_pipeline.model.records import Array, Records
from pele_pipeline.names import TeamNames, unknown
from pele_pipeline.prepare import competitions, context
from pele_pipeline.prepare.venues import Place, Venues, home_of


class Fixture(NamedTuple):
    """A match to forecast. What is left out takes its natural default."""

    home_team: str
    away_team: str
    date: datetime.date | None = None
    tournament: str | None = None
    city: str | None = None  # "La Paz", or "La Paz, Bolivia"
    country: str | None = None
    neutral: bool | None = None
    knockout: bool | None = None


class Settled(NamedTuple):
    """A fixture with every name and default resolved."""

    home_era: int
    away_era: int
    date: datetime.date | None
    place: Place | None
    host: int
    tier: reference.Tier
    knockout: bool
    extra_time: bool


class FixtureResolver:
    """Resolves teams, venues and competitions for a batch of fixtures."""

    def __init__(
        self, tables: Tables, names: TeamNames, as_of: datetime.date, cities: Sequence[str | None]
    ) -> None:
        self._tables, self._names, self._as_of = tables, names, as_of
        self._venues = Venues(tables, {city.split(",")[0] for city in set(cities) if city}, names)
        self._era_on = cache(names.era_on)

    def settle(self, fixture: Fixture) -> Settled:
        """Resolve one fixture, or raise an error that says what is wrong with it."""
        # A rating must exist on the eve of the match.
        eve = fixture.date - datetime.timedelta(1) if fixture.date else self._as_of
        home, away = (self._era_on(name, min(eve, self._as_of)) for name in fixture[:2])
        sides = reference.eras()[home].team, reference.eras()[away].team
        if home == away:
            raise PeleError(f"{sides[0]} cannot play itself. Name two different teams.")
        place = self.place(fixture.city, fixture.country, *sides)
        if fixture.neutral:
            host = 0
        elif place is None:
            host, place = 1, home_of(sides[0])
        elif fixture.neutral is False:
            host = 1
        else:
            host = int(is_home(sides[0], place)) or -int(is_home(sides[1], place))
        knockout, extra_time = competitions.knockout_rules(
            fixture.tournament or "", fixture.date or datetime.date.min
        )
        if fixture.knockout is not None and fixture.knockout != knockout:
            knockout = extra_time = fixture.knockout
        tier = competitions.require_tier(fixture.tournament)
        return Settled(home, away, fixture.date, place, host, tier, knockout, extra_time)

    def place(self, city: str | None, country: str | None, *sides: str) -> Place | None:
        """Find a venue. Without a country, a city in either side's own comes first."""
        if city and "," in city:
            city, country = (part.strip() for part in city.split(",", 1))
        if country:
            self._names.require(country)
        if not city:
            return self._venues.locate(None, country)
        if country:
            found = [self._venues.within(city, country)]
        else:
            found = [
                *(self._venues.within(city, side) for side in sides),
                *self._venues.named(city),
            ]
        if place := next(filter(None, found), None):
            return place
        cities = self._tables.rows(
            "SELECT city FROM gazetteer "
            "ORDER BY jaro_winkler_similarity(key, lower(?)) DESC LIMIT 20",
            city,
        )
        where = f" in {country}" if country else ""
        raise unknown(f"city{where}", city, {name for (name,) in cities} - {city})


def is_home(team: str, place: Place) -> bool:
    """Whether a place is in a team's own country."""
    return place.country_code in reference.teams()[team].countries


def records(fixtures: Sequence[Settled]) -> tuple[Array, Array, Records]:
    """The home eras, the away eras and the CONTEXT records."""
    home = np.array([fixture.home_era for fixture in fixtures], int)
    away = np.array([fixture.away_era for fixture in fixtures], int)
    setting = context.context(
        home,
        away,
        [context.position(fixture.place) for fixture in fixtures],
        [fixture.host for fixture in fixtures],
        [context.occasion(fixture.tier, fixture.extra_time) for fixture in fixtures],
    )
    return home, away, setting
