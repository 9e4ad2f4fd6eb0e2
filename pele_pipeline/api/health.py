"""Whether the pipeline is well, and whether someone should look."""

from datetime import UTC, datetime
from typing import Any, NamedTuple

from pele_pipeline.api.answer import Answer, Folder, opened
from pele_pipeline.files import read_json
from pele_pipeline.lake.layout import Lake

OLDEST_DAYS = 2.0  # a nightly job that has not fetched for this long has stopped


class Item(NamedTuple):
    """One line of the status."""

    kind: str
    name: str
    state: str
    attention: bool
    age_days: float | None = None
    latest_record: Any = None
    detail: str | None = None


def _age(timestamp: str | None) -> float | None:
    return (
        (datetime.now(UTC) - datetime.fromisoformat(timestamp)).total_seconds() / 86400
        if timestamp
        else None
    )


def _last_run(lake: Lake) -> Item:
    record = read_json(max(lake.runs.glob("[0-9]*.json"), default=lake.runs / "none"))
    state = record.get("state", "never")
    if state == "running":
        from filelock import FileLock, Timeout

        try:
            with FileLock(lake.lock, timeout=0):
                state = "interrupted"
        except Timeout:
            pass
    detail = " ".join(record.get("problems", [])) or {"never": "Run `pele refresh`."}.get(state)
    return Item(
        "run",
        "last run",
        state,
        state not in {"succeeded", "running"},
        _age(record.get("started_at")),
        None,
        detail,
    )


def failed_checks(lake: Lake) -> list[Item]:
    """The checks that failed when their assets last ran."""
    return [
        Item(
            "check",
            f"{path.stem}.{fault['check']}",
            "failed" if fault["urgent"] else "warning",
            fault["urgent"],
            detail=fault["message"],
        )
        for path in sorted(lake.receipts.glob("[a-z]*.json"))
        for fault in read_json(path).get("faults", [])
    ]


def status(folder: Folder) -> Answer:
    """The last run, each source's age and latest record, and the failed checks."""
    lake = Lake.at(folder)
    items, notes = [_last_run(lake)], tuple[str, ...]()
    if lake.database.exists():
        with opened(folder) as source:
            notes = source.notes
            for name, state, fetched_at, latest in source.tables.rows(
                "SELECT source, state, fetched_at, latest_record FROM sources"
            ):
                age = _age(fetched_at)
                late = state == "fresh" and (age or 0) > OLDEST_DAYS
                items.append(Item("source", name, "overdue" if late else state, late, age, latest))
    else:
        items.append(Item("database", "pele.duckdb", "missing", True, detail="Run `pele refresh`."))
    items += failed_checks(lake)
    return Answer({name: [getattr(item, name) for item in items] for name in Item._fields}, notes)
