"""The command, and the HTML, JSON and CSV that it writes."""

import csv
import hashlib
import json
import re
import shlex
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browser import chromium

import lofedu
from lofedu.cli import main

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "measurements.csv"
NAMES = ["<b>bold</b>", "$x$", "=1+1", "시료 가", "Mẫu thử", "<script>alert(1)</script>", "\x1b[2J"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copy(EXAMPLE, tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(arguments, status=0):
        assert main(["audit", *shlex.split(arguments)]) == status
        return " ".join("".join(capsys.readouterr()).split())

    return run


@pytest.fixture(scope="module")
def odd_names():
    values = np.random.default_rng(0).uniform(size=(80, 2))
    values[: len(NAMES)] = 4 * np.exp(1j * np.arange(len(NAMES)))[:, None].view(float)
    labels = NAMES + [f"r{row}" for row in range(len(NAMES), 80)]
    frame = pd.DataFrame(values, labels, ["=길이 <i>", "độ dài"])
    frame["<i>note"] = [f'<b>"{row}' for row in range(80)]
    return lofedu.audit(frame, scale="standard")


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_summary_gives_the_flags_first_and_the_method_last(run):
    output = run("measurements.csv --scale standard --point p-1017 --steps")
    in_order = (
        "8 of 119 rows are flagged",
        "P-1017 2026-03-02 A hardness_hrc 48.6 44.65 6.45 46 of 46 k",
        "P-1042 column 'hardness_hrc' holds 'n/a'",
        "Left out: date (dates or times); line (text)",
        "standard deviation",
        "k = 20",
        "cutoff of 1.5 is the default",
        "because its hardness_hrc is 48.6",
        "LOF(P-1017) = mean of the ratios",
    )
    assert re.search(".*".join(map(re.escape, in_order)), output)


def test_the_csv_holds_every_input_row(run):
    run("measurements.csv --scale standard -o out.csv")
    written, given = rows_of("out.csv"), rows_of(EXAMPLE)
    assert [{name: row[name] for name in given[0]} for row in written] == given
    flagged = [row["label"] for row in written if row["flagged"] == "yes" and row["reason"]]
    assert flagged == sorted(lofedu.audit(EXAMPLE, scale="standard").flagged)
    assert written[16]["reason"] == "hardness_hrc is 48.6 where its neighbors have 44.65"
    assert (written[41]["lof"], written[41]["reason"][:10]) == ("", "not scored")


def test_the_json_tells_the_preparation_the_context_and_the_gaps(run):
    run("measurements.csv --point P-1042 -o a.json")
    record = json.loads(Path("a.json").read_text("utf-8"))
    assert (record["settings"]["scale"], record["date"]) == ("auto", str(date.today()))
    assert record["input"]["sha256"] == hashlib.sha256(EXAMPLE.read_bytes()).hexdigest()
    assert (len(record["columns"]), record["categories"]) == (5, ["line"])
    assert [column["column"] for column in record["left_out"]] == ["part", "date"]
    assert {step["name"]: step["columns"] for step in record["preparation"]}["gaps"] == [
        "hardness_hrc"
    ]
    asked = record["explanations"][0]
    assert (asked["label"], asked["missing"]) == ("P-1042", ["hardness_hrc"])
    assert asked["context"][0] == {"column": "date", "value": rows_of(EXAMPLE)[41]["date"]}


def assert_only_gained(old, new):
    if isinstance(old, dict):
        for name in old.keys() - {"software", "command", "cutoff_origin", "text", "reason"}:
            assert_only_gained(old[name], new[name])
        assert old.keys() <= new.keys()
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_only_gained(*pair)
    else:
        assert new == (pytest.approx(old, abs=1e-9) if isinstance(old, float) else old)


def test_a_record_of_the_first_release_repeats_by_its_own_command(run):
    stored = json.loads((Path(__file__).parent / "stored" / "audit_v1.json").read_text("utf-8"))
    shutil.copy(EXAMPLE, "parts.csv")
    top = len(stored["explanations"])
    run(f"{stored['command'].removeprefix('lofedu audit')} --top {top} -o again.json")
    assert_only_gained(stored, json.loads(Path("again.json").read_text("utf-8")))


def test_places_across_the_date_line(run):
    places = np.random.default_rng(0).normal((-17, 180), 0.3, (60, 2)).round(2)
    places[:, 1] -= 360 * (places[:, 1] > 180)
    places[7] = -17, -176
    pd.DataFrame(places, columns=["lat", "lon"]).to_csv("places.csv", index=False)
    output = run("places.csv --metric haversine --point 9 -o a.html")
    assert re.search(r"because its lon is -176 where its neighbors have -179\.\d", output)
    assert re.search(r"it has to reach 4\d\d km to find 20 neighbors", output)
    assert "--scale none --metric haversine" in Path("a.html").read_text("utf-8")


def test_a_report_needs_only_numpy():
    script = """
import sys
for name in "pandas scipy sklearn matplotlib pykdtree threadpoolctl tqdm wcwidth".split():
    sys.modules[name] = None
import numpy as np, lofedu
from lofedu.audits import report
audit = lofedu.audit(np.vstack([np.random.default_rng(0).normal(size=(60, 3)), [[9, 0, 0]]]))
print(report.as_html(audit), report.as_json(audit), report.as_csv(audit)[1:])
"""
    output = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script]).decode()
    assert output.count("Row 60 is flagged because its column 0 is 9 where") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o ./measurements.csv --force", "never overwritten"),
        ("-o a.html -o a.pdf", ".html, .json or .csv"),
        ("-o a.html -o nowhere/a.csv", "does not exist"),
        ("-o a.html --point P-9", "No row has the label 'P-9'"),
        ("-o a.html --point P-1042 --scale standard", "was not scored"),
        ("-o a.html -k 500", "does not fit 120 rows"),
        ("-o a.html --top -1", "no number of flags"),
        ("--cutoff 2 --contamination 0.1", "Choose one"),
    ],
)
def test_a_failed_run_writes_nothing(run, arguments, message):
    assert message in run(f"measurements.csv {arguments}", status=1)
    assert [path.read_bytes() for path in Path().iterdir()] == [EXAMPLE.read_bytes()]


def test_python_protects_the_input_and_earlier_reports(run):
    audit = lofedu.audit("measurements.csv")
    with pytest.raises(lofedu.InputError, match="never overwritten"):
        audit.save("measurements.csv", overwrite=True)
    audit.save("a.html")
    with pytest.raises(lofedu.InputError, match="already exists"):
        audit.save("a.html")


def test_thousands_of_flags_are_all_listed_in_a_small_report(tmp_path):
    audit = lofedu.audit(np.random.default_rng(0).normal(size=(8000, 2)), contamination=0.4)
    audit.save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert page.count('<section class="row"') == 20
    listed = re.findall(r'id="other-flags".*?</section>', page, re.DOTALL)[0]
    assert set(map(str, audit.flagged[20:])) <= set(re.findall(r"[> ](\d+)[<\xa0]", listed))
    assert len(page.encode()) < 1_000_000


def test_names_stay_text_in_a_terminal_and_a_spreadsheet(odd_names, tmp_path):
    assert "\x1b" not in repr(odd_names) + repr(odd_names.explain(NAMES[-1]))
    odd_names.save(tmp_path / "a.csv")
    rows = rows_of(tmp_path / "a.csv")
    assert [row["label"] for row in rows[:4]] == ["<b>bold</b>", "$x$", "'=1+1", "시료 가"]
    assert not any(cell.startswith("=") for row in rows for cell in (*row, *row.values()))


def test_names_stay_text_in_a_browser(odd_names, tmp_path):
    odd_names.save(tmp_path / "a.html")
    with chromium() as browser:
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "a.html").as_uri())
        assert len(requests) == 1
        assert page.locator("script, h2 b, td b, td i, svg i, .context *").count() == 0
        assert {f"Row {name}" for name in NAMES[:6]} <= {*page.locator("h2").all_text_contents()}
        drawn = {*page.locator("svg text").all_text_contents()}
        assert {"시료 가", "Mẫu thử", "=길이 <i>"} <= drawn
        page.get_by_role("link", name="$x$").click()
        section = page.locator("section:target")
        assert section.locator(".context").text_content() == '<i>note: <b>"1'
        section.get_by_text("The worked steps").click()
        assert section.get_by_text("6. Local outlier factor").is_visible()
