"""The pipeline's steps, free of Dagster: each reads declared tables and makes others."""

from pele_pipeline.steps import (
    backtest,
    forecasts,
    inputs,
    matches,
    models,
    publish,
    sources,
    teams,
)
from pele_pipeline.steps.step import STEPS

__all__ = [
    "STEPS",
    "backtest",
    "forecasts",
    "inputs",
    "matches",
    "models",
    "publish",
    "sources",
    "teams",
]
