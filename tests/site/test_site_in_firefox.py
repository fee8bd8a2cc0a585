import pytest
from firefox import firefox, until
from site_tools import IS_AT_REST, ROOT

import lofedu
from lofedu.site.links import from_link


@pytest.fixture(scope="module")
def tab():
    with firefox() as started:
        yield started


def test_a_drag_changes_the_score_and_the_link(tab, site):
    tab.goto(site.url + "playground.html")
    until(lambda: tab.evaluate(f"({IS_AT_REST})()"))
    tab.drag('[data-point="P"]', 20, -90)
    until(lambda: tab.evaluate(f"({IS_AT_REST})() && location.hash.includes('points')"))
    state = from_link(tab.evaluate("location.hash")[1:])
    lof = lofedu.trace(state["points"], state["k"], labels=state["labels"]).point("P").lof
    assert lof > 2.2
    assert float(tab.text('[data-field="lof"]')) == pytest.approx(lof, abs=0.006)


def test_the_calculator_scores_a_file_and_an_exercise(tab, site):
    tab.goto(site.url + "calculator.html")
    path = ROOT / "docs" / "examples" / "measurements.csv"
    tab.do("input.setFiles", element=tab.element("[name=file]"), files=[str(path)])
    expected = lofedu.audit(path)
    until(lambda: f"Row {expected.flagged[0]} is flagged" in tab.text("#explanation"))
    assert tab.text("#rows").count("flagged") == len(expected.flagged)
    tab.drag("[name=exercise]")
    until(lambda: "7/8" in tab.text("#rows"))
    tab.drag("#rows label:nth-child(2)")
    until(lambda: "Row B is not flagged" in tab.text("#explanation"))
    assert "4/3" in tab.text("#explanation")
