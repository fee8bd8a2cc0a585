import csv
import io
import json
import re
from base64 import b64encode
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
import scored_cases
from numpy.testing import assert_allclose
from openpyxl import Workbook
from site_tools import ROOT, as_text, paste, rest, visit

import lofedu
from lofedu.data.files import Upload

SHARED_CASES = ROOT.parent / "shared" / "cases"
CASES = SHARED_CASES if SHARED_CASES.is_dir() else ROOT / "tests" / "lof"
ROWS = np.random.default_rng(0).normal(size=(40, 2)).round(3).tolist() + [[9, 9]]  # noqa: RUF005
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def opened(browser, site):
    with visit(browser, site.url + "calculator.html") as page:
        yield page


@pytest.fixture
def page(opened):
    opened.click("[name=fruit]")
    rest(opened)
    return opened


def download(page, kind):
    with page.expect_download() as started:
        page.click(f"button[name={kind}]")
    return Path(started.value.path()).read_text("utf-8-sig")


def scores(page):
    return [
        float(row["lof"] or "nan") for row in csv.DictReader(io.StringIO(download(page, "csv")))
    ]


def drop(page, name, content):
    page.evaluate(
        """([name, base64]) => {
            const dataTransfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(base64), c => c.charCodeAt());
            dataTransfer.items.add(new File([bytes], name));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        [name, b64encode(content).decode()],
    )
    rest(page)


def test_the_example_has_flags_a_picture_and_worked_steps(page):
    assert page.locator("#rows label", has_text="flagged").count() == 3
    assert page.locator("#picture svg").is_visible()
    assert page.get_by_text("6. Local outlier factor").is_visible()


@pytest.mark.parametrize(
    ("menus", "boxes", "settings"),
    [
        ({}, {}, {}),
        ({"scale": "none"}, {"k": "4", "cutoff": "1,2"}, {"scale": None, "k": 4, "cutoff": 1.2}),
        ({"metric": "minkowski"}, {"p": "3"}, {"metric": "minkowski", "p": 3}),
        ({"metric": "haversine"}, {}, {"metric": "haversine"}),
        ({"rule": "contamination"}, {"contamination": "0.2"}, {"contamination": 0.2}),
    ],
)
def test_pasted_rows_are_audited_with_the_settings(page, menus, boxes, settings):
    paste(page, as_text(ROWS))
    for name, value in menus.items():
        page.select_option(f"[name={name}]", value)
    for name, value in boxes.items():
        page.fill(f"[name={name}]", value)
    rest(page)
    expected = lofedu.audit(Upload("rows", as_text(ROWS).encode()), **settings)
    assert (
        page.locator("#rows label:has-text('flagged') > span").all_inner_texts() == expected.flagged
    )
    assert_allclose(scores(page), expected.trace.lof, rtol=1e-9)


def test_any_row_is_explained_by_click_by_keys_and_by_name(page):
    paste(page, as_text(np.random.default_rng(1).normal(size=(400, 2))))
    names = page.locator("#rows label > span").all_inner_texts()
    page.click("#rows label:nth-child(5) b")
    rest(page)
    assert f"Row {names[4]} is" in page.inner_text("#explanation .title")
    page.keyboard.press("ArrowDown")
    rest(page)
    assert f"Row {names[5]} is" in page.inner_text("#explanation .title")
    unlisted = min({f"r{row}" for row in range(400)} - set(names))
    page.fill("[name=find]", unlisted)
    rest(page)
    page.click("#rows label")
    rest(page)
    assert f"Row {unlisted} is not flagged" in page.inner_text("#explanation .title")


def test_an_exercise_is_scored_in_fractions(page):
    page.click("[name=exercise]")
    rest(page)
    assert page.locator("#rows b").all_inner_texts() == ["2", "4/3", "7/8", "7/8"]
    assert "2/3" in page.inner_text("#explanation")
    assert "dominates" not in page.inner_text("#notes")


@pytest.mark.parametrize("ends", [(-1e308, 1e308), (-1.79e308, 1.79e308), (0, 1.79e308)])
def test_the_widest_column_is_drawn(page, ends):
    paste(page, as_text([*ROWS, *([end, 0] for end in ends)]))
    assert page.inner_text("#message") == ""
    assert page.locator("#picture .dots.flag").count() > 0
    assert not re.search(r"\b(nan|inf)\b", page.inner_html("#picture"))


def test_dropped_workbooks_and_old_encodings_are_read(page):
    book, content = Workbook(), io.BytesIO()
    for row in [["a", "b"], *ROWS]:
        book.active.append(row)
    book.save(content)
    korean = as_text(ROWS, ",").replace("r", "부품 번호 ").encode("cp949")
    for upload in (Upload("book.xlsx", content.getvalue()), Upload("parts.csv", korean)):
        drop(page, *upload)
        expected = lofedu.audit(upload)
        assert_allclose(scores(page), expected.trace.lof, rtol=1e-9)
        report = download(page, "html")
        assert upload.name in report
        assert f"Row {expected.flagged[0]}" in report


def test_bad_input_gets_the_packages_message_and_stays(page):
    paste(page, as_text(ROWS))
    page.fill("[name=k]", "41")
    rest(page)
    with pytest.raises(lofedu.InputError) as error:
        lofedu.audit(np.array(ROWS), k=41)
    assert page.inner_text("#message") == str(error.value)
    assert page.input_value("textarea") == as_text(ROWS)
    assert not page.is_visible("#rows")
    page.fill("[name=k]", "5")
    rest(page)
    assert page.is_visible("#rows")
    assert page.inner_text("#message") == ""
    drop(page, "broken.xlsx", b"PK\x03\x04 and no more")
    assert "broken.xlsx" in page.inner_text("#message")


def test_a_table_past_a_limit_is_refused_with_a_command(page):
    page.fill("[name=k]", "7")
    paste(page, as_text(np.random.default_rng(0).normal(size=(10_001, 2)).round(3)))
    assert "10,000 rows" in page.inner_text("#message")
    assert "lofedu audit pasted.csv --k=7 -o report.html" in page.inner_text("#message")
    big = {"name": "my data.csv", "mimeType": "text/csv", "buffer": b"1,2\n" * 1_300_000}
    page.set_input_files("[name=file]", big)
    rest(page)
    assert "5 MB" in page.inner_text("#message")
    assert "lofedu audit 'my data.csv'" in page.inner_text("#message")


def test_a_long_calculation_gives_way_to_newer_input(page):
    page.select_option("[name=metric]", "minkowski")
    page.fill("[name=p]", "3")
    rest(page)
    slow = as_text(np.random.default_rng(0).normal(size=(10_000, 20)).round(3))
    with page.expect_worker():
        page.set_input_files(
            "[name=file]", {"name": "slow.csv", "mimeType": "text/csv", "buffer": slow.encode()}
        )
        page.click("[name=exercise]")
    rest(page)
    assert page.locator("#rows b").all_inner_texts() == ["2", "4/3", "7/8", "7/8"]


def test_text_from_a_table_stays_text(page):
    text = as_text(ROWS).replace("x0", MARKUP).replace("\nr", f"\n</label>{MARKUP}")
    drop(page, f"{MARKUP}.csv", text.encode())
    assert f"</label>{MARKUP}40" in page.inner_text("#rows")
    assert MARKUP in page.inner_text("#outcome")
    assert page.locator("main img").count() == 0
    assert "<img" not in download(page, "html")
    page.fill("[name=k]", MARKUP)
    rest(page)
    assert MARKUP in page.inner_text("#message")


RUN_IN_THE_RUNTIME = """async ([base64, code]) => {
    const {loadPyodide} = await import("./runtime/pyodide.js");
    const {default: createPyodideModule} = await import("./runtime/pyodide.asm.js");
    const read = async (url) => (await fetch(url)).arrayBuffer();
    WebAssembly.instantiateStreaming = async (response, imports) =>
        WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
    const pyodide = await loadPyodide({indexURL: "runtime/", createPyodideModule});
    for (const name in await (await fetch("runtime/sizes.json")).json())
        if (/whl$|lofedu/.test(name)) pyodide.unpackArchive(await read(`runtime/${name}`), "zip");
    pyodide.unpackArchive(Uint8Array.from(atob(base64), c => c.charCodeAt()), "zip");
    return pyodide.runPython(code);
}"""


def test_the_scores_are_those_of_the_installed_package(browser, site):
    archive = io.BytesIO()
    with ZipFile(archive, "w") as files:
        files.write(scored_cases.__file__, "scored_cases.py")
        for path in CASES.rglob("*.*"):
            files.write(path, "cases" / path.relative_to(CASES))
    code = "import json, scored_cases; json.dumps(scored_cases.scores('cases'))"
    with visit(browser, site.url + "licenses.html") as page:
        there = json.loads(
            page.evaluate(RUN_IN_THE_RUNTIME, [b64encode(archive.getvalue()).decode(), code])
        )
    here = scored_cases.scores(CASES)
    assert there.keys() == here.keys()
    for name in here:
        assert_allclose(there[name], here[name], rtol=1e-9, err_msg=name)
