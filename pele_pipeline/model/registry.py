"""The rating models. Registering one gives it assets, tables, forecasts and a back-test."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pele_pipeline.model import bayes, elo, pele
from pele_pipeline.model.params import Stored
from pele_pipeline.model.records import Array, History, Replay


class Model(NamedTuple):
    """A rating model."""

    name: str
    builds_on: str | None  # the model whose parameters its fit is handed
    fit: Callable[[History, Mapping[str, float]], Stored]
    replay: Callable[[History, Mapping[str, float]], Replay]
    prior_parts: Callable[[History, Mapping[str, float]], dict[str, Array]]
    fit_doc: str
    replay_doc: str
    key_parameters: tuple[str, ...]


MODELS = {
    model.name: model
    for model in (
        Model(
            "elo", None, elo.fit, elo.replay, lambda history, stored: {},
            "The baseline's ordered logit for win, draw and loss.",
            "The baseline: plain Elo over every team in the source.",
            ("logit_slope", "draw_width"),
        ),
        Model(
            "pele_phase1", None, pele.fit_phase1, pele.replay_phase1, pele.phase1_parts,
            "Phase 1: K, home advantage, travel and altitude, iterated with the GDP prior.",
            "Phase 1 from 1872: zero-sum updates on the harmonic margin, with no pull.",
            ("k_factor", "friendly_shrink", "travel_weight", "altitude_weight", "prior_r_squared"),
        ),
        Model(
            "pele", "pele_phase1", pele.fit_phase2, pele.replay_phase2, pele.phase2_parts,
            "Phase 2: the pull toward GDP and squad value, then Tilt and the score matrix.",
            "Phase 2 from 1872: results push, and the prior pulls a little every day.",
            ("k_factor", "squad_pull_per_year", "squad_value", "squad_age", "dispersion"),
        ),
        Model(
            "bayes", "pele_phase1", bayes.fit, bayes.replay, bayes.prior_parts,
            "Beyond PELE: how fast strength, form, home edge and Tilt drift.",
            "Beyond PELE: a Kalman filter on both sides' goals, with a doubt on each rating.",
            ("drift_sd", "region_sd", "form_sd", "squad_reversion", "value_shift"),
        ),
    )
}  # fmt: skip
