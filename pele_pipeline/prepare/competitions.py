"""What a competition's name and date say about a match's importance."""

from datetime import date, timedelta
from functools import cache

from pele_pipeline import reference
from pele_pipeline.names import spelling_key, unknown

DEFAULT_TIER = "minor"  # for a name that the source has never used before
COMPETITIVE_TIER = "continental"  # for a forecast that names no competition
_KNOCKOUTS_LAST = timedelta(days=40)


@cache
def _tiers_by_key() -> dict[str, reference.Tier]:
    named = {name: entry.tier for name, entry in reference.competitions().items()}
    named |= {name: tier for tier in reference.tiers().values() for name in (tier.tier, tier.label)}
    return {spelling_key(name): tier for name, tier in named.items()}


def known(competition: str) -> bool:
    """Whether a name has a curated tier."""
    return spelling_key(competition) in _tiers_by_key()


def tier_of(competition: str) -> reference.Tier:
    """A competition's tier, or the default for a new name."""
    return _tiers_by_key().get(spelling_key(competition), reference.tiers()[DEFAULT_TIER])


@cache
def require_tier(competition: str | None) -> reference.Tier:
    """The tier of a competition, or of a tier's name, that a user typed."""
    if competition is None:
        return reference.tiers()[COMPETITIVE_TIER]
    if not known(competition):
        raise unknown("competition", competition, [*reference.competitions(), *reference.tiers()])
    return tier_of(competition)


@cache
def _knockout_stages() -> dict[str, list[tuple[date, bool]]]:
    stages: dict[str, list[tuple[date, bool]]] = {}
    for row in reference.rows("knockouts"):
        stage = date.fromisoformat(row["knockouts_from"]), row["extra_time"] == "yes"
        stages.setdefault(row["competition"], []).append(stage)
    return stages


def knockout_rules(competition: str, day: date) -> tuple[bool, bool]:
    """Whether a match is known to be a knockout, and whether it could go to extra time."""
    for start, extra_time in reversed(_knockout_stages().get(competition, [])):
        if start <= day <= start + _KNOCKOUTS_LAST:
            return True, extra_time
    return False, False
