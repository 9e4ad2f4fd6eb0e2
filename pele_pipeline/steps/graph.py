"""The order of the steps, which follows from what each reads."""

from functools import cache

from pele_pipeline.names import unknown
from pele_pipeline.steps.step import STEPS, makers


def _sources_of(name: str) -> set[str]:
    step = STEPS[name]
    return {step.after, *(maker for read in step.reads for maker in makers(read))} - {""}


@cache
def _nightly_ancestors(name: str) -> frozenset[str]:
    nightly = {parent for parent in _sources_of(name) if STEPS[parent].nightly}
    return frozenset(nightly.union(*map(_nightly_ancestors, nightly)))


def parents(name: str) -> list[str]:
    """The steps to draw an arrow from. One that another arrow already implies is left out."""
    direct = _sources_of(name)
    alike = [p for p in direct if STEPS[p].nightly or not STEPS[name].nightly]
    return sorted(direct.difference(*map(_nightly_ancestors, alike)))


def downstream(name: str) -> set[str]:
    """A step and all that follow from it. The back-test joins in only if the step is its own."""
    if name not in STEPS:
        raise unknown("asset", name, STEPS)
    chosen = {name}
    while (
        following := {
            step.name
            for step in STEPS.values()
            if _sources_of(step.name) & chosen and (step.nightly or not STEPS[name].nightly)
        }
        - chosen
    ):
        chosen |= following
    return chosen
