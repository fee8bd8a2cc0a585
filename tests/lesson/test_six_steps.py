"""The steps as data, for the point B of the class exercise and beside a pile."""

import pytest
from examples import FOUR_POINTS

import lofedu
from lofedu.lesson.notation import FRACTIONS, Notation
from lofedu.lesson.steps import TOPICS, Ball, Lesson, Segment

B = Lesson(lofedu.trace(FOUR_POINTS, 2, "manhattan").point("B"), FRACTIONS)


def test_the_worked_steps_have_the_same_six_headings():
    headings = [B.step(name).heading for name in TOPICS]
    assert list(TOPICS) == ["neighbors", "k_distance", "rd", "lrd", "ratios", "lof"]
    assert [line for line in B.point.steps().text().splitlines() if line in headings] == headings


def test_each_step_ends_with_its_result():
    assert [str(B.step(name).equation.rights[-1]) for name in TOPICS] == [
        "{A, C}",
        "1",
        "max(k-dist(n), dist(B, n))",
        "1/2 = 0.5",
        "LRD(n) / (1/2)",
        "4/3 ≈ 1.333",
    ]


def test_rd_runs_from_the_neighbor_to_the_edge_of_its_ball():
    step = B.step("rd")
    assert (step.lines[0].cells, step.lines[0].winners) == (["A", "2", "1", "2"], (1,))
    assert step.balls[0] == Ball("theirs", 0, 2)
    assert step.segments[0] == Segment("reach", 0, "2", 2, from_neighbor=True)


def test_the_other_direction_collapses_to_the_own_k_distance():
    rd, lrd = (B.step(name, reverse=True) for name in ("rd", "lrd"))
    assert (rd.lines[0].cells, rd.lines[0].winners) == (["A", "1", "1", "1"], (1, 2))
    assert (rd.balls, rd.is_wrong, lrd.is_wrong) == ([Ball("own", 1, 1)], True, True)
    assert (lrd.equation.rights[-1], lrd.mean) == ("1", 1)
    assert B.step("lof", reverse=True) == B.step("lof")


def test_a_view_may_list_fewer_neighbors():
    point = lofedu.trace([0] * 20 + [1, 1.1, 1.25, 1.45, 9], 4).point(20)
    step = Lesson(point, Notation(most_lines=2)).step("lof")
    assert (len(step.lines), step.unlisted) == (2, 21)
    assert str(step.equation.rights[1]).endswith("+ …) / 23")


def test_an_unknown_step():
    with pytest.raises(lofedu.InputError, match="Unknown step 'table'"):
        B.step("table")
