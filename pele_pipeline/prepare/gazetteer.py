"""Every spelling of every city, with the curated places ahead of GeoNames'."""

import pandas as pd

from pele_pipeline import reference
from pele_pipeline.names import spelling_key

CURATED, MAIN_NAME, OTHER_NAME = range(3)


def build(places: pd.DataFrame) -> pd.DataFrame:
    """The best place for each spelling in each country."""
    homes = pd.DataFrame(
        (team.home_city, team.countries[0], team.latitude, team.longitude, team.altitude_m)
        for team in reference.teams().values()
    ).set_axis(["city", "country_code", "latitude", "longitude", "altitude_m"], axis=1)
    overrides = pd.DataFrame(reference.rows("venues"))
    curated = pd.concat([overrides[homes.columns].astype(homes.dtypes.to_dict()), homes])

    others = places.other_names.str.split(",").explode().astype(str)
    others = others[others.str.fullmatch(r"[A-Z][ -~]*[a-z][ -~]*")]  # no codes, no other scripts
    places = places.drop(columns="other_names")
    spelled = pd.concat(
        [
            curated.assign(name=curated.city, precedence=CURATED, population=0),
            places.assign(name=places.city, precedence=MAIN_NAME),
            places.loc[others.index].assign(name=others, precedence=OTHER_NAME),
        ],
        ignore_index=True,
    )
    spelled["key"] = [spelling_key(name) for name in spelled.name.tolist()]
    spelled = spelled.sort_values(["precedence", "population"], ascending=[True, False])
    return spelled.drop_duplicates(["key", "country_code"])
