"""Reads a table as people really save it: any separator, case or date spelling, with a title."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pele_pipeline.errors import PeleError
from pele_pipeline.names import nearest, spelling_key
from pele_pipeline.userfiles import cells

MAX_BYTES = 50_000_000
MAX_ROWS = 500_000
_HEADER_WITHIN = 30  # rows
WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_BLANKS = {"", "na", "n/a", "#n/a", "null", "none", "nan", "-"}
# A row that begins with #, unless that is a spreadsheet's error, like #REF!
_COMMENT = re.compile(r"\s*#(?!N/A$|[A-Z/0]+[!?]$|#+$)")

Lines = Iterable[tuple[int, list[str]]]


class Field(NamedTuple):
    """A column of a user's file."""

    read: Callable[[str], Any] = str
    required: bool = False
    other_names: tuple[str, ...] = ()


Layout = Mapping[str, Field]


@dataclass(frozen=True)
class Row:
    """One row's values by column, None where blank, and where it came from."""

    file: str
    line: int
    values: dict[str, Any]

    def __getitem__(self, column: str) -> Any:
        return self.values[column]

    def error(self, problem: str) -> PeleError:
        """An error that points at this row."""
        return PeleError(f"{self.file}, line {self.line}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Point any error raised inside at this row."""
        try:
            yield
        except PeleError as error:
            raise self.error(str(error)) from error


def read_text(path: Path) -> str:
    """A user's file as text."""
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(_read_bytes(path), user_encodings=["utf-8", "windows-1252"])
    return decoded.unicode_markup or ""


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise PeleError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(data) > MAX_BYTES:
        raise PeleError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB. Split it.")
    return data


def read(path: Path, layout: Layout) -> list[Row]:
    """The rows of a CSV file or of a workbook's first sheet. Other columns are ignored."""
    is_workbook = path.suffix.lower() in WORKBOOKS
    return _table(str(path), [_workbook(path)] if is_workbook else _delimited(path), layout)


def read_frame(frame: Any, layout: Layout) -> list[Row]:
    """The rows of a DataFrame, read as a file's would be. Its header is line 1."""
    rows = [list(map(str, frame.columns)), *frame.astype(str).fillna("").to_numpy().tolist()]
    return _table("The DataFrame", [enumerate(rows, 1)], layout)


def _table(path: str, readings: list[Lines], layout: Layout) -> list[Row]:
    try:
        columns, width, lines = _find_header(path, readings, layout)
        rows = list(itertools.islice(_rows(path, lines, columns, width, layout), MAX_ROWS + 1))
    except csv.Error as error:
        raise PeleError(f"{path} is not a table ({error}). Save it as CSV.") from error
    if len(rows) > MAX_ROWS:
        raise _too_long(path)
    for name in columns:
        _convert(rows, name, layout[name])
    return rows


def _too_long(path: str) -> PeleError:
    return PeleError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")


def _delimited(path: Path) -> list[Lines]:
    """The file's lines under each separator. The right one is the one that shows a header."""
    text = read_text(path)

    def split(separator: str) -> Lines:
        reader = csv.reader(io.StringIO(text, None), delimiter=separator, skipinitialspace=True)
        for row in reader:
            if any("\n" in cell for cell in row) and text.count('"') % 2:
                raise csv.Error(f"a quote before line {reader.line_num} is never closed")
            yield reader.line_num, row

    return [split(separator) for separator in ",;\t|"]


def _workbook(path: Path) -> Lines:
    from python_calamine import CalamineError, load_workbook

    try:
        workbook = load_workbook(io.BytesIO(_read_bytes(path)))
        sheet = workbook.get_sheet_by_index(0, load_merged_cells=False)
    except CalamineError as error:
        raise PeleError(f"{path} is not a workbook ({error}). Save it as CSV.") from error
    if sheet.total_height > MAX_ROWS + _HEADER_WITHIN:
        raise _too_long(str(path))
    rows = sheet.to_python(skip_empty_area=False)
    return enumerate(([str(cell) for cell in row] for row in rows), 1)


def _find_header(
    path: str, readings: list[Lines], layout: Layout
) -> tuple[dict[str, int], int, Lines]:
    names = {
        spelling_key(spelling): name
        for name, field in layout.items()
        for spelling in (name, *field.other_names)
    }
    required = [name for name, field in layout.items() if field.required]
    missing, blank = required, True
    for lines in map(iter, readings):
        filled = (line for line in lines if any(cell.strip() for cell in line[1]))
        for number, row in itertools.islice(filled, _HEADER_WITHIN):
            found = [names.get(spelling_key(cell)) for cell in row]
            lacking = [name for name in required if name not in found]
            missing, blank = min(missing, lacking, key=len), False
            if not lacking:
                _check_header(Row(path, number, {}), row, found, layout)
                return {name: i for i, name in enumerate(found) if name}, len(row), filled
    if blank:
        return {}, 0, []
    raise PeleError(
        f"{path} has no column named {' or '.join(missing)}. "
        f"Give it a header row with these columns: {', '.join(required)}."
    )


def _check_header(place: Row, headings: list[str], found: list[str | None], layout: Layout) -> None:
    absent = [name for name in layout if name not in found]
    for heading, name in zip(headings, found, strict=True):
        if name and found.count(name) > 1:
            raise place.error(f"two columns mean {name}. Remove one.")
        if not name and (meant := nearest(heading, absent, cutoff=0.85)):
            raise place.error(f"column {heading!r} would be ignored. Did you mean {meant[0]}?")


def _rows(
    path: str, lines: Lines, columns: dict[str, int], width: int, layout: Layout
) -> Iterator[Row]:
    blank = dict.fromkeys(layout)
    for number, texts in lines:
        if _COMMENT.match(texts[0]):
            continue
        row = Row(path, number, blank.copy())
        if any(text.strip() for text in texts[width:]):
            raise row.error("it has more cells than the header. Quote any cell with a separator.")
        for name, index in columns.items():
            text = " ".join(texts[index].split()) if index < len(texts) else ""
            if text.lower() not in _BLANKS:
                row.values[name] = text
        yield row


def _convert(rows: list[Row], name: str, field: Field) -> None:
    read_cell = field.read
    if read_cell is cells.one_date:
        read_cell = _date_reader([row[name] for row in rows if row[name]])
    for row in rows:
        text = row.values[name]
        if text is None and field.required:
            raise row.error(f"{name} is blank. Fill it in, or remove the row.")
        try:
            row.values[name] = text and read_cell(text)
        except ValueError as error:
            raise row.error(f"{name} {text!r} {error}.") from error


def _date_reader(texts: list[str]) -> Callable[[str], Any]:
    """A reader for a column of dates, where one like 25/06/2026 settles the order of them all."""
    orders = {0, 1}
    for text in set(texts):
        try:
            orders &= {order for order, day in enumerate(cells.date_readings(text)) if day}
        except ValueError:
            continue  # reported with its line when its turn comes
    if len(orders) != 1:
        return cells.one_date
    (order,) = orders
    return lambda text: cells.date_readings(text)[order]
