"""In the notebooks' exercises, no slip earns a tick, and each slip gets its own hint."""

import re
from functools import cache
from unittest.mock import MagicMock, patch

import nbformat
import pytest
from store_notebooks import NOTEBOOKS

import lofedu
from lofedu.lesson import slips


def cells(number):
    return nbformat.read(NOTEBOOKS[number - 1], 4).cells


def code(number):
    return [cell.source for cell in cells(number) if cell.cell_type == "code"]


@cache
def exercises(number):
    """The point and the blanks of each call of `check`, and the names that the notebook defines."""
    names, figure = {}, {"return_value": (None, [MagicMock()] * 2)}
    with (
        patch.multiple(lofedu, check=MagicMock(), plot=MagicMock(), Playground=MagicMock()),
        patch("matplotlib.pyplot.subplots", **figure),
    ):
        for source in code(number):
            if "getsource" not in source:
                exec(source, names)
        calls = [call for call in lofedu.check.call_args_list if "Ellipsis" in repr(call.kwargs)]
    return [(call.args[0], call.kwargs) for call in calls], names


def answers_of(attempt, point, blanks):
    labels, row_of = point.trace.labels, point.trace.table.row_of
    answers = {step: attempt.value(step) for step in blanks if step != "rd"}
    if "neighbors" in blanks:
        answers["neighbors"] = [labels[row] for row in answers["neighbors"]]
    if "rd" in blanks:
        rds = {label: attempt.value("rd", row_of(label)) for label in blanks["rd"]}
        answers["rd"] = {label: rd for label, rd in rds.items() if rd is not None}
    return answers


@pytest.mark.parametrize(
    ("number", "exercise", "names"),
    [
        (2, 0, ["self_as_neighbor", "wrong_metric"]),
        (2, 1, ["self_as_neighbor", "wrong_metric", "dropped_tie"]),
        (3, 0, ["reversed_rd", "plain_distance", "wrong_metric"]),
        (3, 1, ["reversed_rd", "plain_distance"]),
        (4, 0, list(slips.BY_NAME.keys() - {"dropped_tie", "divided_by_k"})),
        (4, 1, list(slips.BY_NAME)),
        (8, 0, list(slips.BY_NAME.keys() - {"wrong_metric"})),
    ],
)
def test_each_slip_that_the_exercise_allows_is_named(number, exercise, names):
    point, blanks = exercises(number)[0][exercise]
    made = [(slip, attempt) for slip, attempt in slips.attempts(point, names) if attempt.is_typical]
    assert {slip.name for slip, _ in made} == set(names)
    for slip, attempt in made:
        feedback = lofedu.check(point, **answers_of(attempt, point, blanks))
        assert not feedback
        assert feedback.mistakes == (slip.name,)


def test_in_the_worked_example_each_slip_gives_its_own_score():
    assert slips.confusions(exercises(4)[1]["t"].point("D")) == []


@pytest.mark.parametrize(
    ("right", "wrong", "slip"),
    [
        ("", "", None),
        ("max(k_dist(b), dist(a, b))", "dist(a, b)", "plain_distance"),
        ("max(k_dist(b)", "max(k_dist(a)", "reversed_rd"),
        ("lrd(b) / lrd(a)", "lrd(a) / lrd(b)", "inverted_ratio"),
        ("len(neighbors(a))", "k", "divided_by_k"),
        ("len(neighbors(a))", "1", "sum_for_mean"),
        (
            "return len(neighbors(a)) / sum",
            "return 1 / len(neighbors(a)) * sum",
            "missing_reciprocal",
        ),
    ],
)
def test_a_students_code_gets_the_hint_for_its_slip(right, wrong, slip):
    feedback = feedback_on_code(right, wrong)
    assert feedback.mistakes == ((slip,) if slip else ())
    assert bool(feedback) == (slip is None)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("max(k_dist(b), dist(a, b))", "k_dist(b)"),
        ("max(k_dist(b)", "min(k_dist(b)"),
        ("dist(a, b))", "k_dist(a))"),
        ("len(neighbors(a)) / sum(rd", "1 / len(neighbors(a)) / sum(rd"),
        ("len(neighbors(a)) / sum(rd", "1 / len(neighbors(a)) * sum(1 / rd"),
    ],
)
def test_other_wrong_code_earns_no_tick_for_its_density_or_its_score(right, wrong):
    assert [mark.correct for mark in feedback_on_code(right, wrong).marks[-2:]] == [False, False]


def feedback_on_code(right, wrong):
    (given,) = (source for source in code(4) if "def k_dist" in source)
    (marking,) = (source for source in code(4) if "mine =" in source)
    (solution,) = re.findall(
        r"def rd.*(?=assert all)",
        "".join(c.source for c in cells(4) if c.cell_type == "markdown"),
        re.DOTALL,
    )
    names = dict(exercises(4)[1])
    exec(f"{given}\n{solution.replace(right, wrong)}", names)
    exec(marking.replace("lofedu.check", "feedback = lofedu.check"), names)
    return names["feedback"]


def test_the_scores_that_a_textbook_would_give():
    (table,) = (cell.source for cell in cells(4) if "| LOF(7) |" in cell.source)
    seven = lofedu.trace([0, 1, 2, 7, 8, 12], k=2).point(3)
    dropped, by_k = slips.wrong_answers(seven, ["dropped_tie", "divided_by_k"]).values()
    scores = [f"{lof:.2f}" for lof in (seven.lof, *dropped, *by_k)]
    assert re.findall(r"([\d.]+) \|$", table, re.MULTILINE) == scores
