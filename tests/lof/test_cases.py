"""Small inputs on which other LOF tools go wrong, with values from exact arithmetic."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import lofedu

CASES = json.loads(Path(__file__).with_name("scores.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    t = lofedu.trace(case["points"], case["k"], case["metric"])
    assert [sorted(n.row for n in t.point(a).neighbors) for a in t.labels] == case["neighbors"]
    for name in {"k_distance", "lrd", "lof"} & set(case):
        assert_allclose(getattr(t, name), case[name], rtol=1e-12)
    assert_allclose(lofedu.sweep(case["points"], [1, case["k"]], case["metric"]).lof[1], t.lof)
