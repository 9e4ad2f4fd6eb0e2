"""The back-test on the real history. The bounds are just above the figures in docs/accuracy.md."""

import pytest

from pele_pipeline_tests.support import pele, sql

pytestmark = pytest.mark.real_data


def overall(lake, scope):
    query = "FROM backtest_scores WHERE scope = ? AND split = 'overall'"
    return sql(lake, query, scope).set_index("model")


def test_each_model_beats_the_one_before(backtested):
    scores = overall(backtested, "all")
    assert scores.matches["pele"] == pytest.approx(7780, abs=10)
    assert scores.rps["elo"] == pytest.approx(0.1689, abs=0.0001)
    assert scores.rps["bayes"] < 0.1620 < scores.rps["pele"] < 0.1645 < scores.rps["pele_phase1"]
    assert scores.rps_diff["bayes"] < -2 * scores.rps_se["bayes"]


def test_against_spi_and_the_market(backtested):
    assert overall(backtested, "spi_2019_2023.csv").rps_diff["rival"] > 0.004
    market = overall(backtested, "odds_2014_2026.csv")
    assert market.matches["rival"] == 1081
    assert market.rps["rival"] == pytest.approx(0.1458, abs=0.0001)
    assert market.rps["bayes"] < 0.1495


def test_draws_come_at_their_forecast_rates(backtested):
    rates = sql(backtested, "FROM backtest_calibration WHERE model = 'pele'").set_index("event")
    error = (rates.predicted - rates.observed).abs()
    assert error["draw"] < 0.01 and error["goalless"] < 0.007 and error["blowout"] < 0.01


def test_elo_favourites_at_world_cups(backtested):
    rows = sql(backtested, "FROM world_cup_favourites WHERE model = 'elo' ORDER BY year")
    # The tutorial stops before the 2026 final, which its favourite Spain won.
    assert rows[["favourite_won", "decisive"]].to_numpy().tolist() == [
        [37, 51], [36, 51], [35, 49], [66 + 1, 79 + 1],
    ]  # fmt: skip


def test_value_reports_its_real_return(backtested, data):
    done = pele(backtested, "value", data / "rivals/odds_2014_2026.csv", "--format", "csv")
    assert done.stdout.count("\nbayes,") == 3 * 1081
    assert "95% interval" in done.stderr and "not betting advice" in done.stderr
