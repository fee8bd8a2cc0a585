"""The published values are those of Rosner (1983), as the NIST/SEMATECH e-Handbook of Statistical
Methods gives them in section 1.3.5.17.3. It cuts its numbers off after three decimals."""

import numpy as np
import pytest
from examples import generators
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lofedu import InputError, compare
from lofedu.comparison import generalized_esd

ROSNER = np.fromstring(
    """-0.25 0.68 0.94 1.15 1.20 1.26 1.26 1.34 1.38 1.43 1.49 1.49 1.55 1.56 1.58 1.65 1.69 1.70
    1.76 1.77 1.81 1.91 1.94 1.96 1.99 2.06 2.09 2.10 2.14 2.15 2.23 2.24 2.26 2.35 2.37 2.40
    2.47 2.54 2.62 2.64 2.90 2.92 2.92 2.93 3.21 3.26 3.30 3.59 3.68 4.30 4.64 5.34 5.42 6.01""",
    sep=" ",
)
DEVIATES = [3.118, 2.942, 3.179, 2.810, 2.815, 2.848, 2.279, 2.310, 2.101, 2.067]
CRITICAL = [3.158, 3.151, 3.143, 3.136, 3.128, 3.120, 3.111, 3.103, 3.094, 3.085]


def test_the_published_example():
    test = generalized_esd(ROSNER, most=10)
    assert_allclose(test.deviates - 0.0005, DEVIATES, atol=0.0005)
    assert_allclose(test.critical - 0.0005, CRITICAL, atol=0.0005)
    assert ROSNER[test.outliers].tolist() == [6.01, 5.42, 5.34]
    assert generalized_esd(ROSNER, most=1).outliers == []  # the three hide each other from Grubbs


@pytest.mark.parametrize("share", [None, 0.3])
def test_in_a_comparison_it_flags_its_own_outliers_whatever_the_share(share):
    flags = compare(ROSNER, contamination=share, draw=False).flags()["Generalized ESD"]
    assert ROSNER[flags].tolist() == [5.34, 5.42, 6.01]


@given(generators, st.integers(3, 40), st.sampled_from([1, 1e3, -1e15]))
def test_each_round_is_that_of_the_plain_definition(rng, rows, wild):
    values = rng.normal(1e4, 1, rows)
    values[0] += wild
    test, left = generalized_esd(values, rows // 2), list(values)
    for deviate in test.deviates:
        z = np.abs(left - np.mean(left)) / np.std(left, ddof=1)
        assert deviate == pytest.approx(z.max())
        del left[z.argmax()]


def test_a_spike_in_a_constant_column_is_its_only_outlier():
    assert generalized_esd([5] * 20 + [7]).outliers == [20]
    assert generalized_esd([5] * 20).outliers == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"values": np.eye(4)}, "one column"),
        ({"values": [1, 2]}, "at least 3"),
        ({"values": [1, 2, 1e200]}, "row 2"),
        ({"most": 28}, "from 1 to 27"),
        ({"alpha": 5}, "no probability"),
    ],
)
def test_bad_input_names_the_fix(arguments, message):
    with pytest.raises(InputError, match=message):
        generalized_esd(**{"values": ROSNER} | arguments)
