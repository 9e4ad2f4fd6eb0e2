"""Dagster's run history, kept inside the lake and shared by the CLI and the UI."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from filelock import FileLock

from pele_pipeline.files import replacing
from pele_pipeline.lake.layout import Lake

KEPT_RUNS = 200

# There is no limit on concurrent runs: the lake's lock orders them, and a killed run, which
# Dagster never sees end, would hold a queue's only place for ever.
_SETTINGS = """\
telemetry:
  enabled: false
nux:
  enabled: false
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
"""


@contextmanager
def opened(lake: Lake) -> Iterator[dg.DagsterInstance]:
    """The lake's instance, made if need be, without its oldest runs."""
    lake.create()
    lake.dagster_home.mkdir(exist_ok=True)
    with FileLock(lake.dagster_home / "setup.lock"):
        if not (lake.dagster_home / "dagster.yaml").exists():
            with replacing(lake.dagster_home / "dagster.yaml") as scratch:
                scratch.write_text(_SETTINGS, encoding="utf-8")
        instance = dg.DagsterInstance.from_config(str(lake.dagster_home))
        for run_id in instance.get_run_ids()[KEPT_RUNS:]:
            instance.delete_run(run_id)
    with instance:
        yield instance
