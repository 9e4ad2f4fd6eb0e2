"""The commands that only read. Each imports what it needs, so that the light ones start fast."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from pele_pipeline.cli import output
from pele_pipeline.cli.options import AsOfOption, FormatOption, ModelOption
from pele_pipeline.cli.output import Format
from pele_pipeline.errors import PeleError

_SHOWN_GOALS = 6
_HEADLINE = "p_home p_draw p_away xg_home xg_away p_home_advances p_penalties"


def _only(columns: dict[str, Any], names: str) -> dict[str, Any]:
    return {name: columns[name] for name in names.split() if name in columns}


def ratings(
    date: Annotated[str | None, Option(metavar="DAY", help="Any day since 1872.")] = None,
    top: Annotated[int | None, Option(help="Only the best N teams.")] = None,
    model: ModelOption = "pele",
    format: FormatOption = Format.table,
) -> None:
    """The ratings table: pele ratings --date 1954-07-04 --top 10"""
    from pele_pipeline.api import tables

    output.show(tables.ratings(date, top, model, None), format)


def predict(
    home: Annotated[str | None, Argument(help="A name, alias or FIFA code.")] = None,
    away: Annotated[str | None, Argument(help="Its opponent.")] = None,
    neutral: Annotated[bool, Option("--neutral", help="Neither side is at home.")] = False,
    venue: Annotated[
        str | None, Option(metavar="CITY", help='"La Paz", or "La Paz, Bolivia".')
    ] = None,
    knockout: Annotated[bool, Option("--knockout", help="Add extra time and penalties.")] = False,
    competition: Annotated[
        str | None, Option(help="Such as Friendly. Default: a continental finals match.")
    ] = None,
    date: Annotated[
        str | None, Option(metavar="DAY", help="Use the ratings of this day's eve.")
    ] = None,
    fixtures: Annotated[Path | None, Option(help="Forecast every row of this file.")] = None,
    scores: Annotated[bool, Option("--scores", help="Print one row per score.")] = False,
    model: ModelOption = "pele",
    format: FormatOption = Format.table,
) -> None:
    """Forecast a match: pele predict Spain Brazil --neutral --knockout"""
    from pele_pipeline.api import matches
    from pele_pipeline.api.answer import as_date
    from pele_pipeline.forecast.fixtures import Fixture

    if not (home and away and not fixtures) and not (fixtures and not home):
        raise PeleError("Give two teams, as in `pele predict Spain Brazil`, or --fixtures FILE.")
    setting = Fixture(
        "", "", as_date(date), competition, venue, None, neutral or None, knockout or None
    )
    in_full = format is Format.table and not (fixtures or scores)
    models = list(dict.fromkeys([model.lower(), "pele", "bayes"])) if in_full else [model]
    made = matches.predict(*matches.requested(fixtures or home, away, setting), models, None)
    answer = made[0].scores() if scores else made[0].answer
    if in_full:
        _print_match(made)
    elif format is Format.table and not scores:
        brief = _only(answer.columns, f"date home_team away_team venue neutral {_HEADLINE}")
        output.show(answer._replace(columns=brief), format)
    else:
        output.show(answer, format)


def _print_match(made: list[Any]) -> None:
    from pele_pipeline.api.matches import HANDICAPS, TOTALS

    first = {name: values[0] for name, values in made[0].answer.columns.items()}
    lines = {name: [one.answer.columns[name][0] for one in made] for name in first}
    home, away = first["home_team"], first["away_team"]
    where = ", ".join(filter(None, [first["venue"], "neutral ground" * bool(first["neutral"])]))
    output.table(_only(lines, f"model {_HEADLINE}"), f"{home} v {away} ({where})")
    gap = "model home_rating away_rating gap_ratings gap_home gap_travel gap_altitude gap"
    output.table(_only(lines, gap), f"{home}'s advantage, in rating points")

    matrix = made[0].forecast.matrices()[0]
    shown = range(max(_SHOWN_GOALS, int(max(first["xg_home"], first["xg_away"])) + 4))[
        : len(matrix)
    ]
    grid = {"": list(shown)} | {str(goals): matrix[shown, goals] for goals in shown}
    output.table(
        grid, f"Scores after 90 minutes by {first['model']}: {home} down, {away} across", "{:.1%}"
    )
    markets = {f"over {name[7:].replace('_', '.')} goals": first[name] for name in TOTALS}
    markets["both teams score"] = first["p_both_score"]
    for name in HANDICAPS:
        markets[f"{home} {'-' if 'minus' in name else '+'}{name[-3]}.5"] = first[name]
    both_ways = {
        "market": list(markets),
        "yes": list(markets.values()),
        "no": [1 - p for p in markets.values()],
    }
    output.table(both_ways, "From the same matrix", "{:.1%}")
    for text in made[0].answer.notes:
        output.note(text)


def simulate(
    tournament: Annotated[
        str, Argument(metavar="NAME_OR_FILE", help="A shipped name or a TOML file.")
    ],
    as_of: AsOfOption = None,
    runs: Annotated[int, Option(help="How many times to play it.")] = 100_000,
    seed: Annotated[int, Option(help="The same seed gives the same answer.")] = 0,
    show: Annotated[str, Option(help="stages, groups, thirds, opponents or matches.")] = "stages",
    squads: Annotated[Path | None, Option(help="Official squads.")] = None,
    absences: Annotated[Path | None, Option(help="Injuries and suspensions.")] = None,
    bookings: Annotated[Path | None, Option(help="Real cards, for the conduct tiebreak.")] = None,
    what_if: Annotated[Path | None, Option(help="Results to take as given.")] = None,
    model: ModelOption = "pele",
    format: FormatOption = Format.table,
) -> None:
    """Tournament odds: pele simulate asian-cup-2027"""
    from pele_pipeline.api import tournaments

    extras = tournaments.Extras(squads, absences, bookings, what_if)
    answer = tournaments.simulate(tournament, as_of, runs, seed, model, show, extras, None)
    if format is Format.table:
        columns = {name: values for name, values in answer.columns.items() if name != "tournament"}
        wide = {
            "stages": (["team"], "stage"),
            "groups": (["group", "team", "mean_points"], "position"),
        }
        if show in wide:
            error = f"Monte Carlo standard error: at most {max(columns['se'], default=0):.2%}."
            answer, columns = (
                answer._replace(notes=(*answer.notes, error)),
                output.widened(columns, *wide[show]),
            )
        answer = answer._replace(columns=columns)
    output.show(answer, format)


def value(
    odds_file: Annotated[
        Path, Argument(help="date, home_team, away_team, odds_home, odds_draw, odds_away.")
    ],
    kelly: Annotated[float, Option(help="The fraction of the Kelly stake.")] = 0.25,
    model: Annotated[str | None, Option(help="Default: the one that back-tests best.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """The model against the market: pele value odds.csv"""
    from pele_pipeline.api import betting

    output.show(betting.value(odds_file, model, kelly, None), format)


def explain(
    team: Annotated[str, Argument(help="A name, alias or FIFA code.")],
    show: Annotated[
        str | None, Option(help="Only summary, parts, roster or matches. CSV shows parts.")
    ] = None,
    model: ModelOption = "pele",
    format: FormatOption = Format.table,
) -> None:
    """Why a rating is what it is: pele explain Norway"""
    from pele_pipeline.api import teams

    sections = teams.explain(team, model, None)
    if show and show not in sections:
        raise PeleError(f"Cannot show {show!r}. Choose one of {', '.join(sections)}.")
    if show or format is Format.csv:
        return output.show(sections[show or "parts"], format)
    if format is Format.json:
        output.dump({name: output.records(section) for name, section in sections.items()})
    else:
        titles = (
            "Today", "The rating taken apart: the prior's parts, then what results add",
            "The 23-man roster",
            f"The matches that moved it most, in the last {teams.RECENT_YEARS} years",
        )  # fmt: skip
        for title, section in zip(titles, sections.values(), strict=True):
            if filled := {
                k: v for k, v in section.columns.items() if any(x is not None for x in v)
            }:
                output.table(filled, title)
    for text in sections["summary"].notes:
        output.note(text)
    return None


def sql(
    query: Annotated[str, Argument(help="One SELECT, SHOW or DESCRIBE.")],
    format: FormatOption = Format.table,
) -> None:
    """Read-only SQL: pele sql "SHOW TABLES" """
    from pele_pipeline.api import tables

    answer = tables.sql(query, None)
    if format is not Format.table:
        return output.show(answer, format)
    output.table(answer.columns, style="{:.6g}")
    for text in answer.notes:
        output.note(text)
    return None


def status(format: FormatOption = Format.table) -> None:
    """Health and freshness. Exits with 1 when someone should look."""
    from pele_pipeline.api import health

    answer = health.status(None)
    output.show(answer, format)
    if any(answer.columns["attention"]):
        raise typer.Exit(1)
