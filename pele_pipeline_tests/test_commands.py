"""The command line and the Python API."""

import json
import re
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from pele_pipeline import api
from pele_pipeline.errors import PeleError
from pele_pipeline.evaluation import value
from pele_pipeline.lake.layout import Lake
from pele_pipeline.lake.tables import TABLES
from pele_pipeline_tests.support import environment, pele, sql, table_of, write

ODDS = "date,home_team,away_team,odds_home,odds_draw,odds_away"


def test_every_format_holds_the_same_data_and_says_that_it_is_simulated(demo):
    plain, as_csv, as_json = (
        pele(demo, "ratings", "--top", 3, "--format", f) for f in ("table", "csv", "json")
    )
    teams = [row["team"] for row in json.loads(as_json.stdout)]
    assert (
        teams
        == [row["team"] for row in table_of(as_csv)]
        == api.ratings(top=3, lake=demo.root).team.tolist()
    )
    assert len(plain.stdout.splitlines()) == 4 and teams[0] in plain.stdout
    assert "SIMULATED" in plain.stderr and table_of(as_csv)[0]["data"] == "simulated"


def test_any_day_has_its_own_teams(demo):
    teams = set(api.ratings("1985-05-05", lake=demo.root).team)
    assert {"Soviet Union", "West Germany"} <= teams and not {
        "Russia",
        "Germany",
        "Estonia",
    } & teams
    past = api.history("USSR", lake=demo.root).set_index("date").rating
    assert (past.index[0].year, past.index[-1].year, past.index.is_unique) == (1946, 1992, True)
    assert (
        past["1985-05-05"]
        == api.ratings(date(1985, 5, 5), lake=demo.root).set_index("team").rating["Soviet Union"]
    )


def test_every_market_comes_from_the_one_matrix(demo):
    (line,) = api.predict("Peru", "Ghana", knockout=True, lake=demo.root).itertuples()
    cells = api.predict("Peru", "Ghana", knockout=True, scores=True, lake=demo.root)
    for market, condition in {
        "p_home": "home_goals > away_goals",
        "p_over_2_5": "home_goals + away_goals > 2.5",
        "p_both_score": "home_goals > 0 and away_goals > 0",
        "p_home_minus_1_5": "home_goals - 1.5 > away_goals",
        "p_home_plus_1_5": "home_goals + 1.5 > away_goals",
    }.items():
        assert getattr(line, market) == pytest.approx(cells.query(condition).p.sum())
    assert line.p_home < line.p_home_advances < line.p_home + line.p_draw
    assert line.gap == pytest.approx(
        line.gap_ratings + line.gap_home + line.gap_travel + line.gap_altitude
    )


def test_the_venue_says_who_is_at_home(demo):
    def predict(*sides, **options):
        return api.predict(*sides, lake=demo.root, **options).iloc[0]

    home, named, reverse = (
        predict("Bolivia", "Brazil"),
        predict("bol", "BRA", venue="la paz"),
        predict("Brazil", "Bolivia", venue="La Paz"),
    )
    assert home.p_home == pytest.approx(named.p_home) == pytest.approx(reverse.p_away)
    third = predict("Bolivia", "Brazil", venue="Lima, Peru")
    assert third.neutral and third.gap_home == 0 and third.gap_travel != 0
    assert predict("Bolivia", "Brazil", neutral=True)[
        ["gap_home", "gap_travel", "gap_altitude"]
    ].tolist() == [0, 0, 0]


@pytest.mark.parametrize("model", ["elo", "pele", "bayes"])
def test_a_past_forecast_is_the_one_made_on_its_eve(demo, model):
    rows = sql(
        demo,
        "SELECT date, home_team, away_team, tournament, city, country, neutral, p_home "
        "FROM eligible_matches "
        "JOIN match_ratings USING (match_id) "
        "WHERE model = ? AND year(date) = 2015 AND day(date) > 1",
        model,
    )
    again = api.predict(rows.drop(columns="p_home"), model=model, lake=demo.root)
    assert len(rows) > 100 and again.p_home.to_numpy() == pytest.approx(
        rows.p_home.to_numpy(), abs=0.004
    )


def test_predict_shows_both_models_and_takes_a_file(demo, tmp_path):
    shown = pele(demo, "predict", "Spain", "Brazil", "--neutral", "--knockout").stdout
    assert all(
        words in shown
        for words in ("\npele ", "\nbayes ", "gap_altitude", "over 2.5", "Spain -1.5")
    )
    file = write(tmp_path / "fixtures.csv", "home,away,neutral", "Spain,Brazil,", "Peru,Chile,no")
    rows = table_of(pele(demo, "predict", "--fixtures", file, "--neutral", "--format", "csv"))
    assert [row["neutral"] for row in rows] == ["True", "False"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "Spian", "Brazil"], "Did you mean Spain"),
        (["predict", "Spain", "ESP"], "cannot play itself"),
        (["predict", "Spain"], "Give two teams"),
        (["predict", "Spain", "Peru", "--venue", "Madird"], "Did you mean Madrid"),
        (["predict", "Spain", "Peru", "--competition", "Frendly"], "(?i)Did you mean friendly"),
        (["predict", "--fixtures", "absent.csv"], "Cannot read absent.csv"),
        (["ratings", "--date", "01/02/2020"], "ambiguous"),
        (["ratings", "--date", "1800-01-01"], "from 1872-11-30"),
        (["ratings", "--model", "magic"], "Choose one of bayes"),
        (["explain", "x'; DROP TABLE teams; --"], "Unknown team"),
        (["explain", "Soviet Union"], "not rated on"),
        (["simulate", "nothing"], "asian-cup-2027"),
        (["refresh", "--select", "correction"], "Did you mean corrections"),
        (["sql", "SELECT nope"], "nope"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_failure_is_a_sentence(demo, arguments, message):
    done = pele(demo, *arguments, code=1)
    assert re.search(message, done.stderr) and not done.stdout


@pytest.mark.parametrize(
    "query",
    [
        "DROP TABLE teams",
        "CREATE TEMP TABLE t AS SELECT 1",
        "SELECT 1; DELETE FROM teams",
        "COPY teams TO '{}'",
        "ATTACH '{}' AS other",
        "FROM read_text('{}')",
        "SET enable_external_access = true",
    ],
)
def test_sql_can_only_read_the_database(demo, tmp_path, query):
    file = write(tmp_path / "mine.csv", "mine")
    with pytest.raises(PeleError):
        api.sql(query.format(file), lake=demo.root)
    assert file.read_text() == "mine\n"


def test_text_never_becomes_a_formula_or_a_terminal_code(demo):
    query = """SELECT '=1+1' AS "@a", -1 AS b, chr(27) || '[2J' AS c"""
    assert (
        pele(demo, "sql", query, "--format", "csv").stdout.splitlines()[1].startswith("'=1+1,-1,")
    )
    assert "\x1b" not in pele(demo, "sql", query).stdout


def test_every_published_table_is_as_declared_and_commented(demo):
    columns = sql(
        demo, "FROM duckdb_columns() WHERE database_name = 'pele' ORDER BY table_name, column_index"
    )
    for table in (table for table in TABLES.values() if table.published):
        found = columns[columns.table_name == table.name][["column_name", "data_type", "comment"]]
        assert found.to_numpy().tolist() == [[c.name, c.type, c.doc] for c in table.columns]
        assert table.doc.startswith("One row per")


def test_the_round_robin_is_a_weighted_mean_of_predictions(demo):
    weights = sql(
        demo,
        "SELECT team, sum(stakes) AS w "
        "FROM (SELECT unnest([home_team, away_team]) AS team, stakes FROM eligible_matches) "
        "JOIN teams USING (team) WHERE active AND team != 'Peru' GROUP BY 1",
    )
    lines = api.predict(
        pd.DataFrame({"home": "Peru", "away": weights.team}), neutral=True, lake=demo.root
    )
    row = sql(demo, "FROM round_robin WHERE model = 'pele' AND team = 'Peru'").iloc[0]
    assert len(lines) == 210
    assert [row.goals_for, row.goals_against] == pytest.approx(
        np.average(lines[["xg_home", "xg_away"]], 0, weights.w)
    )


def test_value_uses_the_backtest_for_the_past_and_the_listed_venue_for_the_future(demo, tmp_path):
    past = sql(
        demo, "FROM backtest_forecasts WHERE model = 'bayes' AND home_score_90 > away_score_90"
    ).iloc[0]
    coming = sql(demo, "FROM forecasts WHERE model = 'bayes' AND neutral ORDER BY date DESC").iloc[
        0
    ]
    file = write(
        tmp_path / "odds.csv",
        ODDS,
        f"{past.date.date()},{past.away_team},{past.home_team},1/1,3/1,2/1",
        f"{coming.date.date()},{coming.home_team},{coming.away_team},2,4,3",
        f"{date.today() + timedelta(300)},Peru,Chile,+100,+300,+200",
        "1999-01-01,Peru,Fiji,2,4,3",
    )
    rows = api.value(file, lake=demo.root)
    assert set(rows.model) == {"bayes"} and rows.odds.tolist() == [2, 4, 3] * 3
    assert rows.p_market[:3].tolist() == pytest.approx([6 / 13, 3 / 13, 4 / 13])
    own = api.predict("Peru", "Chile", model="bayes", lake=demo.root).p_home[0]
    assert rows.p_model[[2, 3, 6]].tolist() == pytest.approx([past.p_home, coming.p_home, own])
    assert rows.won.tolist() == [False, False, True, *[None] * 6]
    assert any("1 rows were passed over" in note for note in rows.attrs["notes"])
    assert not any("interval" in note for note in rows.attrs["notes"])  # of one match


def test_a_return_on_one_match_claims_no_interval(demo, tmp_path):
    past = sql(demo, "FROM backtest_forecasts LIMIT 1").iloc[0]
    generous = f"{past.date.date()},{past.home_team},{past.away_team},3.5,3.5,3.5"
    notes = api.value(write(tmp_path / "odds.csv", ODDS, generous), lake=demo.root).attrs["notes"]
    assert any("1 of the past matches" in note and "too few to judge" in note for note in notes)


def test_output_is_utf8_in_any_locale(demo):
    assert "Curaçao" in pele(demo, "ratings", "--format", "csv", PYTHONIOENCODING="ascii").stdout


def test_staking_by_hand():
    stakes = value.kelly_stake(
        np.array([[0.6, 0.1], [0.5, 0.2]]), np.array([[2.0, 5], [3, 4]]), 0.25
    )
    assert stakes == pytest.approx(np.array([[0.05, 0], [0.0625, 0]]))
    rate, _ = value.return_on_stakes(
        stakes, np.array([[2.0, 5], [3, 4]]), np.array([[1, 0], [0, 1]])
    )
    assert rate == pytest.approx((0.05 - 0.0625) / 0.1125)


def test_reading_loads_neither_dagster_nor_a_compiler(demo):
    program = (
        "import sys; from pele_pipeline import api; api.ratings(); api.predict('Peru', 'Chile');"
        "print(sorted({'dagster', 'numba', 'scipy'} & sys.modules.keys()))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], env=environment(demo), text=True)
        == "[]\n"
    )


def test_with_no_lake_the_shipped_ratings_answer_and_state_their_date(tmp_path):
    none = Lake(tmp_path / "none")
    for command in (
        ["ratings"],
        ["predict", "Bolivia", "Brazil", "--venue", "La Paz"],
        ["simulate", "asian-cup-2027"],
        ["explain", "Norway"],
    ):
        done = pele(none, *command)
        assert done.stdout and "shipped with the package, as of 20" in done.stderr
    for command in (["ratings", "--date", "1954-07-04"], ["simulate", "world-cup-2026"], ["site"]):
        assert "pele refresh" in pele(none, *command, code=1).stderr
    assert not none.root.exists()
