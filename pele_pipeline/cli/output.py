"""Prints answers: data on standard output, everything else on standard error."""

import csv
import json
import math
import re
import sys
from collections.abc import Callable
from decimal import Decimal
from enum import StrEnum
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from pele_pipeline.api.answer import Answer


class Format(StrEnum):
    """How to print a table."""

    table = "table"
    csv = "csv"
    json = "json"


_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_STYLES = {
    r"p|se|p_.*|edge|stake|expected_value|predicted|observed": "{:.1%}",
    r"(.*_)?rating|sd|gap.*|home_advantage": "{:.0f}",
    r"change.*|home_edge|points": "{:+.1f}",
    r"tilt": "{:+.2f}",
    r"(rps|.*log_loss)(_diff|_se)?": "{:.4f}",
    r"xg_.*|goals_.*|odds|credit|.*_score|mean_points": "{:.2f}",
    r"age_days": "{:.1f}",
}


def note(text: str) -> None:
    """Say something that is not data."""
    typer.secho(_CONTROL.sub("", text), err=True, dim=True)


def show(answer: "Answer", format: Format) -> None:
    """Print an answer and its notes."""
    if format is Format.table:
        table(answer.columns)
    elif format is Format.json:
        dump(records(answer))
    else:
        columns = {name: _plain(values) for name, values in answer.marked().items()}
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(_inert, columns))
        writer.writerows(zip(*(map(_inert, values) for values in columns.values()), strict=True))
    for text in answer.notes:
        note(text)


def records(answer: "Answer") -> list[dict[str, Any]]:
    """An answer's rows, ready for JSON."""
    columns = answer.marked()
    return [
        dict(zip(columns, row, strict=True))
        for row in zip(*map(_plain, columns.values()), strict=True)
    ]


def dump(value: Any) -> None:
    """Print JSON."""
    print(
        json.dumps(
            value,
            ensure_ascii=False,
            default=lambda v: float(v) if isinstance(v, Decimal) else str(v),
        )
    )


def _plain(values: Any) -> list[Any]:
    values = values.tolist() if hasattr(values, "tolist") else values
    return [None if isinstance(v, float) and not math.isfinite(v) else v for v in values]


def _inert(value: Any) -> Any:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _styled(name: str, pattern: str | None) -> Callable[[Any], str]:
    style = pattern or next(
        (s for names, s in _STYLES.items() if re.fullmatch(names, name)), "{:.6g}"
    )

    def text(value: Any) -> str:
        if isinstance(value, float):
            return style.format(value)
        return "" if value is None else _CONTROL.sub("", str(value)).replace("\n", " ")

    return text


def table(columns: dict[str, Any], title: str = "", style: str | None = None) -> None:
    """Print aligned columns, with numbers to the right. `style` formats every float."""
    aligned = []
    for name, values in columns.items():
        values = _plain(values)
        cells = [_CONTROL.sub("", name), *map(_styled(name, style), values)]
        numeric = any(
            isinstance(v, int | float | Decimal) and not isinstance(v, bool) for v in values
        )
        width = max(map(len, cells))
        aligned.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    header, *rows = ["  ".join(row).rstrip() for row in zip(*aligned, strict=True)]
    if title:
        typer.secho(f"\n{title}", bold=True, fg="cyan")
    typer.secho(header, bold=True)
    if rows:
        print("\n".join(rows))


def widened(columns: dict[str, Any], keep: list[str], across: str) -> dict[str, list[Any]]:
    """A long table of `p`, with one column for each value of `across`."""
    rows: dict[tuple[Any, ...], dict[Any, str]] = {}
    for *key, heading, p in zip(*(columns[name] for name in (*keep, across, "p")), strict=True):
        rows.setdefault(tuple(key), {})[heading] = p
    wide: dict[str, list[Any]] = {name: [key[i] for key in rows] for i, name in enumerate(keep)}
    for heading in dict.fromkeys(columns[across]):
        shares = [row.get(heading) for row in rows.values()]
        wide[str(heading)] = [
            f"{p:.1%}".rjust(max(len(str(heading)), 6)) if p is not None else "" for p in shares
        ]
    return wide
