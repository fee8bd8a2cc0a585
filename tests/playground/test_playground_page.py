"""The Playground in real JupyterLab: what the page shows is what `lofedu.trace` computes."""

import re

import numpy as np
import pytest
from browser import PATIENCE, Notebook, chromium, jupyter
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import lofedu

expect.set_options(timeout=PATIENCE * 1000)


class Page:
    """A Playground named `w`, as a user sees it."""

    def __init__(self, notebook, arguments=""):
        self.notebook, self.mouse = notebook, notebook.page.mouse
        self.root = notebook.run(f"w = lofedu.Playground({arguments}); w").locator(
            ".lofedu-playground"
        )
        self.plot = self.root.get_by_role("application")
        self.notice = self.root.locator('[role="alert"]')
        self.settle()

    def settle(self):
        self.notebook.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.root).to_have_attribute("aria-busy", "false")

    def field(self, name):
        return self.root.locator(f'[data-field="{name}"]')

    def control(self, name):
        return self.root.get_by_label(name, exact=True)

    def click(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.notebook.page.keyboard.press(key)
        self.settle()

    def place(self, label):
        box = self.root.locator(f'[data-point="{label}"]').bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def drag(self, start, by, *, settle=True):
        self.mouse.move(*start)
        self.mouse.down()
        self.mouse.move(*(start + by), steps=8)
        self.mouse.up()
        if settle:
            self.settle()

    def is_inked(self, x, y):
        look = """(canvas, [x, y]) => {
            const {left, top} = canvas.getBoundingClientRect();
            const {data} = canvas.getContext("2d").getImageData(x - left - 1, y - top - 1, 3, 3);
            return data.some(Boolean);
        }"""
        return self.plot.locator("canvas").last.evaluate(look, [x, y])

    def table(self):
        rows = self.root.locator("[data-neighbor]").all_inner_texts()
        return {label: list(map(float, cells)) for label, *cells in map(str.split, rows)}

    def checked_trace(self):
        """A new trace of the kernel's points, after comparing every score on the page with it."""
        self.settle()
        t = lofedu.trace(*self.notebook.value("[w.points, w.k, w.metric, w.scale, w.labels]"))
        spoken = self.root.locator("[data-point]").evaluate_all("all => all.map(p => p.ariaLabel)")
        assert [text.split(",")[0] for text in spoken] == [
            f"{label}: LOF {lof:.3f}" for label, lof in zip(t.labels, t.lof, strict=True)
        ]
        expect(self.field("lof")).to_have_text(
            f"{t.point(self.notebook.value('w.selected')).lof:.3f}"
        )
        return t


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with chromium() as browser, jupyter(tmp_path_factory.mktemp("lab")) as server:
        yield Notebook.open(browser, server, has_touch=True)


@pytest.fixture
def notebook(lab):
    lab.execute("import lofedu, numpy as np")
    lab.errors.clear()
    yield lab
    assert not [error for error in lab.errors if "blob:" in error]  # from the widget's script


def test_a_drag_rescores_every_point_and_is_one_undo(notebook):
    requests = []
    notebook.page.on("request", lambda request: requests.append(request.url))
    page = Page(notebook)
    before, start = page.checked_trace(), page.place("P")
    page.drag(start, (-70, 60))
    assert_allclose(page.place("P") - start, (-70, 60), atol=1)
    assert page.checked_trace().point("P").lof < 1.2 < before.point("P").lof
    expect(page.field("flagged")).to_have_text("1")
    page.click("Undo")
    assert_allclose(page.checked_trace().data, before.data)
    assert all(re.match(r"(blob:)?http://127\.0\.0\.1:", url) for url in requests)


def test_a_drag_through_a_crowd_leaves_no_trail(notebook):
    points = "np.r_[[[-3, 0]], np.random.default_rng(0).normal(size=(800, 2))]"
    page = Page(notebook, f"{points}, 20, selected=0, step='rd'")

    def picture():
        page.mouse.move(0, 0)
        page.settle()
        return page.plot.locator("canvas").last.evaluate("canvas => canvas.toDataURL()")

    before = picture()
    page.drag(page.place(0), (170, 20))
    mended = picture()
    for step in (None, "rd"):  # the crowd fades with a step, so all of it is drawn again
        notebook.execute(f"w.step = {step!r}")
        expect(page.root.locator("[data-neighbor]")).to_have_count(20 if step else 0)
    assert before != mended == picture()


def test_a_finger_drags_too(notebook):
    page = Page(notebook, "'four_points'")
    x, y = page.place("B")
    screen = notebook.page.context.new_cdp_session(notebook.page)
    for kind, up in [
        ("touchStart", [0]),
        ("touchMove", [30]),
        ("touchMove", [60]),
        ("touchEnd", []),
    ]:
        fingers = [{"x": x, "y": y - dy} for dy in up]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.checked_trace()
    assert_allclose(page.place("B"), (x, y - 60), atol=1)


def test_shift_snaps_to_the_grid(notebook):
    page = Page(notebook, "'four_points'")
    notebook.page.keyboard.down("Shift")
    page.drag(page.place("D"), page.place("C") - page.place("D") + (5, -4))
    notebook.page.keyboard.up("Shift")
    assert page.checked_trace().point("D").coordinates.tolist() == [1, 1]


def test_the_settings_reach_python(notebook):
    page = Page(notebook)
    page.control("Scene").select_option("mismatched_units")
    page.settle()
    page.control("k").fill("12")
    page.control("Distance").select_option("manhattan")
    page.control("Scaling").select_option("standard")
    t = page.checked_trace()
    assert (len(t), t.k, t.metric.name, t.scale) == (51, 12, "manhattan", "standard")
    page.control("Flagging rule").select_option("contamination")
    page.control("contamination").fill("0.2")
    expect(page.field("flagged")).to_have_text("10")
    page.click("Reset")
    assert page.checked_trace().k == 8


def test_python_reaches_the_page(notebook):
    page = Page(notebook)
    notebook.execute("w.points = w.points[:9] * 100; w.k = 3; w.selected = 4")
    expect(page.field("label")).to_have_text("#4")
    expect(page.control("k")).to_have_value("3")
    for label in page.checked_trace().labels:
        expect(page.root.locator(f'[data-point="{label}"]')).to_be_in_viewport()


def test_each_step_shows_the_numbers_of_the_trace(notebook):
    page = Page(notebook)
    page.mouse.click(*page.place("s3"))
    point = page.checked_trace().point("s3")

    def check(*names):
        assert list(page.table()) == [n.label for n in point.neighbors]
        values = [[getattr(n, name) for name in names] for n in point.neighbors]
        assert_allclose(list(page.table().values()), values, rtol=5e-3)

    def result():
        return pytest.approx(float(page.field("equation").inner_text().split()[-1]), rel=5e-3)

    check("distance")
    page.click("Next step")
    assert result() == point.k_distance
    page.click("Next step")
    check("k_distance", "distance", "rd")
    page.click("RD(n, s3)")
    assert [row[-1] for row in page.table().values()] == [pytest.approx(point.k_distance, 5e-3)] * 5
    page.click("LRD")
    assert result() == 1 / point.k_distance
    page.click("RD(s3, n)")
    assert result() == point.lrd
    page.click("LOF")
    assert result() == point.lof
    page.click("Previous step")
    check("lrd", "ratio")


def test_a_row_and_its_point_light_each_other(notebook):
    page = Page(notebook, "'four_points', step='rd'")
    canvas = page.plot.locator("canvas").last
    plain = canvas.evaluate("canvas => canvas.toDataURL()")
    page.mouse.move(*page.place("C"))
    expect(page.root.locator("tr.lp-lit")).to_have_attribute("data-neighbor", "C")
    lit = canvas.evaluate("canvas => canvas.toDataURL()")
    page.mouse.move(0, 0)
    page.root.locator('[data-neighbor="C"]').hover()
    page.settle()
    assert canvas.evaluate("canvas => canvas.toDataURL()") == lit != plain


def test_adding_and_deleting_lowers_k_in_plain_sight(notebook):
    page = Page(notebook, "'four_points', k=3")
    page.mouse.dblclick(*page.place("C") + (page.place("C") - page.place("B")))
    assert_allclose(page.checked_trace().point("E").coordinates, (2, 1), atol=0.06)
    for _ in range(3):
        page.click("Delete the selected point")
    expect(page.control("k")).to_have_value("1")
    expect(page.notice).to_contain_text("k is lowered from 2 to 1")
    page.click("Delete the selected point")
    expect(page.notice).to_contain_text("at least two points")
    assert len(page.checked_trace()) == 2


def test_the_keyboard_alone_is_enough_and_leaves_the_notebook_alone(notebook):
    page = Page(notebook, "'four_points'")
    page.control("k").focus()
    page.press("ArrowLeft")
    page.control("Next step").focus()
    page.press("Enter")  # the view widens for the ball, and an arrow's step with it
    page.press("Tab", "n", "ArrowLeft", "ArrowLeft", "ArrowUp")
    t = page.checked_trace()
    assert (t.k, t.point("A").coordinates.tolist()) == (1, [-0.1, 0.05])
    assert notebook.value("w.step") == "k_distance"
    page.press("a", "a", "Delete", "6")
    assert notebook.value("[len(w.points), w.step]") == [5, "lof"]
    page.press("z", "Escape")
    assert notebook.value("[len(w.points), w.selected]") == [6, None]
    expect(notebook.page.locator(".jp-Cell")).to_have_count(1)


def test_keys_act_on_the_playground_wherever_its_focus_is(notebook):
    page = Page(notebook, "'four_points'")
    parts = [".lp-chart svg", ".lp-summary", ".lp-legend", "[data-neighbor]", "input", ".lp-tab"]
    for part in parts:
        page.root.locator(part).first.click()
        page.press("a")
        assert len(notebook.value("w.labels")) == 5, part
        page.press("z", "d", "d")
        assert len(notebook.value("w.labels")) == 4, part
    page.control("Scene").focus()
    page.press("t", "f", "m")
    expect(page.control("Scene")).to_have_value("four_points")
    page.click("Help")
    page.press("Escape", "a")
    expect(page.root.locator("dl")).to_have_count(0)
    assert notebook.value("w.selected") == "E"
    expect(notebook.page.locator(".jp-Cell")).to_have_count(1)
    expect(notebook.page.locator(".jp-CodeCell")).to_have_count(1)


def test_the_larger_term_of_each_rd_is_marked(notebook):
    points = "{'A': 0, 'B': 1, 'C': 3, 'D': 3.5, 'E': 4}"
    page = Page(notebook, f"{points}, 2, selected='A', step='rd'")
    heads = page.root.locator("th").all_inner_texts()
    marked = page.root.locator("td:has(mark)").evaluate_all("all => all.map(td => td.cellIndex)")
    assert [heads[column] for column in marked] == ["k-dist(n)", "dist(A, n)"]


def test_routes_and_targets_are_drawn_where_they_lie(notebook):
    points = "{'A': (0, 0), 'B': (4, 2), 'C': (9, 4)}"
    page = Page(notebook, f"{points}, 1, metric='manhattan', selected='A', target=(0, 2, 0.5)")
    (left, low), (right, high) = page.place("A"), page.place("B")
    assert (left < right, high < low) == (True, True)
    assert page.is_inked(right, (low + high) / 2)
    assert not page.is_inked(left + 0.6 * (right - left), low + 0.6 * (high - low))
    assert page.is_inked(left, high)
    notebook.execute("w.target = None")
    page.settle()
    assert not page.is_inked(left, high)


def test_a_caption_shows_only_when_asked_for_and_own_data_stays(notebook):
    page = Page(notebook, "{'Station 12 on the northern line': (0, 0), 'B': (1, 1)}")
    expect(page.field("reading")).to_have_text(
        "Station 12 on the northern line is much like its neighbors."
    )
    page.mouse.move(*page.place("Station 12 on the northern line"))
    expect(page.plot).to_have_attribute("title", "Station 12 on the northern line")
    for scene in ("two_densities", "four_points"):
        page.control("Scene").select_option(scene)
        page.settle()
        expect(page.plot).to_have_attribute("title", "")
        expect(page.field("caption")).to_have_count(0)
        page.click("What this scene shows")
        expect(page.field("caption")).to_have_text(lofedu.datasets.SCENES[scene]().teaches)
    page.control("Scene").select_option(label="Your data")
    assert len(page.checked_trace()) == 2


def test_zoom_and_pan_keep_one_scale_and_move_no_point(notebook):
    page = Page(notebook, "'four_points'")
    unit = page.place("C")[0] - page.place("B")[0]
    page.click("Zoom in")
    start = page.place("A")
    page.drag(page.place("C") + np.array([30, 80]), (50, 20))
    assert_allclose(page.place("A") - start, (50, 20), atol=0.1)
    assert_allclose(page.place("C") - page.place("A"), (1.4 * unit, -1.4 * unit), atol=0.1)
    assert_allclose(page.checked_trace().data, lofedu.datasets.four_points())


def test_the_chart_the_map_and_the_code_show(notebook):
    page = Page(notebook, "'four_points'")
    assert len(page.root.locator("polyline").get_attribute("points").split()) == 3
    page.click("Map")
    expect(page.root.locator(".lp-map")).to_be_visible()
    page.click("Copy as code")
    expect(page.control("Code")).to_have_value(notebook.value("w.to_code()"))
    expect(page.field("map-key")).to_be_visible()
    page.control("k").fill("3")
    expect(page.control("Code")).to_have_value(re.compile("k=3,.*show_map=True", re.S))


def test_hidden_controls_have_no_keys_either(notebook):
    page = Page(notebook, "'four_points', step='lrd', controls=['k']")
    expect(page.root.locator("select, .lp-tab, .lp-switch, polyline")).to_have_count(0)
    page.plot.focus()
    page.press("1", "a", "Delete")
    assert notebook.value("[len(w.points), w.step]") == [4, "lrd"]


def test_labels_stay_text(notebook):
    page = Page(notebook, "{'<img src=x>': (0, 0), '$a$ & $b$': (1, 1)}")
    expect(page.field("label")).to_have_text("<img src=x>")
    expect(page.field("equation")).to_contain_text("$a$ & $b$")
    expect(page.root.locator("img")).to_have_count(0)


def test_a_crowd_can_be_dragged(notebook):
    page = Page(notebook, "np.random.default_rng(0).normal(size=(2000, 2)), 20, selected=7")
    page.drag(page.place(7), (200, 0))
    t = lofedu.trace(notebook.value("w.points"), 20)
    expect(page.field("lof")).to_have_text(f"{t.lof[7]:.3f}")
    assert t.data[7, 0] > np.random.default_rng(0).normal(size=(8, 2))[7, 0] + 2


def test_an_error_shows_and_freezes_nothing(notebook):
    page = Page(notebook)
    notebook.execute("w.observe(lambda change: 1 / 0, 'points')")
    start = page.place("P")
    page.drag(start, (80, 0))
    expect(page.notice).to_contain_text("ZeroDivisionError")
    assert_allclose(page.place("P") - start, (80, 0), atol=1)
    page.checked_trace()


def test_a_busy_kernel_shows_a_notice_and_gets_no_backlog(notebook, tmp_path):
    page, go = Page(notebook), tmp_path / "go"
    notebook.execute(f"""
import os, time
moves = []
def hold(change):
    moves.append(change.new)
    while not os.path.exists({str(go)!r}):
        time.sleep(0.05)
w.observe(hold, "points")""")
    start = page.place("P")
    page.drag(start, (80, 0), settle=False)
    expect(page.notice).to_contain_text("busy or has stopped")
    go.touch()
    page.checked_trace()
    expect(page.notice).to_be_hidden()
    assert_allclose(page.place("P") - start, (80, 0), atol=1)
    assert notebook.value("len(moves)") <= 4


def test_it_follows_the_theme_and_fits_a_narrow_window(notebook):
    page = Page(notebook, "step='lrd'")
    expect(page.root).to_have_css("background-color", "rgb(255, 255, 255)")
    notebook.page.emulate_media(color_scheme="dark")
    notebook.page.set_viewport_size({"width": 700, "height": 1000})
    try:
        expect(page.root).to_have_css("color-scheme", "dark")
        page.settle()
        assert page.root.evaluate("root => root.scrollWidth <= root.clientWidth")
        assert page.plot.bounding_box()["width"] > 450
        formula = page.field("equation").bounding_box()
        assert formula["y"] + formula["height"] - page.root.bounding_box()["y"] < 600
    finally:
        notebook.page.emulate_media(color_scheme="light")
        notebook.page.set_viewport_size({"width": 1280, "height": 1000})
        expect(page.root).to_have_css("color-scheme", "light")
        expect(notebook.page.locator("#jupyterlab-splash")).to_have_count(0)


def test_the_tab_key_goes_down_a_narrow_window_and_a_wide_one_is_restored(notebook):
    page = Page(notebook, "'four_points', step='rd'")
    stops = page.root.locator("button, select, input, [tabindex='0']")
    middles = "all => all.map(e => e.getBoundingClientRect()).map(r => r.y + r.height / 2)"
    page.control("k").focus()
    notebook.page.set_viewport_size({"width": 700, "height": 1000})
    try:
        expect(stops.first).to_have_attribute("aria-label", "Previous step")
        page.settle()
        shown = stops.filter(visible=True).evaluate_all(middles)
        assert len(shown) > 25
        assert np.diff(shown).min() > -2
    finally:
        notebook.page.set_viewport_size({"width": 1280, "height": 1000})
    expect(stops.first).to_have_accessible_name("Scene")
    expect(page.control("k")).to_be_focused()


def test_a_finger_can_hit_every_control(notebook):
    controls = Page(notebook, "step='rd'").root.locator("button, select, input, tbody tr")
    sides = controls.evaluate_all("all => all.flatMap(c => [c.offsetWidth, c.offsetHeight])")
    assert len(sides) > 50
    assert min(sides) >= 44


def test_full_screen_on_a_small_projector_enlarges_the_text(notebook):
    page = Page(notebook, "step='lrd'")
    notebook.page.set_viewport_size({"width": 1024, "height": 768})
    try:
        page.click("Full screen")
        expect(page.root).to_have_css("font-size", re.compile(r"^17\b"))
        for part in (page.plot, page.field("equation"), page.control("Help")):
            expect(part).to_be_in_viewport(ratio=1)
        page.click("Full screen")
        expect(page.root).to_have_css("font-size", "13px")
    finally:
        notebook.page.set_viewport_size({"width": 1280, "height": 1000})


def test_a_saved_notebook_reopens_with_the_still_picture(notebook):
    Page(notebook)
    still = notebook.page.get_by_alt_text("A still picture")
    expect(still).to_be_attached()
    expect(still).to_be_hidden()
    notebook.reopen()
    expect(notebook.page.get_by_text("model not found")).to_be_attached()
    expect(notebook.page.get_by_text("model not found")).to_be_hidden()
    expect(still).to_be_visible()
    assert still.bounding_box()["width"] == 740


def test_a_stopped_kernel_shows_a_notice(notebook):
    page = Page(notebook)
    notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notebook.wait_until_idle()
    page.drag(page.place("P"), (80, 0), settle=False)
    expect(page.notice).to_contain_text("run this cell again")
