"""The definitions for one lake."""

import dagster as dg

from pele_pipeline.lake.layout import Lake
from pele_pipeline.orchestration.assets import asset_of
from pele_pipeline.orchestration.resources import LakeRun
from pele_pipeline.steps import STEPS, graph

NIGHTLY_CRON, REFIT_CRON = "0 5 * * *", "0 3 1 * *"  # UTC


def definitions(lake: Lake, nightly_cron: str = NIGHTLY_CRON) -> dg.Definitions:
    """Assets, jobs and schedules. Steps share one process, ten times quicker at this size."""
    folder = str(lake.root)
    nightly = dg.AssetSelection.assets(*(step.name for step in STEPS.values() if step.nightly))
    refresh = dg.define_asset_job(
        "refresh", nightly, description="Download, replay from 1872 and publish."
    )
    refit = dg.define_asset_job(
        "refit",
        nightly,
        description="A refresh that fits the parameters again.",
        config={"resources": {"lake": {"config": {"folder": folder, "refit": True}}}},
    )
    backtest = dg.define_asset_job(
        "backtest",
        dg.AssetSelection.assets(*graph.downstream("backtest_parameters")),
        description="Fit on the past alone, score what followed, and publish the proof.",
    )
    schedules = [
        dg.ScheduleDefinition(
            name, job=job, cron_schedule=cron, execution_timezone="UTC",
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
        for name, job, cron in (
            ("nightly_refresh", refresh, nightly_cron), ("monthly_refit", refit, REFIT_CRON),
        )
    ]  # fmt: skip
    return dg.Definitions(
        assets=[asset_of(step) for step in STEPS.values()],
        jobs=[refresh, refit, backtest],
        schedules=schedules,
        resources={"lake": LakeRun(folder=folder)},
        executor=dg.in_process_executor,
    )
