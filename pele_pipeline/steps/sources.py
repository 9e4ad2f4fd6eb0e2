"""One step per upstream source."""

from functools import partial
from pathlib import Path

import pandas as pd

from pele_pipeline.demo import MARKER
from pele_pipeline.errors import PeleError
from pele_pipeline.lake.tables import TABLES
from pele_pipeline.names import TeamNames
from pele_pipeline.sources import SOURCES, snapshots
from pele_pipeline.sources.source import Rejected, Source
from pele_pipeline.steps.inputs import user_aliases
from pele_pipeline.steps.step import Check, Made, listing, step
from pele_pipeline.steps.task import Task

GROUP = "a_sources"
_CHECKS = {
    "is_fresh": Check("Tonight's download is good; otherwise the last good copy is in use.", True),
    "rows_are_readable": Check("No row was set aside."),
}


def _acquire(source: Source, task: Task) -> Made:
    run = task.run
    if run.mirror and not task.lake.simulated and (Path(run.mirror) / MARKER).exists():
        raise PeleError("PELE_MIRROR holds the demo's made-up data. Use `pele demo` for that.")
    if run.failures and run.failures[-1].startswith("Cannot get"):
        raise PeleError(run.failures[-1])  # the run is lost: do not wait on more downloads
    parsed, record, problem = snapshots.acquire(
        source,
        task.lake.snapshots(source.name),
        run.downloader,
        TeamNames(user_aliases(task.lake)),
        accept=source.name in task.options.accept,
    )
    if parsed is None and source.required:
        raise PeleError(
            f"Cannot get the {source.name} source, and there is no earlier copy: {problem}. "
            "Check the network, set PELE_MIRROR to a copy of the sources, or try `pele demo`."
        )
    if problem and source.name == "results":
        run.alarms.append(f"The last good copy of the results is in use: {problem}.")

    rows, rejected = parsed or (pd.DataFrame(), [])
    status = {
        "source": source.name,
        "state": "missing" if parsed is None else "stale" if problem else "fresh",
        "problem": problem or None,
        "address": " ".join(file["address"] for file in record.get("files", {}).values()) or None,
        "fetched_at": record.get("fetched_at"),
        "sha256": " ".join(snapshots.checksums(record)) or None,
        "row_count": len(rows),
        "latest_record": record.get("summary", {}).get("latest"),
        "credit": source.credit,
        "licence": source.licence,
    }
    return Made(
        {
            source.name: rows,
            "sources": pd.DataFrame([status]),
            "rejected_rows": pd.DataFrame(rejected, columns=Rejected._fields).assign(
                source=source.name
            ),
        },
        {
            "is_fresh": problem,
            "rows_are_readable": listing(
                "See rejected_rows for lines", (row.line for row in rejected)
            ),
        },
        {
            key: value
            for key, value in status.items()
            if value and key not in {"source", "row_count"}
        },
    )


for _source in SOURCES.values():
    step(
        GROUP,
        name=_source.name,
        description=f"{TABLES[_source.name].doc} From {_source.credit}.",
        makes=(_source.name, "sources", "rejected_rows"),
        checks=_CHECKS | {"is_fresh": _CHECKS["is_fresh"]._replace(urgent=_source.feeds_ratings)},
    )(partial(_acquire, _source))
