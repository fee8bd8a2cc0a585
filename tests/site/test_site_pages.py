import json
import re
from urllib.parse import unquote, urljoin

import pytest
from site_tools import ROOT, rest, visit

import lofedu
from lofedu.lesson.exercises import make_exercise
from lofedu.site.links import from_link, to_link

NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
MARKUP = "<img src=x onerror=alert(1)>"
IS_TOO_WIDE = "document.documentElement.scrollWidth > innerWidth"


def shown_lof(page):
    return float(page.locator('[data-field="lof"]').first.inner_text())


def open_link(page, link):
    page.evaluate(
        "link => { window.old = document.querySelector('.live > *'); location.hash = link }", link
    )
    page.wait_for_function("!old.isConnected")
    rest(page)


def test_every_page_reads_on_a_phone_before_python_and_its_links_lead_on(
    browser, site, site_folder
):
    with visit(browser, site.url, java_script_enabled=False, **PHONE) as page:
        for path in site_folder.rglob("*.html"):
            page.goto(site.url + path.relative_to(site_folder).as_posix())
            assert page.locator("h1").is_visible()
            assert not page.evaluate(IS_TOO_WIDE), path.name
            if page.locator("#loading").count():
                assert page.locator("main svg").first.is_visible()
            for target in re.findall(r'(?:href|src)="(?!data:)([^"]*)', path.read_text("utf-8")):
                address = urljoin(page.url, target)
                assert address.startswith(site.url)
                assert (site_folder / unquote(address.removeprefix(site.url))).is_file()


def test_the_start_page_is_live_and_keeps_the_chosen_theme(browser, site):
    with visit(browser, site.url, color_scheme="dark", **PHONE) as page:
        rest(page)
        before = shown_lof(page)
        page.focus(".lp-plot")
        page.keyboard.press("ArrowUp")
        rest(page)
        assert shown_lof(page) > before
        assert not page.evaluate(IS_TOO_WIDE)
        assert page.locator(".lp-dark").count() == 1
        page.click("#theme")
        page.click("nav >> text=Course")
        page.wait_for_url("**/course/index.html")
        assert page.get_attribute("html", "data-theme") == "light"


def test_a_missing_runtime_is_said_in_the_page(browser, site):
    page = browser.new_page()
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    page.goto(site.url)
    page.get_by_text("pyodide.asm.wasm is missing").wait_for()
    page.close()


class TestPlayground:
    @pytest.fixture(scope="class")
    @staticmethod
    def page(browser, site):
        with visit(browser, site.url + "playground.html") as page:
            rest(page)
            yield page

    def test_a_drag_is_scored_and_its_link_opens_the_same_view(self, page, browser):
        ring = page.locator('[data-point="P"]').bounding_box()
        page.mouse.move(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
        page.mouse.down()
        page.mouse.move(ring["x"] + 40, ring["y"] - 70, steps=5)
        page.mouse.up()
        page.locator(".lp-steps button", has_text="LRD").click()
        page.wait_for_url("**step=lrd**")
        rest(page)
        state = from_link(page.url.split("#")[1])
        assert state["scene"] == "two_densities"
        lof = lofedu.trace(state["points"], state["k"], labels=state["labels"]).point("P").lof
        assert shown_lof(page) == pytest.approx(lof, abs=0.006)
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.click("text=Copy link")
        page.get_by_text("Copied").wait_for()
        with visit(browser, page.evaluate("navigator.clipboard.readText()")) as other:
            rest(other)
            assert other.inner_text(".lp-panel") == page.inner_text(".lp-panel")

    def test_a_link_written_by_hand_opens(self, page):
        open_link(page, "scene=four_points&selected=B&step=ratios")
        assert shown_lof(page) == pytest.approx(4 / 3, abs=0.006)

    def test_a_link_takes_values_as_the_arguments_do(self, page):
        open_link(page, "target=[8,3,1]&controls=False&step=None&show_map=True")
        assert page.inner_text("#message") == ""
        assert page.locator("select, [data-field=equation]").count() == 0
        assert page.is_visible(".lp-map")
        state = {"selected": "None", "step": None}
        assert from_link(to_link(state)) == state

    def test_text_from_a_link_stays_text(self, page):
        points, labels = [[0, 0], [0, 1], [1, 1], [5, 0]], [MARKUP, "b", "c", "</div>"]
        state = {"points": points, "labels": labels, "axes": [MARKUP, "y"], "selected": MARKUP}
        open_link(page, to_link(state | {"k": 2}))
        assert "<img" in page.inner_text(".lp-panel")
        assert page.locator("main img").count() == 0

    @pytest.mark.parametrize(
        ("link", "reason"),
        [
            (to_link({"scene": MARKUP}), MARKUP),
            ("k=9999", "k"),
            ("points=[[0,0],[1", "no value"),
            ("points=" + "[" * 60_000, "no value"),
            (to_link({"points": [[row, 0] for row in range(2001)]}), "limit is 2,000"),
            ("k=" + "1" * 300_000, "limit is 200,000"),
        ],
        ids=["markup", "k", "cut", "deep", "many points", "long"],
    )
    def test_a_bad_link_gets_a_reason_and_the_usual_scene(self, page, link, reason):
        open_link(page, link)
        assert "This link cannot be opened" in page.inner_text("#message")
        assert reason in page.inner_text("#message")
        assert page.locator('[data-point="P"]').count() == 1
        assert page.locator("main img").count() == 0


class TestPractice:
    @pytest.fixture(scope="class")
    @staticmethod
    def page(browser, site):
        with visit(browser, site.url + "practice.html") as page:
            rest(page)
            yield page

    def test_right_answers_are_typed_with_the_keyboard_alone(self, page):
        point = make_exercise(1).focus
        near = point.neighbors
        page.focus("[name=neighbors]")
        for answer in (
            ", ".join(n.label for n in near),
            point.k_distance,
            ", ".join(f"{n.label}: {n.rd}" for n in near),
            f"{point.lrd:.4}",
            ", ".join(f"{n.label}: {n.lrd:.4}" for n in near),
            ", ".join(f"{n.label}: {n.lrd / point.lrd:.4}" for n in near),
            f"{point.lof:.4}",
        ):
            page.keyboard.type(str(answer))
            page.keyboard.press("Tab")
        rest(page)
        assert page.locator("li:has(.right):not(:has(.wrong))").count() == 6
        assert page.locator("#mark-their_lrd .right").count() == len(near)
        assert page.inner_text("#solution") == ""

    def test_the_next_exercise_names_a_slip_and_shows_its_solution(self, page):
        page.click("[name=next]")
        rest(page)
        assert "exercise=2" in page.url
        slip, attempt = make_exercise(2).wrong_answers[0]
        page.fill("[name=lof]", f"{attempt.value('lof', None):.4f}")
        page.keyboard.press("Enter")
        rest(page)
        assert slip.summary in page.inner_text("#mark-lof")
        assert page.locator(".mark").count() == 1
        page.click("[name=solve]")
        rest(page)
        assert "6. Local outlier factor" in page.inner_text("#solution")

    def test_a_link_chooses_the_exercise(self, page):
        page.evaluate("location.hash = 'exercise=77&points=7&k=3&ties=yes'")
        page.get_by_role("heading", name="Exercise 77").wait_for()
        for x, y in make_exercise(77, 7, 3, ties=True).focus.trace.data:
            assert f"({x:g}, {y:g})" in page.inner_text("#task")
        page.evaluate("link => { location.hash = link }", to_link({"metric": MARKUP}))
        page.locator("#message", has_text=MARKUP).wait_for()


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_lesson_holds_all_of_its_notebook(notebook, browser, site, site_folder):
    cells = json.loads(notebook.read_bytes())["cells"]
    words, code = (
        "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == kind)
        for kind in ("markdown", "code")
    )
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    with visit(browser, f"{site.url}course/{notebook.stem}.html") as page:
        rest(page)
        assert page.locator("article .lofedu-playground").count() == code.count("Playground(")
        assert page.locator("article > :is(.output, .live)").count() == len(outputs)
        assert page.locator("math[display=block]").count() == words.count("$$") / 2
        assert "$" not in "".join(page.locator("article > p").all_inner_texts())
        folds = page.locator("article > details:not(.quiet, [open])")
        assert folds.count() == words.count("<details>")
        target = page.get_attribute("a[download]", "href")
    assert (site_folder / "course" / target).read_bytes() == notebook.read_bytes()
