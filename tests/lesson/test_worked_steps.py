"""The worked steps and the overview, in text, HTML and LaTeX."""

import math
import re
import shutil
import subprocess

import numpy as np
import pytest
from examples import FOUR_POINTS, problems, trace_of
from hypothesis import given

import lofedu
from lofedu.render.document import Equation, Fold
from lofedu.render.numbers import score

EXERCISE = lofedu.trace(FOUR_POINTS, 2, "manhattan")
AWKWARD = ["<b>x</b>", "$x$ & 50%", "\\input{a}_1^~#", "\x1b[31m", "[1]"]


def words(steps):
    return " ".join(str(steps).split())


def test_each_step_has_formula_numbers_and_result():
    steps = words(EXERCISE.point("A").steps())
    assert "|0 − 1| + |0 − 1| = 2" in steps
    assert "RD(A, n) ---------- --------- ---------- ------------- B [1] [1] max(1, 1) = 1" in steps
    assert "RD(n, A) ---------- --------- ---------- ------------- B [2] 1 max(2, 1) = 2" in steps
    assert "RD(A, n) = 1 / ((1 + 2) / 2) = 1 / (3/2) = 2/3 ≈ 0.6667" in steps
    assert "over N(A) = (3/4 + 1) / 2 = 7/8 = 0.875" in steps
    assert "LOF(A) is 0.875, so this point is in a denser spot than its neighbors" in steps


def test_fractions_are_chosen_only_where_they_are_true():
    assert "7/8" not in words(EXERCISE.point("A").steps(fractions=False))
    assert "= 25/18" in words(
        lofedu.trace([0.5, 0.6, 0.7, 0.9, 1.2], 2).point(3).steps(fractions=True)
    )
    assert "= 1.414" in words(lofedu.trace(FOUR_POINTS, 2).point("A").steps(fractions=True))


def test_a_neighbors_lrd_opens():
    point = EXERCISE.point("D")
    assert "LRD(C) =" not in words(point.steps(expand="A"))
    assert "LRD(A) = 1 / mean of RD(A, n)" in words(point.steps(expand="A"))
    assert point.steps().html().count("<details>") == 2
    assert point.steps(expand=True).html().count("<details open>") == 2
    assert "<details" not in point.steps(expand=False).html()


def test_ties_and_piles_are_explained_only_where_they_occur():
    t = lofedu.trace([0, 0, 0, 0, 1, 2, 3, 4, 20], 3)
    assert "gap · √(k / m) = 1 · √(3 / 4) = 0.866" in words(t.point(0).steps())
    assert "tie at distance 1, so #4 has 5 neighbors and not 3" in words(t.point(4).steps())
    assert "would be infinite" in words(t.point(4).steps())
    assert not any(word in words(t.point(8).steps()) for word in ("a tie", "pile"))


def test_a_tall_pile_and_a_long_table_stay_short():
    t = lofedu.trace(np.r_[np.zeros(90_000), np.arange(1, 10_001) ** 1.1])
    assert "90,000 ×" in words(t.point(90_000).steps())
    assert len(t.point(0).steps().html()) < 20_000
    assert len(str(t).splitlines()) < 30
    assert "100,000 rows" in t._repr_html_()


@given(problems())
def test_any_point_ends_with_its_score(problem):
    t = trace_of(*problem)
    for point in (t.point(0), t.score_new(t.data[:1]).point(0)):
        steps = point.steps(expand=True, fractions=False)
        for form in (steps.text(), steps.html(), steps.latex()):
            assert score(point.lof, decimals=3) in form.rpartition("6. Local")[2]


def test_labels_stay_text():
    t = lofedu.trace([0, 1, 3, 7, 9], 4, labels=AWKWARD)
    steps = t.point("[1]").steps(expand=True)
    assert "\x1b" not in steps.text() + repr(t)
    for html in (steps.html(), t._repr_html_()):
        assert "<b>" not in html
        assert "$x$" not in html
        assert "&lt;b&gt;x" in html
    assert "\\input" not in steps.latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("label", AWKWARD[1::3])
def test_latex_compiles(tmp_path, label):
    t = lofedu.trace([(0, 0), (0, 0), (0, 0), (0, -1), (3, 1)], 2, labels=AWKWARD)
    (tmp_path / "steps.tex").write_text(t.point(label).steps(expand=True).latex(standalone=True))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "steps.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def calculate(working):
    """What a reader with a calculator gets from the written arithmetic."""
    for written, code in (
        (r"\|([^|]+)\|", r"abs(\1)"),
        (r"arcsin √(.*)", r"asin(√\1)"),
        (r"sin²\((\(.*?\) / 2)\)", r"sin(\1)²"),
    ):
        working = re.sub(written, code, working)
    signs = {"−": "-", "·": "*", "×": "*", "²": "**2", "^": "**", "√": "sqrt", "°": ""}
    names = {"sqrt": math.sqrt, "asin": math.asin}
    names |= {
        "sin": lambda x: math.sin(math.radians(x)),
        "cos": lambda x: math.cos(math.radians(x)),
    }
    return eval(working.translate(str.maketrans(signs)), names)


def equations(blocks):
    for block in blocks:
        if isinstance(block, Fold):
            yield from equations(block.blocks)
        elif isinstance(block, Equation):
            yield block


@pytest.mark.parametrize(
    ("columns", "offset", "options"),
    [
        (5, 0, {}),
        (2, 1e7, {}),
        (14, 0, {"metric": "manhattan", "scale": "robust"}),
        (5, 300, {"metric": "chebyshev", "scale": "standard"}),
        (3, 0, {"metric": "minkowski", "p": 3}),
        (4, 50, {"metric": "cosine", "scale": "standard"}),
        (2, -40, {"metric": "haversine"}),
    ],
)
def test_every_distance_can_be_calculated_from_what_is_shown(columns, offset, options):
    t = lofedu.trace(np.random.default_rng(1).normal(size=(30, columns)) + offset, 6, **options)
    steps = t.point(0).steps()
    shown = {e.left: e.rights for e in equations(steps.blocks)}
    for n in t.point(0).neighbors:
        working, result = shown[f"dist(#0, #{n.label})"]
        assert calculate(working) == pytest.approx(n.distance, rel=1e-4)
        assert float(result) == pytest.approx(n.distance, rel=1e-3)
    if t.scale:
        rows = re.findall(r"^ +divisor (.*)", str(t.point(0).steps(expand=True)), re.MULTILINE)
        assert list(map(float, " ".join(rows).split())) == pytest.approx(t.divisors, rel=1e-4)
    assert str(t.point(0).steps(expand=True)).count("dist(#0, #") == 7
    assert str(steps).count("dist(#0, #") == 7 or "expand=True" in words(steps)


def test_distances_without_a_formula_say_where_they_come_from():
    matrix = [[0, 1, 2], [1, 0, 4], [2, 4, 0]]
    assert "from the matrix" in words(lofedu.trace(matrix, 1, "precomputed").point(0).steps())
    own = lofedu.trace(matrix, 1, lambda a, b: abs(a - b).sum())
    assert "Your own function" in words(own.point(0).steps())
    assert len(lofedu.trace(np.eye(600), 2).point(0).steps(expand=False).html()) < 100_000


def test_beside_a_pile_every_name_is_in_the_table_and_every_letter_is_explained():
    steps = words(lofedu.trace([0] * 30 + [1, 9], 3).point(30).steps())
    assert set(re.findall(r"#\d+", steps)) == {"#0", "#30"}
    assert "#0 and 29 copies" in steps
    for explanation in ("m = 30 identical rows", "the distance from the pile to the nearest"):
        assert steps.index(explanation) < steps.index("gap · √(k / m) = 1 · √(3 / 30) = 0.3162")


@pytest.mark.parametrize(("last", "shown"), [(2.25, "1.250"), (2.25004, "1.25004")])
def test_a_score_at_the_edge_of_a_band_shows_why_it_gets_its_verdict(last, shown):
    t = lofedu.trace([0, 1, last], 1)
    meaning = "much like" if last == 2.25 else "in a slightly sparser"
    assert f"is {shown}, so this point is {meaning}" in words(t.point(2).steps())
    assert f" {shown} " in words(t)


def test_where_a_tie_counts_the_steps_give_a_textbooks_values():
    # 7 has the neighbors 8, 2 and 12, with RDs of 4, 5 and 5, and LRDs of 1/5, 2/3 and 2/9.
    t = lofedu.trace([0, 1, 2, 7, 8, 12], 2)
    steps = words(t.point(3).steps())
    assert "divides by k = 2 gets LOF(#3) = 3.811" in steps
    assert "a value such as 0.950 or 1.950" in steps
    assert "textbook" not in words(t.point(0).steps())


def test_coordinates_are_written_as_they_count():
    stamps = 17 * 10**17 + np.array([0, 100, 210])
    assert "|1700000000000000210 − 1700000000000000100| = 110" in words(
        lofedu.trace(stamps, 1).point(2).steps()
    )
    assert "|0.3 − 0.3| = 0" in words(lofedu.trace([0.1 + 0.2, 0.3, 1], 2).point(0).steps())
