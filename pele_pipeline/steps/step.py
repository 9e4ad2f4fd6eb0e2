"""What a step of the pipeline is. Each becomes one Dagster asset."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

if TYPE_CHECKING:
    from pele_pipeline.steps.task import Task


class Check(NamedTuple):
    """Something that should hold. An urgent one makes `pele status` fail while it does not."""

    description: str
    urgent: bool = False


@dataclass
class Made:
    """What a step produced."""

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)  # by check; blank if it passed
    figures: dict[str, Any] = field(default_factory=dict)  # shown beside the asset
    plot: str = ""  # SVG


@dataclass(frozen=True)
class Step:
    """One unit of work. What it reads fixes both its place in the graph and what it can see."""

    name: str
    group: str
    description: str
    work: Callable[["Task"], Made]
    reads: tuple[str, ...]  # "table", or "table/step" for one step's part of it
    makes: tuple[str, ...]  # its main table first
    checks: Mapping[str, Check]
    kept: bool  # its output stands until asked for again, though its inputs move on
    nightly: bool
    after: str  # a step to follow without reading its tables

    @property
    def priority(self) -> int:
        """Of the steps that are ready, the one declared first runs first."""
        return -list(STEPS).index(self.name)


STEPS: dict[str, Step] = {}


def step(
    group: str,
    *,
    name: str = "",
    description: str = "",
    reads: tuple[str, ...] = (),
    makes: tuple[str, ...] | None = None,
    checks: Mapping[str, Check] | None = None,
    kept: bool = False,
    nightly: bool = True,
    after: str = "",
) -> Callable[[Callable[["Task"], Made]], Step]:
    """Register a function as a step, named after it and described by its docstring."""

    def register(work: Callable[["Task"], Made]) -> Step:
        title = name or work.__name__
        tables = (title,) if makes is None else makes
        summary = description or (work.__doc__ or "").split("\n")[0]
        STEPS[title] = Step(
            title, group, summary, work, reads, tables, checks or {}, kept, nightly, after
        )
        return STEPS[title]

    return register


def makers(read: str) -> list[str]:
    """The steps that make what a step reads."""
    table, _, maker = read.partition("/")
    return [maker] if maker else [name for name, step in STEPS.items() if table in step.makes]


def listing(label: str, items: Any, most: int = 8) -> str:
    """A check's message that names the first few offenders, or nothing if there are none."""
    found = [str(item) for item in items]
    more = f", and {len(found) - most} more" if len(found) > most else ""
    return f"{label}: {', '.join(found[:most])}{more}" if found else ""
