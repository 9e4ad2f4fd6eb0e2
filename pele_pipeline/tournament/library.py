"""The definitions that can be named: the shipped ones, and the user's in inputs/tournaments."""

from datetime import timedelta
from pathlib import Path

from pele_pipeline import reference
from pele_pipeline.errors import PeleError
from pele_pipeline.forecast import catalogue
from pele_pipeline.lake.reader import Columns, Tables
from pele_pipeline.names import spelling_key
from pele_pipeline.tournament import definition
from pele_pipeline.tournament.simulation import Simulation

_DRAWN_AHEAD = timedelta(365)  # a tournament further off than this is not simulated nightly


def paths(own: Path) -> dict[str, Path]:
    """Every definition by name. The user's replaces a shipped one of the same name."""
    return {
        path.stem: path
        for folder in (reference.TOURNAMENTS, own)
        for path in sorted(folder.glob("*.toml"))
    }


def find(name: str | Path, own: Path) -> Path:
    """A definition by its path or its name."""
    known = paths(own)
    by_key = {spelling_key(stem): path for stem, path in known.items()}
    if Path(name).is_file():
        return Path(name)
    if spelling_key(str(name)) not in by_key:
        raise PeleError(
            f"There is no tournament or file {str(name)!r}. Choose from {', '.join(known)}."
        )
    return by_key[spelling_key(str(name))]


def unfinished_odds(tables: Tables, own: Path) -> tuple[list[Columns], list[str]]:
    """The odds of each tournament under way or soon to be, and why any could not be simulated."""
    odds, problems, today = [], [], catalogue.as_of(tables)
    for path in paths(own).values():
        try:
            window = definition.load(path).window()
            if window and not window[0] - _DRAWN_AHEAD <= today <= window[1]:
                continue
            simulation = Simulation(tables, path, catalogue.DEFAULT_MODEL)
            if simulation.played < len(simulation.schedule.games):
                odds.append(simulation.run().stages())
        except PeleError as error:
            problems.append(str(error))
    return odds, problems
