from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

import lofedu
from lofedu import InputError, datasets, plot
from lofedu.lof import formulas
from lofedu.render.palette import LIGHT, ORANGE

matplotlib.use("agg")
pytestmark = pytest.mark.filterwarnings("error")

ROWS = np.random.default_rng(0).normal(size=(30, 4))
FOUR = lofedu.trace({"A": (0, 0), "B": (0, 1), "C": (1, 1), "D": (3, 0)}, 2, "manhattan")

FIGURES = {
    "points": lambda t, ax: plot.points(t, t.lof, names=[t.labels[0]], ax=ax),
    "scores": lambda t, ax: plot.scores(t, ax=ax),
    "neighborhood": lambda t, ax: plot.neighborhood(t.point(t.labels[0]), ax=ax),
    "reachability": lambda t, ax: plot.reachability(t.point(t.labels[0]), ax=ax),
    "rd": lambda t, ax: plot.step(t.point(t.labels[0]), "rd", ax=ax),
    "density": lambda t, ax: plot.density(t.point(t.labels[0]), ax=ax),
    "ratios": lambda t, ax: plot.ratios(t.point(t.labels[0]), ax=ax),
    "lof_against_k": lambda t, ax: plot.lof_against_k(lofedu.sweep(t, [2, 1]), ax=ax),
    "distribution": lambda t, ax: plot.distribution(t, ax=ax),
    "boundary": lambda t, ax: plot.boundary(t, ax=ax),
}
TRACES = {
    "four rows": lambda: FOUR,
    "one column": lambda: lofedu.trace(ROWS[:, 0], 3),
    "four columns": lambda: lofedu.trace(ROWS, 5, "chebyshev", "standard"),
    "identical rows": lambda: lofedu.trace(np.ones((5, 2)), 2),
    "tall pile": lambda: lofedu.trace([[1, 1]] + [[0, 0]] * 20_000, 3),
    "large k": lambda: lofedu.trace(np.random.default_rng(1).random((150, 2)), 100),
    "cosine": lambda: lofedu.trace(ROWS[:, :2], 4, "cosine"),
    "around the pole": lambda: lofedu.trace(
        np.column_stack([90 - abs(ROWS[:, 0]), np.arange(-175, 180, 12)]), 9, "haversine"
    ),
    "function": lambda: lofedu.trace(ROWS[:8, :2], 3, lambda a, b: abs(a - b).sum()),
    "precomputed": lambda: lofedu.trace(cdist(ROWS, ROWS), 4, "precomputed"),
    "new points": lambda: lofedu.trace(ROWS[:, :2], 4).score_new(ROWS[:3, 2:]),
}
REFUSED = {
    ("boundary", "precomputed"): "Trace the rows",
    ("boundary", "identical rows"): "identical",
    ("reachability", "new points"): "new point",
}


def new_axes():
    return FigureCanvasAgg(Figure((5.6, 4.2))).figure.add_subplot()


def drawn(ax):
    ax.figure.canvas.draw()
    return ax


def texts(ax):
    return [text.get_text() for text in drawn(ax).texts if text.get_visible()]


def marks(ax):
    return [c for c in ax.collections if isinstance(c, PathCollection)]


@pytest.mark.parametrize("kind", TRACES)
def test_each_figure_draws_on_the_given_axes_and_touches_nothing_else(kind):
    t, settings, figures = TRACES[kind](), dict(matplotlib.rcParams), pyplot.get_fignums()
    for name, figure in FIGURES.items():
        ax = new_axes()
        if (name, kind) in REFUSED:
            with pytest.raises(InputError, match=REFUSED[name, kind]):
                figure(t, ax)
        else:
            assert drawn(figure(t, ax)) is ax
            assert ax.has_data()
    assert dict(matplotlib.rcParams) == settings
    assert pyplot.get_fignums() == figures


def test_without_axes_a_figure_is_new_and_the_current_one_is_left_alone():
    current = pyplot.gca()
    assert plot.scores(FOUR).figure is not current.figure
    assert not current.has_data()
    pyplot.close("all")


def test_the_six_steps_carry_the_traces_values_and_compute_no_lof(monkeypatch):
    monkeypatch.delattr(formulas, "local_outlier_factor")
    panels = plot.steps(FOUR.point("D"), ax=new_axes())
    assert [ax.get_title() for ax in panels] == [
        "1. Neighbors\nN(D) = {A, C}",
        "2. k-distance\nk-dist(D) = dist(D, C) = 3",
        "3. Reachability distances\nRD(D, n) = max(k-dist(n), dist(D, n))",
        "4. Local reachability density\nLRD(D) = 1 / 3 = 0.3333",
        "5. Density ratios\nratio = LRD(n) / 0.3333",
        "6. Local outlier factor\nLOF(D) = (2 + 2) / 2 = 2",
    ]


def routes(ax, color):
    return [line.get_xydata() for line in ax.lines if line.get_color() == color]


def lengths(ax, color, p=2):
    return [np.linalg.norm(np.diff(xy, axis=0), p, axis=1).sum() for xy in routes(ax, color)]


def test_the_shapes_of_each_step_lie_where_its_numbers_say():
    a = FOUR.point("A")  # B is 1 away with a k-dist of 1, and C is 2 away with a k-dist of 2
    neighbors, radius, _, _, ratios, _ = plot.steps(a, ax=new_axes())
    assert [xy.tolist() for xy in routes(neighbors, LIGHT.ink)] == [
        [[0, 0], [0, 0], [0, 1]],
        [[0, 0], [1, 0], [1, 1]],  # along the streets
    ]
    assert texts(neighbors) == ["A", "B: 1", "C: 2", "D"]
    assert lengths(radius, LIGHT.accent, 1) == [2]
    boxes = [ball.get_path().get_extents().extents for ball in ratios.patches]
    assert_allclose(boxes, [[-1.5, -1.5, 1.5, 1.5], [-2, -1, 2, 3], [-0.5, -0.5, 2.5, 2.5]])
    assert texts(ratios) == ["A", "B: 0.75", "C: 1", "D"]


def test_an_rd_runs_from_the_neighbor_past_the_point_to_the_edge_of_the_neighbors_ball():
    ax = plot.step(FOUR.point("B"), "rd", ax=new_axes())
    ends = [xy[[0, -1]].tolist() for xy in routes(ax, ORANGE)]
    assert ends == [[[0, 0], [0, 2]], [[1, 1], [-1, 1]]]
    assert texts(ax) == ["B", "A: 2", "C: 2", "D"]


def test_the_bars_are_the_values_whose_mean_is_taken_with_the_nearest_on_top():
    p = lofedu.trace(datasets.two_densities(), 5).point("P")
    for figure, values, mean in [
        (plot.density, p.pairs.rd, 1 / p.lrd),
        (plot.ratios, p.pairs.ratio, p.lof),
    ]:
        ax = drawn(figure(p, ax=new_axes()))
        from_the_top = sorted(ax.patches, key=lambda bar: -bar.get_window_extent().y0)
        assert_allclose([bar.get_width() for bar in from_the_top], values)
        assert_allclose([float(text) for text in texts(ax)], values, atol=0.005)
        assert [t.get_text() for t in ax.get_yticklabels()] == [n.label for n in p.neighbors]
        assert_allclose(ax.lines[0].get_xdata(), mean)


def test_each_score_is_written_at_its_row_with_x_to_the_right_and_y_up():
    ax = drawn(plot.scores(FOUR, ax=new_axes()))
    at = {text.get_text(): text.xy for text in ax.texts}
    assert at == {"A: 0.88": (0, 0), "B: 1.33": (0, 1), "C: 0.88": (1, 1), "D: 2.00": (3, 0)}
    a, b, d = ax.transData.transform([(0, 0), (0, 1), (3, 0)])
    assert_allclose([d - a, b - a], np.array([(3, 0), (0, 1)]) * abs(b - a).max())


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, np.inf])
@pytest.mark.parametrize("columns", [None, ("c", "a")])
def test_the_ball_has_the_metrics_shape_on_the_page_under_scaling(p, columns):
    frame = pd.DataFrame(ROWS[:, :3] * (1, 50, 900), columns=list("abc"))
    t = lofedu.trace(frame if columns else frame[["c", "a"]], 5, "minkowski", "standard", p=p)
    ax = drawn(plot.neighborhood(t.point(0), columns=columns, ax=new_axes()))
    rim, shown = ax.patches[0].get_xy(), frame[["c", "a"]]
    center = shown.iloc[0].to_numpy()
    scaled = (rim - center) / shown.std(ddof=0).to_numpy()
    assert_allclose(np.linalg.norm(scaled, p, axis=1), t.k_distance[0])
    pixels = np.linalg.norm(ax.transData.transform(rim) - ax.transData.transform(center), p, axis=1)
    assert_allclose(pixels, pixels[0])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("c", "a")


def test_the_cosine_ball_is_a_wedge_that_holds_just_the_neighbors():
    t = TRACES["cosine"]()
    wedge = plot.neighborhood(t.point(0), ax=new_axes()).patches[0].get_path()
    inside = set(np.flatnonzero(wedge.contains_points(t.data))) - {0}
    *nearer, on_the_rim = t.point(0).pairs.row
    assert inside - {on_the_rim} == set(nearer)


def test_a_projection_says_so():
    assert "projection" in plot.scores(lofedu.trace(ROWS, 5), ax=new_axes()).get_xlabel()


def test_two_near_rows_share_one_rd_and_a_far_one_does_not():
    t = lofedu.trace(ROWS[:, :2], 6)
    ax = plot.reachability(t.point(0), ax=new_axes())
    rd, distance = lengths(ax, ORANGE), lengths(ax, LIGHT.ink)
    assert_allclose(rd, [t.k_distance[0], t.k_distance[0], distance[2]])
    assert distance[0] < distance[1] < t.k_distance[0] < distance[2]


def test_rings_grow_with_the_score_and_flags_differ_in_shape():
    ordinary, flagged, ordinary_rings, flagged_rings = marks(plot.scores(FOUR, ax=new_axes()))
    assert flagged.get_offsets().tolist() == [[3, 0]]
    assert len(flagged.get_paths()[0]) != len(ordinary.get_paths()[0])
    b, a, c = ordinary_rings.get_sizes()
    assert a == pytest.approx(c)
    assert c < b < flagged_rings.get_sizes()[0]


def test_the_boundary_lies_where_a_new_point_scores_the_cutoff():
    t = lofedu.trace(datasets.moons(), 6, scale="standard")
    ax = plot.boundary(t, {"in": (0, 4), "out": (-4, -3)}, cutoff=2, ax=new_axes())
    line = ax.collections[1].get_paths()[0].vertices
    assert np.median(np.abs(t.score_new(line).lof - 2)) < 0.01
    assert [text.split(":")[0] for text in texts(ax)] == ["in", "out"]


@pytest.mark.parametrize("cutoff", [7 / 8, 1.5, 2, 100])
def test_the_histogram_holds_every_row_on_its_side_of_the_cutoff(cutoff):
    below, above = (
        s.get_data() for s in plot.distribution(FOUR, cutoff=cutoff, ax=new_axes()).patches
    )
    flagged = (FOUR.lof > cutoff + 1e-9).sum()
    assert (below.values.sum(), above.values.sum()) == (4 - flagged, flagged)
    assert (below.edges[1:][below.values > 0] <= cutoff * 1.000001).all()
    assert (above.edges[:-1][above.values > 0] >= cutoff * 0.999999).all()


def test_lof_against_k_shows_the_whole_curve_in_order_of_k():
    sweep = lofedu.sweep(datasets.micro_cluster(), [9, 2, 5])
    ax = plot.lof_against_k(sweep, "m1", ax=new_axes())
    ks, lof = ax.lines[-1].get_data()
    assert ks.tolist() == [2, 5, 9]
    assert_allclose(lof, sweep.lof_of("m1")[[1, 2, 0]])
    assert ax.get_ylim()[0] < lof.min() < lof.max() < ax.get_ylim()[1]


@pytest.mark.parametrize("size", [(5.6, 4.2), (2.5, 2)])
def test_labels_never_overlap_even_after_the_figure_is_resized(size):
    t = lofedu.trace(datasets.blob())
    ax = plot.scores(t, names=t.labels, ax=new_axes())
    ax.figure.set_size_inches(size)
    boxes = [Text.get_window_extent(text) for text in drawn(ax).texts if text.get_visible()]
    assert len(boxes) >= 3
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_label_hides_no_point_of_a_small_group():
    t = lofedu.trace(datasets.micro_cluster(), 3)
    for name in datasets.micro_cluster().outliers:
        ax = drawn(plot.scores(t, names=[name], ax=new_axes()))
        assert texts(ax)[0].startswith(name)
        assert not Text.get_window_extent(ax.texts[0]).count_contains(
            ax.transData.transform(t.data)
        )


def test_names_stay_text():
    names = [r"$\nonsense$", "$x$", "_hidden", "a\x1bb"]
    frame = pd.DataFrame(FOUR.data, names, [r"$\bad$", r"$\worse$"])
    for figure in FIGURES.values():
        drawn(figure(lofedu.trace(frame, 2), new_axes()))  # parsed as math, these would raise
    assert texts(plot.points(frame, ax=new_axes())) == [*names[:3], r"a\x1bb"]


def test_of_a_million_rows_few_are_drawn_and_the_highest_is_among_them():
    rows = np.random.default_rng(2).normal(size=(1_000_000, 2))
    score = np.zeros(len(rows))
    score[123] = 1
    (dots,) = marks(plot.points(rows, score, ax=new_axes()))
    assert len(dots.get_offsets()) < 50_000
    assert dots.get_offsets()[-1].tolist() == rows[123].tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ax: plot.scores(ROWS, ax=ax), "lofedu.trace"),
        (lambda ax: plot.ratios(FOUR, ax=ax), "trace.point"),
        (lambda ax: plot.lof_against_k(FOUR, ax=ax), "lofedu.sweep"),
        (lambda ax: plot.scores(FOUR, names="Z", ax=ax), "No row"),
        (lambda ax: plot.scores(FOUR, columns=[0], ax=ax), "no pair"),
        (lambda ax: plot.scores(FOUR, columns=[0, 1, 1], ax=ax), "no pair"),
        (lambda ax: plot.scores(FOUR, columns=0, ax=ax), "no pair"),
        (lambda ax: plot.scores(FOUR, columns=[0, 7], ax=ax), "No column"),
        (lambda ax: plot.points(FOUR, [1, 2], ax=ax), "each of 4 rows"),
        (lambda ax: plot.step(FOUR.point("D"), "last", ax=ax), "Unknown step"),
        (lambda ax: plot.steps(FOUR.point("D"), ax=[ax, ax]), "six Axes"),
    ],
)
def test_bad_input_names_the_fix(call, message):
    with pytest.raises(InputError, match=message):
        call(new_axes())


def test_unnamed_columns_are_x_and_y():
    ax = plot.points(ROWS[:, :2], ax=new_axes())
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x", "y")


@pytest.mark.parametrize("longitude", [0, 10, 180, -179.5])
def test_places_on_the_globe_have_longitude_across_and_stay_together(longitude):
    offsets = ROWS[:, :2] * 0.5
    places = np.column_stack([60 + offsets[:, 0], (longitude + offsets[:, 1] + 180) % 360 - 180])
    t = lofedu.trace(places, 4, "haversine")
    ax = drawn(plot.points(t, ax=new_axes()))
    dots = marks(ax)[0].get_offsets()
    assert_allclose(dots - dots[0], (offsets - offsets[0])[:, ::-1], atol=1e-9)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("longitude", "latitude")
    assert all(abs(float(x.get_text().replace("−", "-"))) <= 180 for x in ax.get_xticklabels())

    ax = drawn(plot.neighborhood(t.point(0), ax=new_axes()))
    rim = ax.patches[0].get_xy()
    pixels = np.ptp(ax.transData.transform(rim), axis=0)
    assert pixels[0] == pytest.approx(pixels[1], rel=0.01)  # the ball is round
    assert np.ptp(rim[:, 1]) / 2 * 111.195 == pytest.approx(t.k_distance[0], rel=0.001)
    assert max(lengths(ax, LIGHT.ink)) < 3  # degrees: no line goes the long way round


def test_a_ball_over_the_pole_holds_just_the_neighbors():
    t = TRACES["around the pole"]()
    for row in range(4):
        ax = plot.neighborhood(t.point(row), ax=new_axes())
        is_inside = ax.patches[0].get_path().contains_points(marks(ax)[0].get_offsets())
        *nearer, on_the_rim = t.point(row).pairs.row
        assert set(np.flatnonzero(is_inside)) - {row, on_the_rim} == set(nearer)
