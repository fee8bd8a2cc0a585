"""What scale="auto" finds, what it leaves alone, and what its scores do not depend on.

All tables are simulated.
"""

import json
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from birds import birds
from scipy import sparse
from sklearn.neighbors import LocalOutlierFactor

import lofedu
from lofedu.cli import main

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def untidy(seed):
    """Skew, correlation, gaps, counts, a flag, rare levels, identical rows and errors."""
    random = np.random.default_rng(seed)
    table = birds(seed=seed)
    table["price"] = random.lognormal(3, 1.2, len(table)).round(2)
    table["eggs"] = random.poisson(0.6, len(table))
    table["ringed"] = (table.mass > table.mass.median()).astype(int)
    table.loc[[3, 4], "kind"], table.loc[5, "kind"] = "stray", None
    table.loc[7, "wing"], table.loc[8, "price"] = 2000, -999
    for name in ("wing", "price"):
        table.loc[random.choice(len(table), 20), name] = np.nan
    return pd.concat([table, table.loc[[0] * 25]], ignore_index=True)


def scores(table, **options):
    audit = lofedu.audit(table, **options)
    return pd.Series(audit.trace.lof, audit.trace.labels).sort_index()


@pytest.mark.parametrize("seed", range(3))
def test_scores_do_not_depend_on_order_units_or_the_names_of_levels(seed):
    table = untidy(seed)
    factors = {"wing": 1e-9, "mass": 1 / 453.59237, "price": 1e12, "eggs": 12, "ringed": 3}
    for other in (
        table.sample(frac=1, random_state=seed),
        table.iloc[:, ::-1],
        table.assign(**{name: table[name] * factor for name, factor in factors.items()}),
        table.replace({"kind": {"finch": "zebra finch"}}),
    ):
        assert scores(other).to_numpy() == pytest.approx(scores(table).to_numpy(), rel=1e-6)


def test_a_grid_with_gaps_does_not_depend_on_row_order():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.integers(1, 6, (300, 4)), columns=list("abcd"))
    table = table.mask(random.random(table.shape) < 0.05)
    assert scores(table[::-1]).to_numpy() == pytest.approx(scores(table).to_numpy(), rel=1e-6)


def test_a_column_without_skew_may_have_any_zero_point():
    values = normal(300, 3) + 20
    fahrenheit = scores(values * 1.8 + 32).to_numpy()
    assert fahrenheit == pytest.approx(scores(values).to_numpy())


def test_the_scores_are_plain_lof_of_the_prepared_numbers():
    audit = lofedu.audit(untidy(0))
    assert audit.trace.in_pile.sum() == 26
    assert lofedu.trace(audit.prepared, 20).lof == pytest.approx(audit.trace.lof, rel=1e-12)
    audit = lofedu.audit(untidy(0)[:-25])
    peer = -LocalOutlierFactor(20).fit(audit.prepared).negative_outlier_factor_
    assert peer == pytest.approx(audit.trace.lof, rel=1e-7)


def test_new_rows_teach_the_preparation_nothing():
    reference, new = untidy(0).assign(lot=5), untidy(1)[:40].assign(lot=5)
    spoiled = new.copy()
    spoiled.loc[20:, ["mass", "lot", "kind"]] = 1e7, 6, "new kind"
    audit = lofedu.audit(spoiled, against=reference)
    assert audit.trace.lof[:20] == pytest.approx(scores(new, against=reference)[:20].to_numpy())
    assert audit.prepared_reference == pytest.approx(lofedu.audit(reference).prepared)
    again = lofedu.trace(audit.prepared_reference).score_new(audit.prepared)
    assert again.lof == pytest.approx(audit.trace.lof)
    assert set(range(20, 40)) <= set(audit.flagged)


@pytest.mark.parametrize("errors", [[500.0], [-999.0] * 2, [-999.0] * 15, [1e200, -1e308], [0] * 4])
@pytest.mark.parametrize("column", [0, 1])
def test_errors_do_not_hide_another(errors, column):
    values = normal(120, 3) + 50
    values[0, 0] = 58
    alone = scores(values)[0]
    values[1 : 1 + len(errors), column] = errors
    assert alone > 3
    assert scores(values)[0] == pytest.approx(alone, rel=0.2)


def test_clusters_in_a_line_do_not_hide_an_error_along_it():
    values = normal(300, 3) + np.outer(np.arange(300) % 3, [30, 30, 30])
    values[0] += 5
    assert lofedu.audit(values).flagged[0] == 0


def test_a_value_that_is_impossible_beside_the_others_is_found():
    values = normal(400, 1) + 0.05 * normal(400, 6, seed=1)
    values[0, 2] += 0.5
    assert lofedu.audit(values).flagged[0] == 0
    assert 0 not in lofedu.audit(values, scale="standard").flagged[:1]


@pytest.mark.parametrize("zeros", [0, 60])
def test_an_error_is_found_in_a_skewed_column(zeros):
    people = np.exp(9 + 1.5 * normal(500)).round()
    people[:zeros], people[-1] = 0, 2000
    table = pd.DataFrame({"people": people, "homes": (people * np.exp(normal(500, seed=1) / 10))})
    table.loc[499, "homes"] *= 10
    assert lofedu.audit(table).flagged[0] == 499


@pytest.mark.parametrize("columns", [1, 2, 5])
@pytest.mark.parametrize("marks", [(0, 1), (1, 2), (False, True), ("no", "yes")])
def test_a_rare_flag_or_category_is_no_fault(columns, marks):
    table = pd.DataFrame(normal(600, columns)).add_prefix("x")
    plain = scores(table).to_numpy()
    table["mark"] = np.where(np.arange(600) % 50, *marks)
    assert scores(table).to_numpy() == pytest.approx(plain)


def test_an_amount_that_few_rows_have_is_no_fault_until_it_is_huge():
    attachments = np.r_[500, [1] * 12, [2] * 3, [0] * 584]
    audit = lofedu.audit(np.column_stack([normal(600, 3), attachments]))
    assert 0 in audit.flagged
    assert sum(0 < row <= 15 for row in audit.flagged) <= 2


def test_a_rare_kind_that_differs_a_little_is_no_fault_but_a_far_one_stands_out():
    table = pd.DataFrame(normal(600, 3)).add_prefix("x").assign(station=["a"] * 588 + ["b"] * 12)
    table.loc[588:, "x0"] += 2
    assert sum(row >= 588 for row in lofedu.audit(table).flagged) <= 3
    table.loc[588:, "x0"] += 12
    assert sum(row >= 588 for row in lofedu.audit(table).flagged) == 12


def test_rows_of_levels_too_rare_to_learn_are_not_flagged_for_it():
    level = np.r_[np.arange(400) % 20, 20 + np.arange(30)]
    values = 10 * normal(50, 3, seed=1)[level] + normal(430, 3)
    audit = lofedu.audit(pd.DataFrame(values).add_prefix("x").assign(site=[f"s{n}" for n in level]))
    assert audit.categories == ["site"]
    assert sum(row >= 400 for row in audit.flagged) < sum(scores(values)[400:] > 1.5) / 3


def test_a_local_outlier_of_a_tight_kind_is_not_lost_in_a_wide_kind():
    values = np.vstack([0.1 * normal(100, 2), 8 + 2 * normal(100, 2, seed=1), [0.7, 0]])
    table = pd.DataFrame(values).add_prefix("x").assign(kind=[*"a" * 100, *"b" * 100, "a"])
    assert lofedu.audit(table).flagged[0] == 200


@pytest.mark.parametrize("rows", [60, 600])
@pytest.mark.parametrize(("usual", "spike"), [(5.0, 5.1), (5.0, 0), (0, 7.3)])
def test_a_lone_spike_in_a_constant_column_is_a_fault(rows, usual, spike):
    values = np.column_stack([normal(rows, 3), np.r_[spike, np.full(rows - 1, usual)]])
    why = lofedu.audit(values).explain(0)
    assert (why.rank, why.changes) == (1, {3: usual})


def test_a_third_value_in_a_flag_is_a_fault():
    table = birds().assign(ringed=np.arange(240) % 2)
    audit = lofedu.audit(table[:2].assign(ringed=[1, 11]), against=table)
    assert audit.flagged == [1]
    assert audit.explain(1).features[0].name == "ringed"


def test_a_table_of_flags_alone_is_still_scored():
    answers = np.random.default_rng(0).random((200, 12)) < 0.15
    answers[0] = True
    standard = scores(answers.astype(int), scale="standard")[0]
    assert scores(answers.astype(int))[0] == pytest.approx(standard, rel=0.15)


def test_gaps_cost_no_row_and_raise_no_flag():
    """The second column alone tells two groups apart, so its mean would be an odd value."""
    values = normal(400, 3) + np.outer(np.arange(400) % 2, [0, 30, 0])
    whole = lofedu.audit(values)
    values[:100, 1] = np.nan
    audit = lofedu.audit(values)
    assert not audit.not_scored
    assert audit.trace.lof[:100].mean() < whole.trace.lof[:100].mean() + 0.02
    assert (abs(audit.prepared[:100, 1] - audit.prepared[100:, 1].mean()) > 0.8).all()


def test_a_row_with_too_little_left_is_not_scored():
    values = normal(100, 6)
    values[0, 1:], values[1, 2:] = np.nan, np.nan
    assert [row.label for row in lofedu.audit(values).not_scored] == [0]
    assert [row.label for row in lofedu.audit(values, scale="standard").not_scored] == [0, 1]


def test_a_wide_table_with_gaps_is_scored_whole():
    values = normal(40, 500)
    values[0] *= 3
    values[np.random.default_rng(1).random(values.shape) < 0.02] = np.nan
    audit = lofedu.audit(values)
    assert (audit.flagged, audit.not_scored) == ([0], [])
    assert "too few rows to learn how 500 columns move" in audit.preparation.steps[-1].text


def test_sparse_text_features_are_scored():
    words = sparse.random(100, 12_000, 0.004, "lil", random_state=0)
    words[7, ::20] = 0.5
    assert lofedu.audit(words.tocsr()).flagged[0] == 7


def test_a_class_exercise_is_only_standardized():
    points = {"A": (0, 0), "B": (0, 1), "C": (1, 1), "D": (3, 0)}
    audit = lofedu.audit(points, 2)
    assert audit.trace.lof == pytest.approx(lofedu.trace(points, 2, scale="standard").lof)
    assert [step.name for step in audit.preparation.steps if step.columns] == ["spread"]
    assert list(lofedu.audit(points, 2, cutoff=1.1).explain("D").changes) == [0]
    assert "it takes 30, and there are 4" in audit.preparation.steps[0].text


def test_huge_whole_numbers_keep_their_steps():
    steps = np.array([0, 100, 210, 330, 460, 1000])
    assert scores(17 * 10**17 + steps, k=2).to_numpy() == pytest.approx(lofedu.trace(steps, 2).lof)


@pytest.mark.parametrize(
    ("metric", "scale"),
    [("manhattan", "auto"), ("cosine", "standard"), ("haversine", None), (max, "standard")],
)
def test_auto_suits_the_metric(metric, scale):
    function = metric if isinstance(metric, str) else lambda a, b: metric(abs(a - b))
    audit = lofedu.audit(normal(40, 2) + 5, 5, metric=function)
    assert audit.scale == scale
    assert lofedu.trace(audit.prepared, 5, function).lof == pytest.approx(audit.trace.lof)


def test_an_unknown_scale_is_refused():
    with pytest.raises(lofedu.InputError, match="Use 'auto', 'standard'"):
        lofedu.audit(normal(9, 2), scale="minmax")


def test_an_audit_stored_by_the_first_release_repeats(shared_data, tmp_path, monkeypatch):
    folder = shared_data.parent / "cases" / "stored"
    stored = json.loads((folder / "audit_v1.json").read_text("utf-8"))
    shutil.copy(folder / "parts.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    main([*shlex.split(stored["command"])[1:], "-o", "again.json"])
    again = json.loads((tmp_path / "again.json").read_text("utf-8"))
    assert again["flagged"] == stored["flagged"]
    old, new = ([row["lof"] or 0 for row in audit["rows"]] for audit in (stored, again))
    assert new == pytest.approx(old, rel=1e-12)


@pytest.mark.parametrize("sizes", [(0, 16, 24), (0, 8, 16, 24, 32)])
def test_a_row_with_the_wrong_level_never_lands_among_a_third_level(sizes):
    level = np.arange(60 * len(sizes)) % len(sizes)
    table = pd.DataFrame(normal(len(level), 3) + np.array(sizes)[level, None]).add_prefix("x")
    for wrong in range(1, len(sizes)):
        audit = lofedu.audit(table.assign(size=[f"s{n}" for n in (wrong, *level[1:])]))
        assert audit.flagged[0] == 0
        assert audit.explain(0).changes == {"size": "s0"}


def test_one_coarse_measurement_in_many_small_levels_raises_few_flags():
    level = np.arange(360) % 12
    degrees = (50 + normal(360) + 1.5 * normal(12, seed=1)[level]).round()
    degrees[0] += 9
    table = pd.DataFrame({"degrees": degrees, "oven": [f"oven {n}" for n in level]})
    audit = lofedu.audit(table)
    assert (audit.categories, audit.flagged[0]) == (["oven"], 0)
    assert len(audit.flagged) < 15
    other = table[::-1].assign(degrees=table.degrees * 1.8)
    assert scores(other).to_numpy() == pytest.approx(scores(table).to_numpy())
