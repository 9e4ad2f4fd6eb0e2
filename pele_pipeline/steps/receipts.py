"""What each step last read and found, so that half a change is never published."""

from collections.abc import Iterator
from contextlib import contextmanager

from pele_pipeline.errors import PeleError
from pele_pipeline.files import read_json, write_json
from pele_pipeline.lake import store
from pele_pipeline.lake.layout import Lake
from pele_pipeline.steps import graph
from pele_pipeline.steps.step import STEPS, Made, Step, listing


@contextmanager
def writing(lake: Lake, step: Step, read: dict[str, str], made: Made) -> Iterator[None]:
    """Mark a step unfinished while it writes. `read` holds checksums, keyed "table/step"."""
    path = lake.receipts / f"{step.name}.json"
    write_json(path, {"unfinished": True})
    yield
    faults = [
        {"check": name, "message": made.faults[name], "urgent": check.urgent}
        for name, check in step.checks.items()
        if made.faults[name]
    ]
    write_json(path, {"read": read, "faults": faults})


def _causes(lake: Lake, step: Step) -> set[str]:
    """The steps whose tables have changed since this one read them; itself, if it was cut short."""
    receipt = read_json(lake.receipts / f"{step.name}.json")
    if "unfinished" in receipt:
        return {step.name}
    read = {} if step.kept else receipt.get("read", {})
    parts = {lake.part(*key.split("/")): seen for key, seen in read.items()}
    return {p.stem for p, seen in parts.items() if not p.exists() or store.digest(p) != seen}


def require_up_to_date(lake: Lake) -> None:
    """Raise, with the least work that would mend it, if any table lags behind what it read."""
    behind = {s.name: causes for s in STEPS.values() if s.makes and (causes := _causes(lake, s))}
    if behind:
        enough = [c for c in set().union(*behind.values()) if graph.downstream(c) >= behind.keys()]
        cure = "pele refresh" + "".join(f" --select {name}" for name in sorted(enough)[:1])
        if not all(STEPS[name].nightly for name in behind):
            cure = "pele backtest"
        raise PeleError(
            f"{listing('The database was not published. These assets are out of date', behind)}. "
            f"Run `{cure}`."
        )
