"""Each finding appears when it applies, and not otherwise."""

import numpy as np
import pytest
from sklearn.datasets import load_wine

import lofedu

random = np.random.default_rng(0)
EVEN = np.indices((15, 15)).reshape(2, -1).T + random.uniform(-0.1, 0.1, (225, 2))
CLEAN = np.vstack([EVEN, [30, 30]])
SPIKY = random.uniform(size=(600, 3))
SPIKY[:12, 1] = 2 * 1.3 ** np.arange(12)


def names(data, **options):
    return [finding.name for finding in lofedu.audit(data, **options).findings]


def test_a_clean_table_has_no_findings():
    assert lofedu.audit(CLEAN).flagged == [225]
    assert names(CLEAN) == names(CLEAN, contamination=0.004) == []


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("piles", np.vstack([CLEAN, [[7, 7]] * 30]), {}),
        ("many_columns", random.normal(size=(200, 80)), {}),
        ("dominant_column", load_wine().data, {"scale": None}),
        ("dominant_column", SPIKY, {}),
        ("many_high_scores", random.standard_cauchy((200, 2)), {"k": 2}),
        ("hangs_on_k", load_wine().data, {"scale": "standard"}),
        ("tie_at_cut", np.vstack([EVEN, [[30, 30]] * 4]), {"contamination": 0.008}),
    ],
)
def test_a_finding_appears_with_its_advice(name, data, options):
    audit = lofedu.audit(data, **options)
    (finding,) = (finding for finding in audit.findings if finding.name == name)
    assert finding.advice in " ".join(repr(audit).split())


def test_many_columns_of_low_dimension_are_no_finding():
    assert "many_columns" not in names(EVEN @ random.normal(size=(2, 80)))


def test_a_group_that_hides_at_this_k_is_pointed_out():
    audit = lofedu.audit(np.vstack([EVEN, 40 + EVEN[:12] / 15]), k=8)
    assert not set(audit.flagged) >= set(range(225, 237))
    assert "not flagged" in next(f.text for f in audit.findings if f.name == "hangs_on_k")


def test_the_pile_in_mammography_is_found(shared_data):
    audit = lofedu.audit(np.load(shared_data / "adbench" / "mammography.npz")["X"])
    assert "3,329 rows" in next(f.text for f in audit.findings if f.name == "piles")
    assert "beside a pile" in audit.to_frame().reason[audit.flagged[0]]


@pytest.mark.parametrize("leak", [1e-6, 0.4, 500])
def test_a_new_value_in_a_constant_column_is_flagged_whatever_its_unit(leak):
    reference = np.column_stack([EVEN, np.zeros(len(EVEN))])
    audit = lofedu.audit(np.array([[7, 7, 0], [7, 7, leak]]), against=reference)
    assert audit.flagged == [1]
    assert audit.explain(1).features[0].name == 2
    assert "new_in_constant_column" in [finding.name for finding in audit.findings]


def test_new_rows_in_another_unit_are_refused(tmp_path):
    for unit in ("mm", "in"):
        (tmp_path / f"{unit}.csv").write_text("width\n" + f"4.5 {unit}\n4.7 {unit}\n5 {unit}\n")
    with pytest.raises(lofedu.InputError, match="'in' in the new rows, but in 'mm'"):
        lofedu.audit(tmp_path / "in.csv", against=tmp_path / "mm.csv")


def test_a_dict_of_columns_is_not_audited_sideways():
    with pytest.raises(lofedu.InputError, match="2 rows of 225 columns"):
        lofedu.audit({"x": EVEN[:, 0], "y": EVEN[:, 1]})


@pytest.mark.parametrize(("rows", "errors", "start"), [(1000, 45, "45 "), (8000, 60, "About ")])
def test_an_error_that_repeats_is_pointed_out_with_a_k_that_finds_it(rows, errors, start):
    values = np.random.default_rng(1).uniform(size=(rows, 2))
    assert "hidden_groups" not in names(values)
    values[:errors, 0] = -999
    audit = lofedu.audit(values)
    assert len(audit.flagged) < errors / 4
    (finding,) = (finding for finding in audit.findings if finding.name == "hidden_groups")
    assert finding.text.startswith(start)
    assert finding.advice == "Audit again with k = 100."
    assert set(lofedu.audit(values, 100).flagged[:errors]) == set(range(errors))


def test_among_few_rows_a_column_dominates_only_by_far():
    four = np.array([[0, 0], [0, 1], [1, 1], [3, 0]])
    assert "dominant_column" not in names(four, k=2, scale=None)
    assert "dominant_column" in names(four * [1000, 1], k=2, scale=None)
