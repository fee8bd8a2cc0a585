"""The report in a real browser: on a phone, on paper, and with a reviewer's text in it."""

import re
import shutil
import subprocess
from datetime import date

import numpy as np
import pandas as pd
import pytest
from browser import chromium

import lofedu
from lofedu.audits import report

OUTSIDE = """width => [...document.querySelectorAll("td, th, p, h1, h2, dd, svg, .field")]
    .filter(e => e.checkVisibility())
    .filter(e => e.getBoundingClientRect().right > width
        || (e.tagName != "svg" && e.scrollWidth > e.clientWidth + 1))
    .map(e => e.textContent)"""
LETTER_SIZES = """texts => texts.map(text =>
    parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a)"""


def castings(rows, seed):
    """Simulated parts with long names for everything."""
    random = np.random.default_rng(seed)
    size, words = random.normal(50, 8, rows), ["burr", "flange", "reworked", "measured", "again"]
    table = {
        "part": [f"Gearbox housing left-hand casting GH-2026-{row:05}" for row in range(rows)],
        "inspection date": pd.date_range("2026-03-01", periods=rows, freq="6h"),
        "station": random.choice(["Measuring machine North", "Measuring machine South"], rows),
        "inspector": random.choice(["Night shift, second inspector", "Day shift, first"], rows),
        "remarks": [" ".join(random.choice(words, random.integers(90))) for _ in range(rows)],
    }
    for at in range(9):
        name = f"outer_bearing_seat_diameter_after_grinding_{at}_micrometers"
        table[name] = (1000 * (at + 1) * size + random.normal(0, 300, rows)).round(3)
    return pd.DataFrame(table)


@pytest.fixture(scope="module")
def wordy():
    new = castings(60, 1)
    for row in range(40, 45):
        new.iloc[row, 5 + row - 40 :: 45 - row] += 9000
    new.iloc[44, 6] = np.nan
    return lofedu.audit(new, id="part", against=castings(300, 0))


@pytest.fixture(scope="module")
def plain():
    """The row "odd" has the smallest x and the largest y."""
    x = np.linspace(10, 20, 80)
    table = pd.DataFrame({"x": x, "y": x + np.random.default_rng(0).uniform(-1, 1, 80)})
    table.loc["odd"] = 9.5, 40
    return lofedu.audit(table.rename(index=str), cutoff=3, scale="standard")


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def opened(browser, markup, width=1100):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.set_content(markup)
    return page


def printed(page, paper):
    """The words of each sheet, in one line."""
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=page.pdf(format=paper))
    return [" ".join(sheet.split()) for sheet in text.decode().split("\f")[:-1]]


@pytest.mark.parametrize("width", [390, 700, 1100])
def test_nothing_is_cut_off_or_tiny(browser, wordy, width):
    page = opened(browser, report.as_html(wordy, top=2), width)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate(OUTSIDE, width) == []
    assert min(page.locator("svg text").evaluate_all(LETTER_SIZES)) >= 10


@pytest.mark.parametrize("width", [390, 600])
def test_tables_are_whole_in_a_notebook(browser, wordy, width):
    markup = wordy._repr_html_() + wordy.explain(wordy.flagged[0])._repr_html_()
    assert opened(browser, markup, width).evaluate(OUTSIDE, width) == []


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_row_prints_on_one_page(browser, wordy, paper):
    page = opened(browser, report.as_html(wordy))
    sheets = [sheet for sheet in printed(page, paper) if re.search("Decision|because its", sheet)]
    assert len(sheets) == len(wordy.flagged) >= 5
    for sheet, label in zip(sheets, wordy.flagged, strict=True):
        assert re.search(f"{date.today()} Row {label} .*because.* distance .*Reviewer Date", sheet)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 672, "height": 900})  # A4, less the margins
    assert page.evaluate(OUTSIDE, 672) == []


@pytest.mark.parametrize(("paper", "words", "sheets"), [("Letter", 120, 1), ("A4", 3000, 4)])
def test_what_a_reviewer_types_is_printed_in_full(browser, plain, paper, words, sheets):
    page = opened(browser, report.as_html(plain))
    blank = len(printed(page, paper))
    typed = {
        "Cause": " ".join(f"w{number}" for number in range(words)),
        "Decision": "Measure <b>again</b>.\nThen release.",
        "Reviewer": "Quality desk",
        "Date": "2026-04-01",
    }
    for name, text in typed.items():
        page.get_by_role("textbox", name=f"{name}, row odd").click()
        page.keyboard.insert_text(text)
    found = printed(page, paper)
    assert re.findall(r"\bw\d+", " ".join(found)) == typed["Cause"].split()
    assert "<b>again</b>. Then release. Reviewer Quality desk Date 2026-04-01" in " ".join(found)
    assert len(found) - blank < sheets


def box(figure, selector):
    return figure.locator(selector).first.evaluate(
        "shape => shape.getBoundingClientRect().toJSON()"
    )


def test_the_charts_stand_upright(browser, plain):
    by_rank, in_order, among, across_k = opened(browser, report.as_html(plain)).locator("svg").all()
    for figure in (by_rank, in_order):
        flag, cutoff, passed = (box(figure, kind) for kind in (".flag", ".cutoff", ".passed"))
        assert flag["bottom"] < cutoff["top"] < passed["top"]
    assert box(by_rank, ".flag")["right"] < box(by_rank, ".passed")["left"]
    assert box(in_order, ".flag")["left"] > box(in_order, ".passed")["right"]
    row, others = box(among, ".flag"), box(among, ".other")
    assert row["bottom"] < others["top"]
    assert row["right"] < others["left"]
    assert row["top"] == pytest.approx(box(among, "text:text-is('40')")["top"] + 7, abs=4)
    assert box(across_k, ".flag")["bottom"] < box(across_k, ".cutoff")["top"]
