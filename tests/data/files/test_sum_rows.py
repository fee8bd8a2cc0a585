"""A sum is known by its arithmetic, whatever it is called. Real rows are never taken for one."""

import numpy as np
import pandas as pd
import pytest

from lofedu.data.files import Upload, read_data


def parts(rows, seed=0):
    values = np.random.default_rng(seed).normal([12, 80, 3], [0.4, 3, 0.3], (rows, 3))
    return pd.DataFrame(values.round(2), [f"P{seed}-{row}" for row in range(rows)], list("abc"))


def row(name, values):
    return values.round(2).to_frame(name).T


def not_scored(*blocks):
    content = pd.concat(blocks).rename_axis("part").to_csv().encode()
    return [row.label for row in read_data(Upload("table.csv", content)).not_scored]


@pytest.mark.parametrize("rows", [4, 12, 60, 3000])
@pytest.mark.parametrize(
    "table", [parts, lambda n: parts(n) - 12, lambda n: (parts(n) * 9).round()]
)
def test_a_sum_below_or_above_the_rows(table, rows):
    data = table(rows).round(2)
    assert not_scored(data, row("Yhteensä", data.sum())) == ["Yhteensä"]
    assert not_scored(row("Итого", data.sum()), data) == ["Итого"]


def test_a_sum_of_one_column_beside_means_or_empty_cells():
    data = parts(40)
    assert not_scored(data, row("X", data.agg({"a": "mean", "b": "sum", "c": "mean"}))) == ["X"]
    assert not_scored(data, row("X", data[["b"]].sum())) == ["X"]


def test_a_sum_of_unrounded_numbers_with_gaps():
    data = parts(50) / 3
    data.iloc[[3, 20], 1] = np.nan
    assert not_scored(data.round(2), row("X", data.sum())) == ["X"]


def test_statistics_beside_the_sum():
    data = parts(40)
    foot = row("Moyenne", data.mean()), row("Écart type", data.std()), row("Somme", data.sum())
    assert not_scored(data, *foot) == ["Moyenne", "Écart type", "Somme"]
    assert not_scored(data, *foot[::-1], parts(1, 5)) == ["Somme", "Écart type", "Moyenne"]


@pytest.mark.parametrize("sizes", [(20, 20, 20), (3, 30, 2, 9), (5,) * 200])
@pytest.mark.parametrize("direction", [1, -1])
def test_subtotals_and_their_total(sizes, direction):
    groups = [parts(size, seed) for seed, size in enumerate(sizes)]
    pairs = [(group, row(f"S{n}", group.sum()))[::direction] for n, group in enumerate(groups)]
    blocks = [block for pair in pairs for block in pair]
    found = not_scored(*blocks, row("All", pd.concat(groups).sum()))
    assert found == [*(f"S{n}" for n in range(len(sizes))), "All"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("width", [1, 2, 3, 6])
def test_counts_and_skewed_values_add_up_by_chance_only(seed, width):
    r = np.random.default_rng(seed)
    for values in (r.poisson(3, (2000, width)), r.lognormal(3, 2, (2000, width)).round(1)):
        assert read_data(pd.DataFrame(values).add_prefix("v")).not_scored == []


@pytest.mark.parametrize("points", [[[1, 1], [2, 2], [3, 3]], [[0, 1], [1, 0], [2, 2], [3, 3]]])
def test_a_class_exercise_keeps_its_points(points):
    assert read_data(pd.DataFrame(points, columns=["x", "y"])).not_scored == []
