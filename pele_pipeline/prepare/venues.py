"""Where a match is played."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pele_pipeline import reference
from pele_pipeline.lake.reader import Tables
from pele_pipeline.names import TeamNames, spelling_key


class Place(NamedTuple):
    """A city."""

    city: str
    country_code: str
    latitude: float
    longitude: float
    altitude_m: float


def home_of(team: str) -> Place:
    """A team's usual ground."""
    home = reference.teams()[team]
    return Place(home.home_city, home.countries[0], home.latitude, home.longitude, home.altitude_m)


class Venues:
    """Finds some cities in the gazetteer."""

    def __init__(self, tables: Tables, cities: Iterable[str], names: TeamNames) -> None:
        self._names = names
        self._places: dict[str, list[Place]] = defaultdict(list)
        if keys := sorted({spelling_key(city) for city in cities}):
            for key, *place in tables.rows(
                "SELECT key, city, country_code, latitude, longitude, coalesce(altitude_m, 0) "
                "FROM gazetteer WHERE key IN (SELECT unnest(string_split(?, ' '))) "
                "ORDER BY precedence, population DESC, country_code",
                " ".join(keys),
            ):
                self._places[key].append(Place(*place))

    def named(self, city: str) -> list[Place]:
        """Every city of that name, the likeliest first."""
        return self._places.get(spelling_key(city), [])

    def within(self, city: str | None, country: str | None) -> Place | None:
        """The city of that name in a country, under any borders that the name has had."""
        codes = {
            code
            for era in self._names.eras(country or "")
            for code in reference.teams()[reference.eras()[era].team].countries
        }
        return next(
            (place for place in self.named(city or "") if place.country_code in codes), None
        )

    def locate(self, city: str | None, country: str | None) -> Place | None:
        """The city, or failing that its country's usual ground."""
        if not (country and self._names.standard(country)):
            return None
        return self.within(city, country) or home_of(self._names.current(country))
