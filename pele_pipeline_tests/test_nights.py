"""The nightly run: fixes, the archive, and everything that can go wrong."""

import errno
import json
import os
import resource
import shutil
import signal
import subprocess
from datetime import date, timedelta

import duckdb
import pandas as pd
import pytest

from pele_pipeline import api
from pele_pipeline.api import health
from pele_pipeline.errors import PeleError
from pele_pipeline.lake import store
from pele_pipeline.lake.layout import Lake
from pele_pipeline.lake.tables import TABLES
from pele_pipeline_tests.support import (
    PELE,
    editing,
    environment,
    free_port,
    pele,
    refresh,
    sql,
    stored,
    table_of,
    wait_for,
    write,
)

CORRECTIONS = "action,date,home_team,away_team,home_score,away_score,tournament,reason"
RATINGS = "SELECT model, team, rating FROM ratings ORDER BY ALL"


def latest(lake, count=1):
    rows = sql(
        lake,
        "FROM matches WHERE home_score > away_score ORDER BY date DESC, home_team LIMIT ?",
        count,
    )
    return list(rows.assign(date=rows.date.dt.date).itertuples())


def failed(lake):
    return {item.name: item.detail for item in health.failed_checks(lake)}


def test_corrections_change_add_and_drop_without_downloading_or_refitting(demo, lake):
    changed, dropped, agreed = latest(lake, 3)
    write(
        lake.inputs / "corrections.csv",
        CORRECTIONS,
        f"change,{changed.date},{changed.away_team},{changed.home_team},9,0,,sides swapped",
        f"Drop,{dropped.date},{dropped.home_team},{dropped.away_team},,,,never played",
        "add,2020-02-02,peru,CHI,3,3,Friendly,missing",
        f"change,{agreed.date},{agreed.home_team},{agreed.away_team},"
        f"{agreed.home_score},{agreed.away_score},,fixed since",
        "change,1999-09-09,Peru,Fiji,1,0,,no such match",
    )
    lake.mirror.rename(lake.root / "gone")
    done = pele(lake, "refresh", "--select", "corrections")
    assert (
        "1 added, 1 altered, 1 removed" in done.stderr
        and "_fit" in done.stderr
        and "fitting" not in done.stderr
    )

    status = sql(lake, "SELECT status FROM correction_status ORDER BY line").status.tolist()
    assert status == ["applied", "applied", "applied", "needless", "unmatched"]
    assert {
        "corrected_results.corrections_match",
        "corrected_results.corrections_are_needed",
    } <= failed(lake).keys()
    changes = sql(lake, "FROM changes")
    assert changes[changes.kind == "altered"].after.item().startswith("0-9")
    moves = changes[changes.kind == "rating"].set_index("subject").points
    assert moves[changed.away_team] > 5 and moves[changed.home_team] < -5
    for table in ("parameters", "sources"):
        pd.testing.assert_frame_equal(stored(lake, table), stored(demo, table))
    pele(lake, "status", code=1)


def test_a_correction_can_move_a_match_and_one_added_twice_counts_once(lake):
    (match,) = latest(lake)
    write(
        lake.inputs / "corrections.csv",
        f"{CORRECTIONS},new_date",
        f"change,{match.date},{match.home_team},{match.away_team},,,,misdated,2020-03-03",
        *["add,2020-02-02,Peru,Fiji,3,3,Friendly,missing"] * 2,
    )
    refresh(lake, only=["corrections", "corrected_results"])
    assert stored(lake, "correction_status").status.tolist() == ["applied", "applied", "needless"]
    rows = stored(lake, "source_matches").query("corrected")
    assert rows.date.astype(str).tolist() == ["2020-02-02", "2020-03-03"]
    assert rows.home_score.tolist() == [3, match.home_score]


def test_a_wrong_correction_stops_the_night_and_loses_nothing(lake):
    before = lake.database.read_bytes()
    write(
        lake.inputs / "corrections.csv",
        CORRECTIONS,
        "add,2020-02-02,Pery,Chile,3,3,Friendly,missing",
    )
    with pytest.raises(PeleError, match=r"line 2: Unknown team 'Pery'\. Did you mean Peru"):
        refresh(lake, "corrections")
    assert lake.database.read_bytes() == before


def test_user_fixtures_are_forecast_and_bad_ones_set_aside(lake):
    soon = date.today() + timedelta(200)
    write(
        lake.inputs / "fixtures.csv",
        "date;home;away;city;neutral;knockout",
        f"{soon};Brazil;Bolivia;La Paz;;", f"{soon};Spain;Italy;;yes;yes", f"{soon};Spian;Italy;;;",
    )  # fmt: skip
    refresh(lake, "user_fixtures")
    rows = sql(lake, "FROM forecasts WHERE date = ? AND model = 'pele' ORDER BY home_team", soon)
    asked = [
        api.predict("Brazil", "Bolivia", venue="La Paz", lake=lake.root),
        api.predict("Spain", "Italy", neutral=True, knockout=True, lake=lake.root),
    ]
    assert rows.p_home.tolist() == pytest.approx([one.p_home[0] for one in asked])
    assert (
        rows.p_home_advances[1] == pytest.approx(asked[1].p_home_advances[0])
        and asked[0].gap_home[0] < 0
    )
    assert (
        "Did you mean Spain"
        in sql(lake, "FROM rejected_rows WHERE source = 'fixtures' AND line = 4").reason.item()
    )


def test_too_many_fixtures_are_refused(lake):
    write(lake.inputs / "fixtures.csv", "date,home,away", *["2099-01-01,Peru,Chile"] * 5_001)
    with pytest.raises(PeleError, match="limit of 5,000 rows"):
        refresh(lake, only=["user_fixtures"])
    many = pd.DataFrame({"home": ["Peru"] * 25_001, "away": "Chile"})
    with pytest.raises(PeleError, match="at most 25,000 fixtures"):
        api.predict(many, scores=True, lake=lake.root)


def test_the_archive_only_grows_and_scores_the_last_word_before_each_match(lake):
    today = date.today()
    results = lake.mirror / "martj42/results.csv"
    (match,) = latest(lake)
    original = results.read_bytes()
    first = {path: path.read_bytes() for path in lake.archive.iterdir()}
    with editing(results) as rows:
        rows.loc[
            (rows.date == str(match.date)) & (rows.home_team == match.home_team),
            ["home_score", "away_score"],
        ] = "NA"
    refresh(lake, as_of=match.date - timedelta(1), accept=("results",))
    said = sql(
        lake,
        "FROM forecasts WHERE model = 'pele' AND date = ? AND home_team = ?",
        match.date,
        match.home_team,
    )
    results.write_bytes(original)
    refresh(lake, as_of=today)
    refresh(lake, "forecast_archive")

    assert len(list(lake.archive.iterdir())) == len(first) + 2
    assert all(path.read_bytes() == data for path, data in first.items())
    record = sql(lake, "FROM track_record WHERE model = 'pele'")
    assert record[["live", "matches"]].to_numpy().tolist() == [[False, 1]]
    assert record.rps[0] == pytest.approx(((1 - said.p_home[0]) ** 2 + said.p_away[0] ** 2) / 2)


def test_old_results_are_published_but_never_quietly(lake, server):
    assert {row["attention"] for row in table_of(pele(lake, "status", "--format", "csv"))} == {
        "False"
    }
    write(lake.mirror / "martj42/results.csv", "<html>Checking your browser</html>")
    done = pele(lake, "refresh", code=1, PELE_WEBHOOK=server.url)
    assert "last good copy of the results" in done.stderr
    assert "web page" in json.loads(server.requests[0][1])["text"]
    status = {row["name"]: row for row in table_of(pele(lake, "status", "--format", "csv", code=1))}
    assert status["results"]["state"] == "stale" and status["last run"]["state"] == "degraded"
    assert "download of results failed" in pele(lake, "ratings").stderr


def test_a_first_run_that_cannot_reach_a_source_says_what_to_do(tmp_path):
    lake = Lake(tmp_path / "new")
    hook = f"http://127.0.0.1:{free_port()}/secret"
    done = pele(
        lake, "refresh", code=1, PELE_MIRROR=f"http://127.0.0.1:{free_port()}", PELE_WEBHOOK=hook
    )
    assert all(
        words in done.stderr for words in ("results source", "PELE_MIRROR", "pele demo", "webhook")
    )
    assert done.stderr.count("Cannot get") == 1 and "secret" not in done.stderr
    assert not lake.database.exists()


def test_simulated_data_cannot_enter_a_real_lake(demo, tmp_path, monkeypatch):
    monkeypatch.setenv("PELE_MIRROR", str(demo.mirror))
    with pytest.raises(PeleError, match="made-up data"):
        refresh(Lake(tmp_path / "real"), only=["results"])


def test_without_valuations_the_gdp_prior_serves_and_every_output_says_so(demo, tmp_path):
    lake = Lake(tmp_path / "bare")
    lake.create(simulated=True)
    shutil.copytree(
        demo.mirror, lake.mirror, ignore=shutil.ignore_patterns("transfermarkt", "fifa")
    )
    pele(lake, "refresh")
    assert api.ratings(lake=lake.root).rating.mean() == pytest.approx(1500)
    for command in (
        ["ratings"],
        ["predict", "Peru", "Chile"],
        ["explain", "Peru"],
        ["sql", "FROM teams"],
    ):
        assert "No player valuations" in pele(lake, *command).stderr
    assert "No player valuations" in (lake.site / "teams/peru.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("moment", ["tables/rating_states/.*.partial", ".pele.duckdb.partial"])
def test_a_kill_leaves_the_database_whole_and_the_next_run_clean(demo, lake, moment):
    before = lake.database.read_bytes()
    run = subprocess.Popen([*PELE, "refresh"], env=environment(lake), stderr=subprocess.DEVNULL)
    while not list(lake.root.glob(moment)):
        assert run.poll() is None
    os.kill(run.pid, signal.SIGKILL)
    run.wait()
    assert lake.database.read_bytes() == before
    assert "interrupted" in pele(lake, "status", code=1).stdout
    refresh(lake)
    pd.testing.assert_frame_equal(sql(lake, RATINGS), sql(demo, RATINGS))
    assert not list(lake.root.rglob("*.partial*"))


def test_a_full_disk_leaves_the_database_whole(lake):
    before = lake.database.read_bytes()

    def small_disk():  # no file may grow past half of the database
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2,) * 2)

    command = [*PELE, "refresh", "--select", "database"]
    done = subprocess.run(
        command, env=environment(lake), preexec_fn=small_disk, capture_output=True, text=True
    )
    assert (
        done.returncode == 1 and "Free some space" in done.stderr and "Traceback" not in done.stderr
    )
    assert lake.database.read_bytes() == before
    refresh(lake, "database")
    assert len(api.ratings(lake=lake.root)) == 211


def test_a_failed_or_invalid_write_keeps_the_good_table(lake, monkeypatch):
    rows, before = stored(lake, "ratings"), lake.part("ratings", "ratings").read_bytes()
    for broken, rule in (
        (pd.concat([rows, rows]), "unique"),
        (rows.assign(rating=9e9), "rating BETWEEN"),
        (rows.assign(team=None), "null"),
    ):
        with pytest.raises(PeleError, match=rule):
            store.conform(TABLES["ratings"], broken)

    def half_write(table, path, **_):
        path.write_bytes(b"PAR1")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(store.parquet, "write_table", half_write)
    with pytest.raises(OSError, match="No space"):
        refresh(lake, only=["ratings"])
    assert lake.part("ratings", "ratings").read_bytes() == before


def test_half_a_fix_is_never_published(lake):
    (match,) = latest(lake)
    write(
        lake.inputs / "corrections.csv",
        CORRECTIONS,
        f"drop,{match.date},{match.home_team},{match.away_team},,,,x",
    )
    refresh(lake, only=["corrections", "corrected_results"])
    with pytest.raises(PeleError, match="--select corrected_results`"):
        refresh(lake, "database")
    refresh(lake, "corrected_results")
    assert latest(lake) != [match]


def test_two_runs_take_turns_under_an_open_notebook(lake):
    (match,) = latest(lake)
    write(
        lake.inputs / "corrections.csv",
        CORRECTIONS,
        f"drop,{match.date},{match.home_team},{match.away_team},,,,x",
    )
    with duckdb.connect(lake.database, read_only=True) as notebook:
        count = notebook.execute("SELECT count(*) FROM matches").fetchone()[0]
        runs = [
            subprocess.Popen(
                [*PELE, "refresh"], env=environment(lake), stderr=subprocess.PIPE, text=True
            )
            for _ in "ab"
        ]
        states = set()

        def finished():
            states.add(
                sum(
                    json.loads(p.read_text())["state"] == "running"
                    for p in lake.runs.glob("[0-9]*.json")
                )
            )
            return all(run.poll() is not None for run in runs)

        wait_for(finished)
        assert [run.returncode for run in runs] == [0, 0] and max(states) == 1
        assert sum("Waiting for another run" in run.stderr.read() for run in runs) == 1
        assert notebook.execute("SELECT count(*) FROM matches").fetchone()[0] == count
        assert len(sql(lake, "FROM matches")) == count - 1


def test_a_lake_can_be_moved_and_a_newer_format_is_refused(demo, lake, tmp_path):
    moved = Lake(lake.root.rename(tmp_path / "it's [a] lake=*"))
    refresh(moved, "ratings")
    pd.testing.assert_frame_equal(sql(moved, RATINGS), sql(demo, RATINGS))
    write(moved.root / "lake.json", '{"format_version": 2}')
    with pytest.raises(PeleError, match="Upgrade"):
        api.ratings(lake=moved.root)
