"""The worked steps and the overview, in text, HTML and LaTeX."""

import shutil
import subprocess

import numpy as np
import pytest
from examples import FOUR_POINTS, problems, trace_of
from hypothesis import given

import lofedu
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
    assert "ratios = (3/4 + 1) / 2 = 7/8 = 0.875" in steps
    assert "A is in a denser spot than its neighbors" in steps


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
    assert len(t.point(0).steps().html()) < 10_000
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
