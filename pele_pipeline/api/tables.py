"""Ratings, their history, and SQL."""

from typing import Any

from pele_pipeline import reference
from pele_pipeline.api.answer import IN_SAMPLE, Answer, Day, Folder, as_date, opened
from pele_pipeline.errors import PeleError
from pele_pipeline.forecast import catalogue

MOST_PRINTED_ROWS = 1_000_000


def ratings(date: Day, top: int | None, model: str, lake: Folder) -> Answer:
    """The table at the end of a day."""
    day = as_date(date)
    if top is not None and top < 1:
        raise PeleError("The number of teams to show must be 1 or more.")
    with opened(lake) as source:
        model = catalogue.require_model(source.tables, model)
        note = source.past(day)
        if day is None or day >= source.as_of:
            columns = source.tables.columns(
                "SELECT rank, team, rating, tilt, sd, change_1y FROM ratings WHERE model = ? "
                "ORDER BY rank",
                model,
            )
            note = (
                f"There is nothing later, so this is the table of {source.as_of}."
                if day and day > source.as_of
                else ""
            )
        else:
            columns = catalogue.ratings_on(source.tables, model, day)
        if not columns["team"]:
            first = min(era.start for era in reference.eras())
            raise PeleError(f"Nobody was rated on {day}. Choose a day from {first} on.")
        if not any(columns["sd"]):
            del columns["sd"]
        return source.answer({name: values[:top] for name, values in columns.items()}, note)


def history(team: str, model: str, lake: Folder) -> Answer:
    """A team's rating on every day."""
    with opened(lake) as source:
        source.require_lake("Rating history")
        names = catalogue.team_names(source.tables)
        rows = source.tables.arrays(
            "SELECT date, team, rating, tilt, sd FROM rating_history "
            "WHERE model = ? AND team = ? ORDER BY date",
            catalogue.require_model(source.tables, model),
            names.current(team),
        )
        return source.answer(rows, IN_SAMPLE)


def sql(query: str, lake: Folder) -> Answer:
    """A read-only query's rows, for printing."""
    with opened(lake) as source, source.tables.sandboxed(query):
        return source.answer(source.tables.columns(query, most=MOST_PRINTED_ROWS))


def sql_frame(query: str, parameters: tuple[Any, ...], lake: Folder) -> Answer:
    """A read-only query's rows, any number of them, with pandas' types."""
    with opened(lake) as source, source.tables.sandboxed(query):
        return source.answer(dict(source.tables.frame(query, *parameters)))
