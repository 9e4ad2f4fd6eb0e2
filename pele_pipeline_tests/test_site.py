"""The static site, in a real browser."""

import re

import pytest

from pele_pipeline import api
from pele_pipeline.errors import PeleError
from pele_pipeline.site import build
from pele_pipeline_tests.support import editing, refresh, sql, write

PAGES = [
    "index",
    "tilt",
    "forecasts",
    "picker",
    "tournaments",
    "accuracy",
    "teams/russia",
    "teams/saarland",
]


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 375, "height": 800})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("requestfailed", lambda request: faults.append(request.url))
    page.on(
        "request", lambda request: request.url.startswith("file:") or faults.append(request.url)
    )
    yield page
    page.close()
    assert not faults


def test_every_link_leads_somewhere(demo):
    pages = list(demo.site.rglob("*.html"))
    assert len(pages) == 228 + 6
    for path in pages:
        links = set(re.findall(r'(?:href|src)="([^"]+)"', path.read_text(encoding="utf-8"))) - {
            "data:,"
        }
        assert links and all((path.parent / link).exists() for link in links), path


@pytest.mark.browser
@pytest.mark.parametrize("name", PAGES)
def test_each_page_is_dated_marked_and_fits_a_phone(demo, page, name):
    page.goto((demo.site / f"{name}.html").as_uri())
    text = page.text_content("body")
    assert str(sql(demo, "FROM about").as_of[0].date()) in text and "SIMULATED" in text
    assert not re.search(r"\b(nan|None)\b", page.content())
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.browser
def test_the_table_sorts_and_searches(demo, page):
    page.goto((demo.site / "index.html").as_uri())
    names = page.locator("#ratings tbody tr:visible td.name")
    ratings = api.ratings(lake=demo.root)
    assert names.all_text_contents() == ratings.team.tolist()
    page.click("th >> text=Tilt")
    assert names.all_text_contents() == ratings.sort_values("tilt", ascending=False).team.tolist()
    page.fill("#search", "curacao")
    assert names.all_text_contents() == ["Curaçao"]
    page.click("text=Curaçao")
    assert "Netherlands Antilles" in page.text_content("svg.chart")


@pytest.mark.browser
@pytest.mark.parametrize("neutral", [True, False])
def test_the_picker_agrees_with_predict(demo, page, neutral):
    page.goto((demo.site / "picker.html").as_uri())
    page.select_option("[name=ground]", index=int(not neutral))
    page.select_option("[name=away]", label="Brazil")
    page.select_option("[name=home]", label="Bolivia")
    page.wait_for_selector("#picked h3:has-text('Bolivia v Brazil')")
    line = api.predict("Bolivia", "Brazil", neutral=neutral, lake=demo.root).iloc[0]
    shown = [float(text.strip("%<>")) for text in page.locator(".outcomes b").all_text_contents()]
    assert shown == pytest.approx(
        [100 * line.p_home, 100 * line.p_draw, 100 * line.p_away], abs=0.51
    )
    cells = api.predict("Bolivia", "Brazil", neutral=neutral, scores=True, lake=demo.root)
    heat = (
        page.locator(".cell").nth(2 * 6 + 1).evaluate("cell => cell.style.getPropertyValue('--p')")
    )
    assert float(heat) == pytest.approx(
        cells.query("home_goals == 2 and away_goals == 1").p.item(), abs=1e-4
    )


def test_source_text_stays_text_and_other_files_are_safe(lake, tmp_path):
    with editing(lake.mirror / "martj42/results.csv") as rows:
        rows["tournament"] = rows.tournament.replace("King's Cup", "<script>alert(1)</script>")
    refresh(lake, "results")
    notes = write(tmp_path / "out/notes.txt", "mine")
    build.build(notes.parent, lake.root)
    text = "".join(path.read_text(encoding="utf-8") for path in notes.parent.rglob("*.html"))
    assert "&lt;script&gt;alert" in text and "<script>alert" not in text and notes.exists()
    with pytest.raises(PeleError, match="would be lost"):
        build.build(write(tmp_path / "blog/index.html", "mine").parent, lake.root)
