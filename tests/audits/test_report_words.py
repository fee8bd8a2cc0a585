"""What the report says about a row, its context, and flags that gather."""

import re
from math import comb

import numpy as np
import pandas as pd
import pytest

import lofedu
from lofedu.audits import report
from lofedu.audits.report.gatherings import find_gatherings


def said(shown):
    return " ".join(repr(shown).split())


def parts(rows=300, seed=0):
    """Simulated parts from three lines, whose mass follows their length."""
    random = np.random.default_rng(seed)
    line = np.arange(rows) % 3
    length = random.uniform(45, 55, rows) + 30 * line
    return pd.DataFrame(
        {
            "part": [f"P{row}" for row in range(rows)],
            "day": pd.date_range("2026-01-01", periods=rows).strftime("%d.%m.%Y"),
            "line": np.array(["north", "middle", "south"])[line],
            "shift": random.choice(list("ABCDE"), rows),
            "remark": ["reworked by hand" if row == 3 else "" for row in range(rows)],
            "length": length.round(1),
            "width": (length / 2 + random.uniform(-1, 1, rows)).round(1),
            "mass": (98 * length + random.uniform(-50, 50, rows)).round(-1),
        }
    )


def with_faults(table, rows):
    for at, row in enumerate(rows):
        table.loc[row, ("width", "mass")[at % 2]] *= 1.4 + 0.3 * at
    return table


def test_the_reason_comes_first_in_the_users_units():
    table = parts()
    typical = table.loc[3, "mass"]
    table["mass"] = [
        f"{3200 if row == 3 else mass:.0f} g" for row, mass in enumerate(table["mass"])
    ]
    text = said(lofedu.audit(table).explain("P3"))
    found = re.search(
        r"remark: reworked by hand Row P3 is flagged because its mass is 3,200 g where rows like "
        r"it have (\d,\d\d\d) g\. .*With mass at \1 g, it would score 1.\d\d and not be flagged",
        text,
    )
    assert float(found[1].replace(",", "")) == pytest.approx(typical, abs=100)
    assert text.index("because") < text.index("cutoff")


def test_a_wrong_category_and_the_line_of_the_neighbors():
    table = parts()
    table.loc[2, "line"] = "north"
    text = said(lofedu.audit(table).explain("P2"))
    assert "because its line is north, but its measurements fit south." in text
    text = said(lofedu.audit(table, scale="standard").explain("P2"))
    assert "All 20 of its neighbors have line “south”, but this row has “north”." in text


def test_a_line_that_is_a_number_is_context_too():
    table = parts().assign(line=np.arange(300) % 3 + 1)
    text = said(lofedu.audit(table, scale="standard").explain("P1"))
    assert "All 20 of its neighbors have line 2, as this row does." in text


def test_each_neighbor_has_its_own_context_and_gaps():
    table = with_faults(parts(), [3])
    table.loc[::2, "length"] = np.nan
    why = lofedu.audit(table, columns=["length", "width", "mass", "line"]).explain("P3")
    for neighbor in why.neighbors:
        row = table.set_index("part").loc[neighbor.label]
        (line,) = [line.split() for line in repr(why).splitlines() if f" {neighbor.label} " in line]
        assert {row["day"], row["line"], row["shift"], f"{row['width']:g}"} <= {*line}
        assert "length" not in [f.name for f in why.features[:2]] or (
            ("missing" in line) == np.isnan(row["length"])
        )


def test_a_missing_value_is_named_and_not_blamed():
    table = with_faults(parts(), [3])
    table.loc[3, "length"] = np.nan
    audit = lofedu.audit(table)
    text = said(audit.explain("P3"))
    assert "It has no value for length, so it was scored on its other values." in text
    assert "its length" not in text
    assert "no value for: length" in said(audit)
    assert audit.to_frame().loc["P3", "reason"].endswith("it has no value for length")


@pytest.mark.parametrize("scale", ["auto", "standard", None])
def test_no_value_is_said_to_differ_from_itself(scale):
    ratings = np.random.default_rng(0).poisson(1.0, (200, 3))
    audit = lofedu.audit(ratings, k=5, contamination=0.3, scale=scale)
    text = " ".join([*audit.to_frame()["reason"], *map(said, audit.details(30))])
    pairs = re.findall(r" is (-?[\d.]+) where [a-z ]+ have (-?\d+(?:\.\d+)?)", text)
    assert len(pairs) > 20
    assert all(float(own) != float(typical) for own, typical in pairs)


def test_a_row_that_is_not_flagged_says_so_and_by_how_much():
    audit = lofedu.audit(parts())
    why = audit.explain("P30")
    lof, gap = re.search(
        r"not flagged, because .* of (\S+) is (\S+) below the cutoff of 1.5", said(why)
    ).groups()
    assert (float(lof), float(gap)) == pytest.approx((why.lof, 1.5 - why.lof), abs=0.005)
    page = report.as_html(audit, top=0, points=["P30"]).partition('<section class="row"')[2]
    assert not re.search('badge flag|dots flag large|is flagged because|"Decision', page)


def test_reference_rows_are_marked_in_tables_figures_and_steps():
    audit = lofedu.audit(with_faults(parts(30), [3]), against=parts())
    why = audit.explain("P3")
    page = report.as_html(audit, top=0, points=["P3"]).partition('<section class="row"')[2]
    for neighbor in {n.label for n in why.neighbors} - {"P3"}:
        assert f"ref. {neighbor} " in repr(why)
        assert {*re.findall(rf"(.....)\b{neighbor}\b", page)} == {"ref. "}
    assert "reference neighbors" in page


def test_flags_that_gather_in_a_category_are_told_first():
    table = parts()
    audit = lofedu.audit(with_faults(table, table.index[table["shift"] == "C"][::8]), cutoff=3)
    (found,) = find_gatherings(audit)
    rows, flags = (table["shift"] == "C").sum(), len(audit.flagged)
    assert found[:5] == ("shift", "C", "C", flags, rows)
    assert found.chance == pytest.approx(comb(rows, flags) / comb(300, flags) * 5 * 4)
    assert re.match("LOF audit of a table =+ The flags gather where shift is “C”", said(audit))
    page = report.as_html(audit)
    assert page.index("The flags gather") < page.index("rows are flagged")


def test_flags_that_gather_in_time_whatever_the_order_of_the_rows():
    table = with_faults(parts(), range(55, 67, 2)).sample(frac=1, random_state=0)
    text = said(lofedu.audit(table, cutoff=3))
    assert "where day is from 25.02.2026 to 07.03.2026. These 11 of the 300 rows hold all 6" in text


def test_flags_that_fall_at_random_hardly_ever_gather():
    audits = (
        lofedu.audit(
            parts(150, seed).assign(mass=np.random.default_rng(seed).normal(size=150)),
            columns=["mass"],
            contamination=0.06,
            scale=None,
        )
        for seed in range(100)
    )
    assert sum(bool(find_gatherings(audit)) for audit in audits) <= 2


def test_a_category_that_holds_most_rows_is_no_gathering():
    table = with_faults(parts().assign(shift=["A"] * 280 + ["B"] * 20), range(0, 280, 35))
    assert find_gatherings(lofedu.audit(table, cutoff=3)) == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cell", [-1.7e308, 1.7e308, 1e200])
def test_a_huge_cell_is_told_without_a_broken_figure(cell):
    table = parts()
    table.loc[3, "mass"] = cell
    page = report.as_html(lofedu.audit(table), top=1)
    assert f"because its mass is {cell:g} where" in page
    assert not re.search(r"[ML ](nan|inf)\b", page)


def test_an_amount_of_money_has_its_currency_in_front():
    table = parts()
    table["mass"] = [
        f"£{9000 if row == 3 else mass:,.2f}" for row, mass in enumerate(table["mass"])
    ]
    assert "its mass is £9,000 where" in said(lofedu.audit(table).explain("P3"))
