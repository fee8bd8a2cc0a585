"""A prepared table is explained in the user's own columns and units. All tables are simulated."""

import numpy as np
import pandas as pd
import pytest
from birds import birds

import lofedu

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def words(thing):
    return " ".join(repr(thing).split())


@pytest.fixture(scope="module")
def spoiled():
    table = birds()
    table.loc[100, "mass"] = 3200  # ordinary for a finch, but this is a gull
    table.loc[110, "kind"] = "finch"
    table.loc[20, ["wing", "beak"]] = np.nan, 180
    return lofedu.audit(table)


def test_the_typical_value_is_the_one_to_expect_beside_the_others(spoiled):
    why = spoiled.explain(100)
    leader = why.features[0]
    assert (leader.name, leader.value, why.categories) == ("mass", 3200, {"kind": "gull"})
    assert leader.typical == pytest.approx(birds().mass[100], abs=300)
    assert leader.typical % 1 == 0
    assert why.changes == {"mass": leader.typical}
    assert sum(feature.share for feature in why.features) == pytest.approx(1)


def test_a_wrong_category_is_named_with_the_right_one(spoiled):
    why = spoiled.explain(110)
    assert why.features[0][:3] == ("kind", "finch", "gull")
    assert why.changes == {"kind": "gull"}
    assert (spoiled.categories, list(spoiled.left_out)) == (["kind"], ["shore"])


def test_a_gap_is_told_but_never_blamed(spoiled):
    why = spoiled.explain(20)
    assert why.filled_in == ["wing"]
    assert [feature.name for feature in why.features] == ["beak", "mass"]


def test_each_change_is_verified_by_a_full_new_trace(spoiled):
    recipe = spoiled.recipe
    for why in map(spoiled.explain, (20, 100, 110)):
        edited = birds()
        edited.loc[20, "wing"] = np.nan
        edited.loc[why.label, list(why.changes)] = list(why.changes.values())
        prepared = spoiled.prepared.copy()
        prepared[why.row] = recipe.table(lofedu.audit(edited).reading).values[why.row]
        assert lofedu.trace(prepared).lof[why.row] == pytest.approx(why.lof_after_changes)
        assert why.lof_after_changes <= 1.5 < why.lof


def test_what_if_takes_and_gives_the_users_units(spoiled):
    assert spoiled.what_if(100, {}).lof == pytest.approx(spoiled.explain(100).lof)
    assert spoiled.what_if(100, {"mass": 5000}).coordinates[2] == 5000
    assert spoiled.what_if(20, {"beak": 18, "wing": 1900}).lof > 10


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "owl"}, "No row has 'owl' as its kind"),
        ({"mass": "heavy"}, "'heavy' cannot stand at row 100, column 'mass'"),
        ({"mass": np.inf}, "Give a finite number"),
        ({"tail": 1}, "No column in use is named 'tail'"),
        ([1, 2], "Give the changes as a dict"),
    ],
)
def test_a_bad_change_is_refused(spoiled, changes, message):
    with pytest.raises(lofedu.InputError, match=message):
        spoiled.what_if(100, changes)


def test_values_that_are_wrong_together_are_blamed_together():
    """Three zeros agree with each other, so the nearest single fix would be the weight."""
    random = np.random.default_rng(0)
    size = np.exp(1.7 + 0.2 * random.normal(size=(1000, 1)))
    table = pd.DataFrame(size * random.normal(1, 0.01, (1000, 3)), columns=list("xyz"))
    table["weight"] = table.prod(axis=1) / 200
    table["price"] = (4000 * table.weight**1.7 * random.lognormal(0, 0.2, 1000)).round()
    table.loc[:5, list("xyz")] = 0
    audit = lofedu.audit(table)
    for row in range(6):
        changes = audit.explain(row).changes
        assert changes == pytest.approx(dict.fromkeys("xyz", size[row, 0]), rel=0.05)


def test_in_a_cluster_the_value_from_another_cluster_is_blamed():
    audit = lofedu.audit(lofedu.datasets.stations().to_frame())
    blamed = {why.label: list(why.changes) for why in audit.details(3)}
    assert blamed == {"A101": ["torque_nm"], "B101": ["temperature_c"], "C101": ["cycle_s"]}


def test_no_row_is_blamed_for_a_value_that_is_the_typical_one():
    random = np.random.default_rng(0)
    size = random.normal(size=300)
    table = pd.DataFrame(
        {"cyl": 2 * (3 + size).round().clip(2, 4), "gears": (4 + size / 2).round()}
    )
    table["range"] = (25 - 4 * size + random.standard_t(3, 300)).round()
    audit = lofedu.audit(table)
    assert len(audit.flagged) > 3
    for row in range(300):
        assert all((f.value != f.typical) == (f.share > 0) for f in audit.features(row))


def test_a_value_between_two_groups_is_set_beside_the_nearer_one():
    values = np.random.default_rng(0).normal(size=(201, 2)) + np.outer(np.arange(201) % 2, [40, 0])
    for value, nearer in ((8, 0), (32, 40)):
        values[0] = value, 0
        assert lofedu.audit(values).features(0)[0][:3] == (0, value, pytest.approx(nearer, abs=1.5))


def test_the_preparation_says_what_was_done_to_each_column():
    price = np.random.default_rng(0).lognormal(3, 1, 240)
    table = birds().assign(price=price, ringed=np.arange(240) % 2, lot=7)
    table.loc[0, "wing"], table.loc[1, "beak"] = np.nan, -999
    audit = lofedu.audit(table, columns=list(table))
    done = audit.preparation.columns
    assert set(done) == set(table)
    assert done["price"].startswith("log(1 + value /")
    assert done["wing"].endswith("1 gap filled")
    assert done["beak"].endswith("(without 1 far-off value)")
    assert done["kind"] == "a category with 3 groups"
    assert "not used" in done["ringed"]
    assert "Knowing shore or ringed tells little more" in words(audit.preparation)
    assert "<table" in audit.preparation._repr_html_()


def test_each_step_can_be_looked_at(spoiled):
    after = spoiled.preparation.after
    assert after("given")[100, 2] == 3200
    assert np.nanmedian(after("spread"), axis=0) == pytest.approx(0, abs=1e-9)
    assert (
        abs(after("spread")[80:160, 1].mean()) > 1 > 10 * abs(after("categories")[80:160, 1].mean())
    )
    assert np.isnan(after("categories")[20, 1])
    assert np.isfinite(after("gaps")).all()
    assert (after("correlation") == spoiled.prepared).all()
    with pytest.raises(lofedu.InputError, match="No step is named 'log'"):
        after("log")


def test_under_cosine_the_typical_value_suits_the_size_of_the_row():
    random = np.random.default_rng(0)
    rows = random.normal((1, 2, 3, 4), 0.02, (100, 4)) * random.uniform(1, 5, (100, 1))
    rows[0] = 1000, 6000, 3000, 4000
    why = lofedu.audit(rows, metric="cosine").explain(0)
    assert why.changes == {1: pytest.approx(2000, rel=0.05)}


def test_the_typical_longitude_lies_across_the_date_line():
    places = np.random.default_rng(0).normal((-17, 180), 0.1, (100, 2))
    places[:, 1] = (places[:, 1] + 180) % 360 - 180
    places[0] = -16, 179.99
    why = lofedu.audit(places, metric="haversine").explain(0)
    latitude, longitude = why.features
    assert (why.rank, latitude.name, list(why.changes)) == (1, 0, [0])
    assert 179.9 < abs(longitude.typical) <= 180
    assert longitude.share < 0.05


def test_near_a_pole_a_far_longitude_is_no_far_place():
    random = np.random.default_rng(0)
    places = np.column_stack([90 - 0.1 * random.random(200) ** 0.5, random.uniform(-180, 180, 200)])
    places[0] = 89, 10
    audit = lofedu.audit(places, metric="haversine")
    assert audit.flagged == [0]
    assert list(audit.explain(0).changes) == [0]


def test_what_if_knows_a_category_by_name_as_it_knows_a_measurement():
    audit = lofedu.audit(birds())
    assert audit.what_if(0, {"Kind": "gull"}).lof == audit.what_if(0, {"kind": "gull"}).lof
    with pytest.raises(lofedu.InputError, match="'mass', 'kind'"):
        audit.what_if(0, {"sort": "gull"})


@pytest.mark.parametrize("level", ["", "rare"])
@pytest.mark.parametrize("factors", [{"mass": 0.1}, {"mass": 10}, {"mass": 0.1, "depth": 10}])
def test_a_wrong_value_does_not_drag_what_is_expected_of_an_unknown_level(level, factors):
    rng = np.random.default_rng(0)
    is_large = np.arange(300) % 2
    values = (1 + 0.15 * is_large[:, None] + 0.04 * rng.normal(size=(300, 4))) * (4000, 40, 18, 190)
    frame = pd.DataFrame(values.round(1), columns=["mass", "length", "depth", "wing"])
    frame["size"] = np.where(is_large, "large", "small")
    frame.loc[0] = [4000, 40, 18, 190, level]
    right = frame.loc[0].copy()
    for name, factor in factors.items():
        frame.loc[0, name] *= factor
    why = lofedu.audit(frame).explain(0)
    assert set(why.changes) == set(factors)
    for feature in why.features:
        assert feature.typical == pytest.approx(right[feature.name], rel=0.08)
