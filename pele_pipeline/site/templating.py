"""The site's templates. Everything put into one is escaped."""

import re
import unicodedata
from functools import cache
from typing import Any

import jinja2


@cache
def slug(name: str) -> str:
    """A name as a file's."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain.lower()).strip("-")


def percent(chance: float) -> str:
    """A chance, never rounded to certainty."""
    if 0 < chance < 0.005 or 0.995 <= chance < 1:
        return "<1%" if chance < 0.5 else ">99%"
    return f"{chance:.0%}"


def signed(value: float | None, digits: int = 0) -> str:
    """A number with its sign; nothing if it is missing."""
    if value is None:
        return ""
    return (
        f"{value:+.{digits}f}".replace("-", "\N{MINUS SIGN}")
        if round(value, digits)
        else f"{0:.{digits}f}"
    )


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("pele_pipeline.site"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_ENVIRONMENT.filters.update(slug=slug, percent=percent, signed=signed)


def render(template: str, **values: Any) -> str:
    """Fill a template."""
    return _ENVIRONMENT.get_template(template).render(values)
