import numpy as np
import pytest
from examples import generators
from hypothesis import given
from hypothesis import strategies as st

from lofedu import InputError
from lofedu.scores.verdict import band, decide


def test_bands():
    names = [band(lof).name for lof in (0.8, 0.99, 1.5, 1.51, 3, 3.1)]
    assert names == ["dense", "ordinary", "sparse", "mild", "mild", "strong"]


def test_a_score_on_the_cutoff_is_not_flagged():
    assert decide(np.array([1.5, 1.5 + 1e-15, 1.501])).is_flagged.tolist() == [False, False, True]


@given(generators, st.integers(2, 300), st.floats(0.001, 0.5))
def test_contamination_is_the_percentile_where_nothing_ties(rng, rows, share):
    lof = rng.lognormal(size=rows)
    expected = lof > np.quantile(lof, 1 - share) * (1 + 1e-9)
    assert (decide(lof, contamination=share).is_flagged == expected).all()


@pytest.mark.parametrize(
    ("lof", "flagged", "tied"),
    [
        ([9, 2, 2 + 1e-15, 2, 1, 1, 1, 1, 1, 1], 4, 3),
        ([9, 1, 1 + 1e-15, 1, 1, 1, 1, 1, 1, 0.9], 1, 8),
        ([1] * 10, 0, 10),
        ([2, 2, 1, 1, 1, 1, 1, 1, 1, 1], 2, 0),
    ],
)
def test_rows_tied_at_the_cut_are_treated_alike(lof, flagged, tied):
    verdict = decide(np.array(lof, dtype=float), contamination=0.2)
    assert verdict.is_flagged.tolist() == [row < flagged for row in range(10)]
    assert verdict.tied_at_cut == tied


@pytest.mark.parametrize(
    "options", [{"cutoff": 2, "contamination": 0.1}, {"cutoff": -1}, {"contamination": 5}]
)
def test_bad_settings(options):
    with pytest.raises(InputError, match=next(iter(options))):
        decide(np.ones(5), **options)
