"""Tournament odds."""

from pathlib import Path

from pele_pipeline.api.answer import Answer, Day, Folder, as_date, opened
from pele_pipeline.errors import PeleError
from pele_pipeline.tournament import library
from pele_pipeline.tournament.report import Report
from pele_pipeline.tournament.simulation import Extras, Simulation

VIEWS = {
    view.__name__: view
    for view in (Report.stages, Report.groups, Report.thirds, Report.opponents, Report.matches)
}


def simulate(
    tournament: str | Path,
    as_of: Day,
    runs: int,
    seed: int,
    model: str,
    show: str,
    extras: Extras,
    lake: Folder,
) -> Answer:
    """One view of a tournament's odds."""
    day = as_date(as_of)
    if show not in VIEWS:
        raise PeleError(f"Cannot show {show!r}. Choose one of {', '.join(VIEWS)}.")
    with opened(lake) as source:
        note = source.past(day)
        path = library.find(tournament, source.lake.inputs / "tournaments")
        simulation = Simulation(source.tables, path, model, day)
        if (window := simulation.definition.window()) and window[0] < simulation.day:
            source.require_lake("A tournament that has begun")
        simulation.add(extras)
    heading = (
        f"{simulation.definition.title} from the end of {simulation.day}: {runs:,} runs, with "
        f"{simulation.played} of {len(simulation.schedule.games)} matches played."
    )
    return source.answer(VIEWS[show](simulation.run(runs, seed)), heading, note, *simulation.notes)
