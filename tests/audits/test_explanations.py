"""What an audit says about one row is checked against fresh traces."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_wine

import lofedu
from lofedu.audits import firmness

WINE = load_wine(as_frame=True).data


@pytest.fixture(scope="module")
def wine():
    return lofedu.audit(WINE, scale="standard")


def words(thing):
    return " ".join(repr(thing).split())


def test_wine_row_95(wine):
    why = wine.explain(95)
    assert wine.flagged == [121, 95, 69, 73, 59, 158]
    assert (why.rank, why.band.name, why.changes) == (2, "mild", {"magnesium": 118})
    for sentence in (
        "Its score (LOF) is 1.74 against a cutoff of 1.5",
        "because its magnesium is 162 where its neighbors have 118.",
        "With magnesium at 118, it would score 1.32 and not be flagged.",
        "magnesium 162 118 41% 1.32",
        "flagged for 45 of the 46 values of k",
        "squared distance to its neighbors, not of the score",
    ):
        assert sentence in words(why)


def test_no_single_column_explains_wine_row_121(wine):
    why = wine.explain(121)
    assert len(why.changes) > 1
    assert all(wine.what_if(121, {f.name: f.typical}).lof > 1.5 for f in why.features)
    assert "No single column explains it" in words(why)


def test_changes_clear_the_flag_in_a_full_new_trace(wine):
    for why in wine.details():
        edited = WINE.copy()
        edited.loc[why.label, list(why.changes)] = list(why.changes.values())
        lof = lofedu.trace(edited / WINE.std(ddof=0)).lof[why.label]
        assert lof == pytest.approx(why.lof_after_changes)
        assert lof <= 1.5


def test_an_unflagged_row_is_explained_too(wine):
    why = wine.explain("0")
    assert (why.is_flagged, why.changes, len(why.neighbors)) == (False, None, 20)
    assert why.unscaled.lof == pytest.approx(lofedu.trace(WINE).lof[0])
    assert "LOF(#0)" in why.steps().text()


def test_planted_columns_rank_first_in_clusters_of_mixed_density():
    found = by_z_score = trials = 0
    for seed in range(25):
        random = np.random.default_rng(seed)
        spreads = np.repeat([0.2, 0.5, 1.5], 100)
        data = random.normal(size=(300, 8)) * spreads[:, None]
        data += random.uniform(-10, 10, (3, 8)).repeat(100, axis=0)
        planted = {row: random.integers(8) for row in (0, 100, 200)}
        for row, column in planted.items():
            data[row, column] += random.choice([-8, 8]) * spreads[row]
        audit, z = lofedu.audit(data), abs(data - data.mean(0)) / data.std(0)
        for row, column in planted.items():
            trials += 1
            found += audit.features(row)[0].name == column
            by_z_score += z[row].argmax() == column
    assert found >= 0.96 * trials > by_z_score


def test_a_row_can_be_odd_only_locally(wine):
    x = np.random.default_rng(0).normal(size=(2, 200))
    data = np.vstack([np.column_stack([x[0], x[0] + 0.05 * x[1]]), [1, -1]])
    assert "ordinary in every single column" in words(lofedu.audit(data).explain(200))
    assert not wine.explain(95).is_only_local


@pytest.mark.parametrize(
    ("metric", "terms"),
    [
        ("euclidean", np.square),
        ("manhattan", abs),
        ("chebyshev", lambda d: abs(d) * (abs(d) == abs(d).max(axis=1, keepdims=True))),
    ],
)
def test_shares_and_medians_count_every_copy_of_a_neighbor(metric, terms):
    data = np.vstack([np.random.default_rng(1).integers(0, 3, (90, 3)), [9, 1, 5]])
    why = lofedu.audit(data, scale=None, metric=metric).explain(90)
    neighbors = data[[neighbor.row for neighbor in why.neighbors]]
    totals = terms(data[90] - neighbors).sum(axis=0)
    for feature in why.features:
        assert feature.share == pytest.approx(totals[feature.name] / totals.sum())
        assert feature.typical == np.median(neighbors[:, feature.name])


def test_a_value_that_is_the_neighbors_median_never_leads():
    rows = [[4, 20], *[[4, 21]] * 3, *[[8, 21]] * 2]
    first, second = lofedu.audit(rows, 5, scale=None).features(0)
    assert (first[:3], second[:3]) == ((1, 20, 21), (0, 4, 4))
    assert second.share > first.share


def test_a_metric_without_columns_says_so():
    why = lofedu.audit(cdist(WINE, WINE), metric="precomputed").explain(18)
    assert (why.features, why.changes, why.unscaled) == ([], None, None)
    assert "No column can be named" in words(why)


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_scores_across_k_in_a_large_table_equal_a_sweep(monkeypatch, is_new, metric):
    monkeypatch.setattr(firmness, "SWEPT_WHOLE", 100)
    data = (np.random.default_rng(2).normal(size=(2500, 2)) * 3 + 20).round(0 if is_new else 1)
    data[:30] = 20
    audit = (
        lofedu.audit(data[::50] + 0.5, against=data, metric=metric)
        if is_new
        else lofedu.audit(data, metric=metric)
    )
    swept = lofedu.sweep(audit.trace, range(5, 51))
    for row in (0, 40, *audit.ranked_rows[:3]):
        assert audit.explain(row).across_k.lof == pytest.approx(swept.lof[:, row])


def test_with_contamination_each_k_has_its_own_cut():
    audit = lofedu.audit(WINE, contamination=0.05)
    expected = [59 in lofedu.audit(WINE, k, contamination=0.05).flagged for k in range(5, 51)]
    assert audit.explain(59).across_k.is_flagged.tolist() == expected
    assert "contamination of 0.05" in words(audit.explain(59))


def test_new_rows_are_judged_by_the_reference():
    new = WINE.iloc[[95, 3], ::-1].set_axis(["odd", "usual"])
    reference = WINE.drop([95, 3])
    audit = lofedu.audit(new, against=reference, scale="standard")
    expected = lofedu.trace(reference, scale="standard").score_new(new).lof
    assert audit.trace.lof == pytest.approx(expected)
    assert audit.flagged == ["odd"]
    assert list(audit.explain("odd").changes) == ["magnesium"]
    assert lofedu.audit(WINE.to_numpy()[[95, 3]], against=reference, scale="standard").flagged == [
        0
    ]
    with pytest.raises(lofedu.InputError, match="In the new rows: No column is named 'ash'"):
        lofedu.audit(new.drop(columns="ash"), against=reference)


@pytest.mark.parametrize(
    "data",
    [
        [[0], [1]],
        [[5, 5]] * 9,
        {"A": (0, 0), "B": (0, 1), "C": (1, 1), "D": (3, 0)},
        [0] * 40 + [7],
        np.array([[1e-200, 3], [2e-200, 3], [3e-200, 3], [9e-199, 3]]),
        pd.DataFrame({"x": [1.0, 2, 3, 50]}, index=pd.date_range("2026-03-01", periods=4)),
    ],
)
def test_small_and_degenerate_tables_get_a_full_report(data, tmp_path):
    audit = lofedu.audit(data)
    assert audit.trace.k == max(len(data) // 3, 1)
    for suffix in ("html", "json", "csv"):
        audit.save(tmp_path / f"out.{suffix}", points=audit.trace.labels[:1])
        assert "nan" not in (tmp_path / f"out.{suffix}").read_text("utf-8").lower()


@pytest.mark.parametrize("scale", ["auto", "standard", None])
def test_nanoseconds_are_explained_with_all_their_digits(scale):
    start = 17 * 10**17 + 120
    audit = lofedu.audit(start + np.r_[100, np.arange(30)], 5, scale=scale)
    why = audit.explain(0)
    assert why.features[0].value == start + 100
    assert start + 10 < why.changes[0] < start + 30
    assert audit.what_if(0, why.changes).lof == why.lof_after_changes < 1.5
    assert "is 1,700,000,000,000,000,220 where" in " ".join(repr(why).split())


@pytest.mark.parametrize("gap", [None, float("nan")])
def test_a_list_of_rows_may_have_a_gap_and_its_column_is_called_a_column(gap):
    audit = lofedu.audit([[1, gap], [2, 3], [3, 4], [4, 4], [5, 6], [6, 7]])
    assert audit.not_scored == []
    assert "It has no value for column 1," in " ".join(repr(audit.explain(0)).split())


def test_a_wide_row_is_cleared_and_the_text_tells_how_few_columns_were_tried_alone():
    values = np.random.default_rng(0).normal(size=(20, 1200))
    values[0] *= 3
    audit = lofedu.audit(values)
    why = audit.explain(0)
    assert audit.what_if(0, why.changes).lof <= 1.5
    assert "No single column among the 5 leading ones" in " ".join(repr(why).split())
