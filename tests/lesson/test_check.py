"""`check` against slips that are made here by hand, with none of lofedu's code."""

from fractions import Fraction
from statistics import mean

import pytest
from examples import FOUR_POINTS, problems, trace_of
from hypothesis import given

import lofedu
from lofedu.lesson.slips import SLIPS

POINTS = {"A": (0, 0), "B": (1, 0), "C": (1, 2), "D": (4, 1), "E": (9, 3), "F": (6, 7), "G": (5, 0)}
TRACE = lofedu.trace(POINTS, 2, "manhattan")
D = lofedu.trace(FOUR_POINTS, 2, "manhattan").point("D")


def by_hand(a, slip=None):
    def dist(p, q):
        gaps = [abs(x - y) for x, y in zip(POINTS[p], POINTS[q], strict=True)]
        return max(gaps) if slip == "wrong_metric" else sum(gaps)

    def candidates(p):
        return [q for q in POINTS if q != p or slip == "self_as_neighbor"]

    def k_dist(p):
        return sorted(dist(p, q) for q in candidates(p))[1]

    def neighbors(p):
        near = sorted(
            (q for q in candidates(p) if dist(p, q) <= k_dist(p)), key=lambda q: dist(p, q)
        )
        return near[:2] if slip == "dropped_tie" else near

    def average(values):
        return {"sum_for_mean": sum(values), "divided_by_k": sum(values) / 2}.get(
            slip, mean(values)
        )

    def lrd(p):
        floor = {"reversed_rd": lambda q: k_dist(p), "plain_distance": lambda q: 0}.get(
            slip, k_dist
        )
        return 1 / average([max(floor(q), dist(p, q)) for q in neighbors(p)])

    power = -1 if slip == "inverted_ratio" else 1
    lof = average([(lrd(q) / lrd(a)) ** power for q in neighbors(a)])
    return {
        "k_distance": k_dist(a),
        "neighbors": set(neighbors(a)),
        "lrd": lrd(a),
        "lof": -lof if slip == "minus_sign" else lof,
    }


@pytest.mark.parametrize("slip", [s.name for s in SLIPS if s.name != "missing_reciprocal"])
def test_each_slip_is_named_wherever_it_changes_an_answer(slip):
    changed = 0
    for label in POINTS:
        for quantity, answer in by_hand(label, slip).items():
            feedback = lofedu.check(TRACE.point(label), **{quantity: answer})
            right = by_hand(label)[quantity]
            if answer == (right if quantity == "neighbors" else pytest.approx(right)):
                assert (feedback.correct, feedback.mistake) == (True, None)
            else:
                changed += 1
                assert not feedback.correct
                assert slip in feedback.mistakes
    assert changed


@given(problems())
def test_right_answers_pass_when_rounded_and_wild_ones_get_no_guess(problem):
    point = trace_of(*problem).point(0)
    rounded = {name: f"{getattr(point, name):.3g}" for name in ("k_distance", "lrd", "lof")}
    assert lofedu.check(point, neighbors=[n.label for n in point.neighbors], **rounded).correct
    wild = lofedu.check(point, lof=-1e9)
    assert (wild.correct, wild.mistake) == (False, None)


@pytest.mark.parametrize("lof", [2, "2", Fraction(2), "4/2", "2,0", 0.67 / 0.33])
def test_ways_to_write_a_number(lof):
    assert lofedu.check(D, lof=lof, lrd="1/3").correct


@pytest.mark.parametrize("neighbors", [["C", "A"], {"A", "C"}, "AC", ["a", "c"], "A, C", "{A, C}"])
def test_ways_to_write_neighbors(neighbors):
    assert lofedu.check(D, neighbors=neighbors).correct


@pytest.mark.parametrize(
    ("answer", "mistake"),
    [
        ({"lof": 1.5}, "reversed_rd"),
        ({"lof": 0.5}, "inverted_ratio"),
        ({"lof": 2.17}, "wrong_metric"),
        ({"lrd": 3}, "missing_reciprocal"),
        ({"lof": 2.6}, None),
    ],
)
def test_the_class_exercise(answer, mistake):
    feedback = lofedu.check(D, **answer)
    assert (feedback.correct, feedback.mistake) == (False, mistake)
    assert not any(sign.isdigit() for sign in str(feedback))


def test_several_matching_slips_are_all_told():
    feedback = lofedu.check(D.trace.point("B"), lrd=1)
    assert feedback.mistakes[:2] == ("reversed_rd", "plain_distance")
    assert "Several slips" in str(feedback)


def test_a_new_point_can_be_checked():
    point = D.trace.score_new({"E": (6, 4)}).point("E")
    assert lofedu.check(point, lof=3.75).correct
    assert lofedu.check(point, lrd=1 / 8).mistake == "reversed_rd"


def test_a_large_answer_may_be_rounded_to_a_whole_number():
    assert lofedu.check(lofedu.trace([0, 103.4, -103.1], 2).point(0), k_distance=103).correct


def test_a_blank_is_neither_right_nor_a_slip():
    feedback = lofedu.check(D, lof=...)
    assert (feedback.correct, feedback.mistake) == (False, None)
    assert "your answer" in feedback._repr_html_()


@pytest.mark.parametrize(
    ("answer", "message"),
    [({}, "nothing to check"), ({"lof": "big"}, "not a number"), ({"neighbors": "AZ"}, "'Z'")],
)
def test_bad_answers(answer, message):
    with pytest.raises(lofedu.InputError, match=message):
        lofedu.check(D, **answer)
