"""Scores, escapes, charts and tables, whichever view they end up in."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from browser import chromium
from hypothesis import given
from hypothesis import strategies as st

import lofedu
from lofedu.render import html, svg
from lofedu.render.chart import Axis, Chart
from lofedu.render.document import Bar, Grid, Link
from lofedu.render.escape import shortened, width
from lofedu.render.numbers import score
from lofedu.scores.verdict import band, is_above


@pytest.mark.parametrize(
    ("lof", "shown"),
    [(2, "2.00"), (1.2499, "1.25"), (1.2504, "1.2504"), (1.5 + 1e-13, "1.50"), (1234.5, "1234")],
)
def test_a_score_has_the_digits_that_it_needs(lof, shown):
    assert score(lof) == shown


@given(st.sampled_from([0.95, 1.25, 1.5, 3, 1.73219, 250.4]), st.floats(-12, -1), st.booleans())
def test_a_shown_score_gets_the_verdict_of_the_true_one(edge, power, is_higher):
    lof = edge * (1 + (1 if is_higher else -1) * 10**power)
    shown = float(score(lof, cutoff=edge))
    assert (band(shown), is_above(shown, edge)) == (band(lof), is_above(lof, edge))


def test_wide_letters_count_twice():
    assert (width("서울"), width("e\u0301")) == (4, 1)
    assert (shortened("서울특별시", 7), shortened("short", 7)) == ("서울특…", "short")


def test_svg_keeps_text_as_text():
    name = '<b> & "x"\x00\uffff'
    picture = ElementTree.fromstring(svg.picture(10, 10, name, [svg.text(name, 1.0, 2.0)]))
    assert picture[0].text == picture.get("aria-label") == '<b> & "x"\\x00\\uffff'


@pytest.mark.parametrize("is_log", [False, True])
def test_a_chart_rises_to_the_top_right_and_agrees_with_its_ticks(is_log):
    chart = Chart(Axis("x", 10, 40), Axis("y", 1, 6, is_log), 400, 300)
    chart.dots([20, 30], [2, 5], "data")
    picture = ElementTree.fromstring(chart.svg("two dots"))
    path = picture.find("{*}path[@class='dots data']").get("d")
    (x1, y1), (x2, y2) = np.array(re.findall(r"M([\d.]+) ([\d.]+)", path), dtype=float)
    assert x1 < x2
    assert y1 > y2
    ticks = {text.text: text.attrib for text in picture.findall("{*}text[@class='tick']")}
    assert float(ticks["30"]["x"]) == pytest.approx(x2, abs=1)
    assert float(ticks["5"]["y"]) == pytest.approx(y2, abs=5)


def test_links_and_bars_in_a_table():
    table = html.body([Grid(["row", "share"], [[Link("<A>", '#a"'), Bar("50%", 0.5)]], "lr")])
    assert '<a href="#a&quot;">&lt;A&gt;</a>' in table
    assert "width:3.50em" in table


def test_nothing_is_clipped_at_any_width():
    values = np.random.default_rng(0).normal(size=(30, 7)) * [1, 1e-7, 1e9, 1, 1, 1, 1]
    labels = [f"a_label_that_is_long_and_has_no_spaces_{row}" for row in range(30)]
    traces = [lofedu.trace(values, 9, scale="robust", labels=labels), lofedu.trace(values, 3)]
    content = "".join(
        t._repr_html_() + t.point(t.labels[0]).steps(expand=t.k == 3 or None).html() for t in traces
    )
    clipped = """() => [document.documentElement, ...document.querySelectorAll(".scroll, p")]
        .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"""
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(html.page("", content, "body { font: 14px system-ui }"))
        for pixels in (300, 360, 420, 500, 640, 820):
            page.set_viewport_size({"width": pixels, "height": 800})
            assert page.evaluate(clipped) == []
