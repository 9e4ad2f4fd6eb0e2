"""penaltyblog's Dixon-Coles, refitted monthly, on the back-test's own matches."""

import time

import numpy as np
import pandas as pd
from penaltyblog.models import DixonColesGoalModel, dixon_coles_weights

from pele_pipeline.evaluation import comparison, scoring
from pele_pipeline_tests.benchmarks.measure import Cost, compare, heading, process, row
from pele_pipeline_tests.support import PELE, sql

WINDOW = pd.DateOffset(years=8)  # its default decay leaves half a percent of weight by then


def fit(matches, day):
    past = matches[matches.date.between(day - WINDOW, day, inclusive="left")]
    model = DixonColesGoalModel(
        np.array(past.home_score_90), np.array(past.away_score_90),
        past.home_team.tolist(), past.away_team.tolist(),
        dixon_coles_weights(past.date), np.array(past.neutral, int),
    )  # fmt: skip
    model.fit()
    return model


def forecasts(matches, start):
    """Its chances for each match from `start` that it can predict, by the match's index."""
    chances = {}
    later = matches[matches.date >= start]
    for month, rows in later.groupby(later.date.dt.to_period("M")):
        model = fit(matches, month.start_time)
        for match in rows.itertuples():
            try:
                grid = model.predict(match.home_team, match.away_team, neutral_venue=match.neutral)
            except ValueError:  # a team that it has not seen, or a negative chance
                continue
            chances[match.Index] = grid.home_draw_away
    return pd.DataFrame.from_dict(chances, "index", columns=scoring.OUTCOME_COLUMNS)


def report(lake, rivals):
    """Time both back-tests, and score every rival on the matches that it shares."""
    ours = process([*PELE, "backtest", *(f"--odds={path}" for path in rivals)], lake)
    matches = sql(lake, "FROM eligible_matches ORDER BY match_id")
    tested = sql(lake, "FROM backtest_forecasts ORDER BY rowid")
    tested.index = matches.index[-len(tested.query("model == 'pele'")) :][
        tested.groupby("model").cumcount()
    ]

    started = time.perf_counter()
    theirs = forecasts(matches, tested.date.min())
    seconds = time.perf_counter() - started
    heading("Work", "Ours", "Peer", "Its time", "Ratio")
    compare("`pele backtest`, whole command", ours, "Dixon-Coles, refitted monthly", Cost(seconds))

    rival = theirs.join(matches[["home_score_90", "away_score_90"]]).assign(
        model="rival", p_score=np.nan
    )
    shared = pd.concat([tested[tested.index.isin(rival.index)], rival])
    scores = pd.concat(
        [
            sql(lake, "FROM backtest_scores WHERE split = 'overall' AND scope != 'all'"),
            comparison.compare(comparison.losses(shared), "pele").assign(scope="Dixon-Coles"),
        ]
    )
    models = ["rival", "elo", "pele", "bayes"]
    heading("Rival", "Matches", *(f"RPS, {model}" for model in models), "Rival less `pele`")
    for scope, rows in scores.set_index("model").groupby("scope"):
        row(
            scope, f"{rows.matches['rival']:,}", *(f"{rows.rps[model]:.4f}" for model in models),
            f"{rows.rps_diff['rival']:+.4f} ± {rows.rps_se['rival']:.4f}",
        )  # fmt: skip
