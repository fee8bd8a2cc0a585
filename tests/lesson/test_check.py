"""`check` against slips that are made here by hand, with none of lofedu's code."""

from fractions import Fraction
from itertools import combinations
from statistics import mean

import numpy as np
import pytest
from examples import FOUR_POINTS, problems, trace_of
from hypothesis import given
from hypothesis import strategies as st

import lofedu
from lofedu.lesson import typed
from lofedu.lesson.slips import SLIPS, confusions, wrong_answers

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


@pytest.mark.parametrize(
    "lof",
    [
        2,
        "2",
        Fraction(2),
        "4/2",
        "2,0",
        0.67 / 0.33,
        "LOF = 2",
        " 1 2/2",
        "√4",
        "(1.0) / 0.5",
        "２",
        np.float32(2),
    ],
)
def test_ways_to_write_a_number(lof):
    assert lofedu.check(D, lof=lof, lrd="1/3").correct


@pytest.mark.parametrize(
    "neighbors",
    [
        ["C", "A"],
        {"A", "C"},
        "AC",
        ["a", "c"],
        "A, C",
        "{A, C}",
        ["A, C"],
        "A and C",
        "N(D) = {a c}",
        "['A', 'C']",
        np.array(["A", "C"]),
        D.neighbors,
    ],
)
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


@pytest.mark.parametrize("lof", ["1 1/3", "1⅓", "1 + 1/3", "4/3 ≈ 1.33", "1,33"])
def test_mixed_fractions(lof):
    assert lofedu.check(D.trace.point("B"), lof=lof)
    assert not lofedu.check(D.trace.point("B"), lof="11/3")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"lof": ...}, "still blank"),
        ({"lof": ""}, "still blank"),
        ({"neighbors": "?"}, "still blank"),
        ({"rd": {"A": ...}}, "RD(D, A) is still blank"),
        ({"lof": None}, "return a value"),
        ({"lof": "big"}, '"big" cannot be read'),
        ({"lof": "1/0"}, "cannot be read"),
        ({"lof": "1e999999999"}, "cannot be read"),
        ({"lof": float("nan")}, "cannot be read"),
        ({"lof": np.array([2, 2])}, "cannot be read"),
        ({"neighbors": ["A", "Z"]}, 'No point is named "Z"'),
        ({"rd": 3}, "name of each neighbor"),
        ({"rd": np.array([])}, "name of each neighbor"),
        ({"rd": ["AC", "CA"]}, "name of each neighbor"),
        ({"rd": {"B": 4}}, "no neighbor"),
    ],
)
def test_what_cannot_be_marked_is_neither_right_nor_a_slip(answer, words):
    feedback = lofedu.check(D, lrd="1/3", **answer)
    assert (bool(feedback), feedback.mistake) == (False, None)
    assert words in " ".join(str(feedback).split())
    assert "✓ LRD(D) is right." in feedback._repr_html_()


TYPING = st.text("AaCZ12 ,.;:=/{}()[]'√½e-+#\n\x1b") | st.text() | st.floats() | st.integers()


@given(
    st.recursive(
        TYPING | st.none(), lambda x: st.lists(x) | st.dictionaries(TYPING, x), max_leaves=4
    )
)
def test_any_typing_gets_feedback(typing):
    for step in ("neighbors", "rd", "lof"):
        feedback = lofedu.check(D, **{step: typing})
        assert str(feedback)[0] in "✓✗○?"
        assert "\x1b" not in str(feedback)


def test_labels_that_are_numbers_or_hold_spaces():
    t = lofedu.trace([0, 1, 3, 9], 2, labels=[1, 2, 12, 21])
    assert lofedu.check(t.point(1), neighbors="#2, 12", rd="2: 2, 12: 3")
    assert not lofedu.check(t.point(12), neighbors="12")
    t = lofedu.trace([0, 1, 3, 9], 2, labels=["Rome", "New York", "Le Mans", "Oslo"])
    assert lofedu.check(t.point("Rome"), neighbors="new york and Le Mans")


@pytest.mark.parametrize(
    "rd", [{"A": 2, "C": 2}, {"a": "2"}, "A: 2, C = 2,0", [("A", 2), ("C", 2)]]
)
def test_rd_for_each_neighbor(rd):
    assert lofedu.check(D.trace.point("B"), rd=rd, ratios={"A": "4/3"})


def test_the_direction_of_rd():
    point = TRACE.point("C")  # k-dist(C) = 3, k-dist(B) = 2, dist = 2
    assert lofedu.check(point, rd={"B": 2})
    assert lofedu.check(point, rd={"B": 3}).mistakes == ("reversed_rd",)
    assert lofedu.check(TRACE.point("B"), rd={"A": 1, "C": 2}).mistake == "plain_distance"


def test_the_answers_of_one_call_tell_slips_apart():
    b = D.trace.point("B")
    assert len(lofedu.check(b, lrd=1).mistakes) > 2
    feedback = lofedu.check(b, rd={"A": 1, "C": 1}, lrd=1, lof=0.5)
    assert feedback.mistakes == ("reversed_rd",)
    assert str(feedback).count("Whose k-dist") == 1
    assert lofedu.check(D, lof=0.5).mistakes == ("inverted_ratio",)
    assert lofedu.check(D, lrd=3, lof=0.5).marks[1].slips[0].name == "missing_reciprocal"


def test_every_way_of_dropping_a_tie_is_named():
    point = lofedu.trace(
        [(0, 0), (3, 0), (0, 3), (-3, 0), (0, -3), (4, 0), (0, 5), (-7, 0)], 2, "manhattan"
    ).point(0)
    ways = [kept for size in (2, 3) for kept in combinations(point.neighbors, size)]
    assert len(ways) == 10
    for kept in ways:
        lof = mean(n.lrd for n in kept) * mean(n.rd for n in kept)
        assert lof != pytest.approx(point.lof)
        assert "dropped_tie" in lofedu.check(point, lof=lof).mistakes
        assert lofedu.check(point, neighbors=kept, lof=lof).mistakes == ("dropped_tie",)


def test_confusions_name_the_slips_that_share_an_answer():
    assert ("plain_distance", "right") in confusions(D)
    assert confusions(D.trace.point("B"), ["self_as_neighbor"]) == [
        ("self_as_neighbor", "wrong_metric")
    ]
    assert wrong_answers(D)["reversed_rd"] == [1.5]
    assert confusions(D, ["reversed_rd"]) == []


def test_a_point_beside_a_tall_pile_can_be_checked():
    point = lofedu.trace(np.r_[np.zeros(20_000), 1, 5], 3).point(20_000)
    assert lofedu.check(point, lof=1 / point.lof).mistake == "inverted_ratio"


def test_nothing_to_check():
    with pytest.raises(lofedu.InputError, match="nothing to check"):
        lofedu.check(D)


def test_a_dropped_tie_that_looks_like_the_rounded_right_answer():
    places = {"A": (5, 6), "B": (5, 8), "C": (5, 4), "D": (7, 3), "E": (4, 5)}
    point = lofedu.trace(places, 2, "manhattan").point("D")  # its LOF is 1.986
    assert lofedu.check(point, lof=1.99)
    assert lofedu.check(point, lof=2.0).mistake == "dropped_tie"
    assert "give more digits" in " ".join(str(lofedu.check(point, lof=2.0)).split())
    assert lofedu.check(point, neighbors="ACE", lof=2.0)


@pytest.mark.parametrize(
    ("typing", "value"),
    [
        ("(1 + 3) / 2", 2),
        ("(2/3) / (1/2)", 4 / 3),
        ("1 / ((7 + 5) / 2)", 1 / 6),
        ("√(1/2)", 0.5**0.5),
        ("sqrt(3² + 4^2)", 5),
        ("2√2 / 4", 0.5**0.5),
        ("-1 1/3", -4 / 3),
        ("3 × 1½", 4.5),
        ("4 : 3", 4 / 3),
        ("1.333...", 1.333),
        ("١٫٣٣", 1.33),
        ("007", 7),
    ],
)
def test_a_calculation_is_read_as_on_paper(typing, value):
    assert typed.number(typing).value == pytest.approx(value)


@pytest.mark.parametrize(
    "typing", ["2(1/2)", "1 2", "1.2.3", "4 // 2", "√-1", "9^9^9", "()", "-" * 999 + "2"]
)
def test_an_unclear_calculation_is_not_guessed_at(typing):
    assert "cannot be read" in " ".join(str(lofedu.check(D, lof=typing)).split())


@pytest.mark.parametrize(
    "rd",
    ["RD(D, A) = 3, RD(D,C) = 3", {"RD(D, A)": 3, ("D", "C"): 3}, "A：3，C：(4 + 2) / 2"],
)
def test_rd_in_the_notation_of_the_steps(rd):
    feedback = lofedu.check(D, rd=rd, neighbors="A、C")
    assert [mark.correct for mark in feedback.marks] == [True] * 3


def test_the_other_direction_is_not_taken_for_the_right_one():
    assert not lofedu.check(D, rd="RD(A, D) = 3")


def test_points_named_by_their_coordinates():
    places = list(FOUR_POINTS.values())
    point = lofedu.trace(places, 2, "manhattan", labels=places).point((3, 0))
    assert lofedu.check(point, neighbors="{(0,0), (1, 1)}", rd="(0,0): 3, (1, 1): 3")
    steps = " ".join(point.steps().text().split())
    assert "LOF((3, 0)) is 2.000, so this point is at the edge" in steps
    assert "(3, 0) lies at" not in steps


def test_a_new_point_is_told_from_the_row_with_its_label():
    point = lofedu.trace([0, 1, 3, 7], 2).score_new([0.4]).point(0)
    assert "dist(new #0, #1)" in point.steps().text()
    assert "RD(new #0, #0) is right" in str(lofedu.check(point, rd={0: 3}))
