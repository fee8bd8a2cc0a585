"""The command, and the HTML, JSON and CSV that it writes."""

import csv
import hashlib
import json
import re
import shlex
import shutil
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
    return lofedu.audit(pd.DataFrame(values, labels, ["=길이 <i>", "độ dài"]))


def rows_of(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_summary_states_settings_columns_and_unscored_rows(run):
    output = run("measurements.csv --point p-1017 --steps")
    for part in (
        "cutoff of 1.5 is the default",
        "k = 20",
        "standard deviation",
        "Left out: date (dates or times); line (text)",
        "P-1042 column 'hardness_hrc' holds 'n/a'",
        "Its hardness_hrc is 48.6",
        "LOF(P-1017) = mean of the ratios",
    ):
        assert part in output


def test_the_csv_holds_every_input_row(run):
    run("measurements.csv -o out.csv")
    written, given = rows_of("out.csv"), rows_of(EXAMPLE)
    assert [{name: row[name] for name in given[0]} for row in written] == given
    flagged = [row["label"] for row in written if row["flagged"] == "yes" and row["reason"]]
    assert flagged == sorted(lofedu.audit(EXAMPLE, scale="standard").flagged)
    assert (written[41]["lof"], written[41]["reason"][:10]) == ("", "not scored")


def test_the_json_repeats_itself_from_its_own_command(run, tmp_path):
    pd.read_csv(EXAMPLE)[:60].to_csv("known rows.csv", sep=";", decimal=",", index=False)
    paths = f"{tmp_path / 'measurements.csv'} --against '{tmp_path / 'known rows.csv'}'"
    run(f"{paths} -k 9 --contamination 0.05 --scale robust -o a.json -o a.html")
    record = json.loads(Path("a.json").read_text("utf-8"))
    assert (record["format"], record["version"], len(record["rows"])) == ("lofedu-audit", 1, 120)
    assert record["input"]["sha256"] == hashlib.sha256(EXAMPLE.read_bytes()).hexdigest()
    run(record["command"].removeprefix("lofedu audit") + " -o b.json")
    assert Path("b.json").read_bytes() == Path("a.json").read_bytes()
    assert tmp_path.name not in Path("a.json").read_text("utf-8") + Path("a.html").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o ./measurements.csv --force", "never overwritten"),
        ("-o a.html -o a.pdf", ".html, .json or .csv"),
        ("-o a.html -o nowhere/a.csv", "does not exist"),
        ("-o a.html --point P-9", "No row has the label 'P-9'"),
        ("-o a.html --point P-1042", "was not scored"),
        ("-o a.html -k 500", "does not fit 119 rows"),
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


def test_the_report_in_a_browser(odd_names, tmp_path):
    odd_names.save(tmp_path / "a.html")
    with chromium() as browser:
        page, requests = browser.new_page(viewport={"width": 400, "height": 800}), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "a.html").as_uri())
        assert len(requests) == 1
        assert page.locator("script, h2 b, td b, td i, svg i").count() == 0
        assert {f"Row {name}" for name in NAMES[:6]} <= {*page.locator("h2").all_text_contents()}
        assert {"시료 가", "Mẫu thử", "=길이 <i>"} <= {
            *page.locator("svg text").all_text_contents()
        }
        assert page.evaluate("document.documentElement.scrollWidth") == 400
        page.get_by_role("link", name="$x$").click()
        section = page.locator("section:target")
        assert section.locator(".review div").all_text_contents()[:3] == [
            "Cause",
            "Decision",
            "Reviewer",
        ]
        section.get_by_text("The worked steps").click()
        assert section.get_by_text("6. Local outlier factor").is_visible()
        section.get_by_text("The worked steps").click()
        sheets = len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter")))
    assert 2 <= sheets - len(odd_names.flagged) <= 3
