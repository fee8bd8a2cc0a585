"""Hypothesis strategies for tables, and the comparison of a trace with the exact reference."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

import lofedu

FOUR_POINTS = {"A": (0, 0), "B": (0, 1), "C": (1, 1), "D": (3, 0)}

metrics = st.sampled_from(["euclidean", "manhattan", "chebyshev", "minkowski"])
generators = st.integers(0, 2**32).map(np.random.default_rng)


@st.composite
def continuous(draw):
    rng = draw(generators)
    shape = draw(st.integers(3, 24)), draw(st.integers(1, 4))
    return (rng.normal(size=shape) * rng.choice([0.1, 1, 30], size=(shape[0], 1))).tolist()


@st.composite
def grids(draw):
    """Exact points on an integer or decimal grid, so small that ties and piles abound."""
    step = Fraction(draw(st.sampled_from(["1", "0.1", "0.01", "0.3"])))
    origin = Fraction(draw(st.sampled_from(["0", "-0.7", "98.6", "20000.1"])))
    columns, span = draw(st.integers(1, 3)), draw(st.sampled_from([1, 2, 4, 9]))
    value = st.integers(0, span).map(lambda steps: origin + step * steps)
    return draw(st.lists(st.tuples(*[value] * columns), min_size=3, max_size=24))


@st.composite
def problems(draw):
    """Rows and a k that fits them."""
    rows = draw(continuous() | grids())
    return rows, draw(st.integers(1, len(rows) - 1))


def trace_of(rows, k, metric="euclidean", **options):
    p = 3 if metric == "minkowski" else None
    return lofedu.trace(np.array(rows, dtype=float), k, metric, p=p, **options)


def assert_exact(t, expected, known=None, rel=1e-8):
    """Every recorded value equals that of the reference."""
    known = known or expected
    for row, want in enumerate(expected):
        point = t.point(row)
        assert sorted(n.row for n in point.neighbors) == sorted(want.distance)
        assert point.in_pile == want.in_pile
        got, wanted = (
            [point.k_distance, point.lrd, point.lof],
            [want.k_distance, want.lrd, want.lof],
        )
        for n in point.neighbors:
            b = n.row
            got += [n.distance, n.rd, n.rd_reverse, n.ratio, n.k_distance, n.lrd]
            wanted += [want.distance[b], want.rd[b], want.rd_reverse[b], want.ratio[b]]
            wanted += [known[b].k_distance, known[b].lrd]
        assert got == approx([float(value) for value in wanted], rel=rel, abs=0)
        distances = [n.distance for n in point.neighbors]
        assert distances == sorted(distances)
