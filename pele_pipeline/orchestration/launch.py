"""Starts a job, or the UI, from the command line."""

import os
import socket
import sys
from collections.abc import Collection
from typing import Any, NoReturn

import dagster as dg

from pele_pipeline.errors import PeleError
from pele_pipeline.files import read_json
from pele_pipeline.lake.layout import Lake
from pele_pipeline.orchestration import instance
from pele_pipeline.orchestration.factory import definitions


def run(lake: Lake, job: str, assets: Collection[str] | None = None, **options: Any) -> None:
    """Run a job, or some of its assets. Raises if it failed or had to fall back on old results."""
    config = {
        "resources": {"lake": {"config": {"folder": str(lake.root), **options}}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    with instance.opened(lake) as history:
        result = (
            definitions(lake)
            .resolve_job_def(job)
            .execute_in_process(
                config,
                instance=history,
                asset_selection=None if assets is None else list(map(dg.AssetKey, assets)),
                raise_on_error=False,
            )
        )
    for record in lake.runs.glob(f"[0-9]*-{result.run_id}.json"):
        if problems := read_json(record).get("problems"):
            raise PeleError("\n".join(problems))
    if not result.success:
        errors = [getattr(event.event_specific_data, "error", None) for event in result.all_events]
        error = next(filter(None, errors), None)
        while error and error.cause:
            error = error.cause
        cause = error.message.strip() if error else "it was interrupted"
        raise PeleError(
            f"The run stopped: {cause}. The published database is unchanged; run it again."
        )


def serve(lake: Lake, port: int) -> NoReturn:
    """Become Dagster's UI and daemon, on loopback."""
    try:  # Dagster would leave its daemon running with no UI
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise PeleError(f"Port {port} is taken. Choose another with --port.") from error
    with instance.opened(lake):
        os.environ.update(DAGSTER_HOME=str(lake.dagster_home), PELE_LAKE=str(lake.root))
    if (mirror := os.environ.get("PELE_MIRROR")) and "://" not in mirror:
        os.environ["PELE_MIRROR"] = os.path.abspath(mirror)  # noqa: PTH100
    os.chdir(lake.dagster_home)  # Dagster would let a stray .env file override the settings
    command = "dagster dev -m pele_pipeline.orchestration.definitions --host 127.0.0.1 --port"
    os.execv(sys.executable, [sys.executable, "-W", "ignore", "-m", *command.split(), str(port)])
