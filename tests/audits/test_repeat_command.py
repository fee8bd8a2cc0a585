"""The command in a report gives the very same audit, in each shell."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lofedu
from lofedu.audits import report
from lofedu.cli import main

EXAMPLE = pd.read_csv(Path(__file__).parents[2] / "docs" / "examples" / "measurements.csv")
NAMES = [
    "a b",
    "it's $HOME",
    "50% of %PATH%",
    'bore "',
    "a&b^(c)|d;`e`!",
    "back\\",
    "-5.2",
    "“x” 길이",
]


@pytest.fixture(autouse=True)
def months(tmp_path, monkeypatch):
    for name, rows in {"april 26": EXAMPLE[:60], "march": EXAMPLE[40:], "work": EXAMPLE}.items():
        (tmp_path / name).mkdir()
        rows.to_csv(tmp_path / name / "parts.csv", sep=";", decimal=",", index=False)
    monkeypatch.chdir(tmp_path)


def words_in_posix(line):
    return subprocess.check_output(["sh", "-c", f"printf '%s\\n' {line}"]).decode().splitlines()


def words_in_powershell(line):
    if not shutil.which("pwsh"):
        pytest.skip("PowerShell (pwsh) is not installed")
    echo = f"& '{sys.executable}' -c 'import sys; print(*sys.argv[1:], sep=chr(10))' {line}"
    return subprocess.check_output(["pwsh", "-NoProfile", "-Command", echo]).decode().splitlines()


def words_in_cmd(line):
    """By the rules of cmd.exe, and then by those with which a Windows program splits its line."""
    assert "%" not in "".join(line.split('"')[1::2]) + line.replace("^%", "")
    assert not re.search("[&|<>^]", "".join(line.replace("^%", "").split('"')[::2]))
    words, is_quoted, line = [""], False, line.replace("^%", "%")
    while line:
        if slashes := re.match(r'(\\\\)+(?=")', line):
            words[-1], line = words[-1] + "\\" * (slashes.end() // 2), line[slashes.end() :]
        elif line.startswith('\\"') or (is_quoted and line.startswith('""')):
            words[-1], line = words[-1] + '"', line[2:]
        elif line[0] == '"':
            is_quoted, line = not is_quoted, line[1:]
        elif line[0] == " " and not is_quoted:
            words, line = [*words, ""], line[1:]
        else:
            words[-1], line = words[-1] + line[0], line[1:]
    return words


def command_in(page):
    return html.unescape(re.search("<dt>Command</dt><dd><code>(.*?)</code>", page)[1])


@pytest.mark.parametrize(
    "arguments",
    [
        ["april 26/parts.csv", "--against", "march/parts.csv", "--point", "p-1003", "--top", "2"],
        ["work/../march/parts.csv", "-k", "9", "--contamination", "0.05", "--scale", "robust"],
        ["march/parts.csv", "--id", "date,part", "--point", "2026-03-04 P-1058", "--cutoff", "2"],
        ["march/parts.csv", "--metric", "minkowski", "-p", "3", "--columns", "mass_g,length_mm"],
    ],
)
def test_the_printed_command_writes_the_same_report(arguments):
    assert main(["audit", *arguments, "-o", "a.html", "-o", "a.json"]) == 0
    line = command_in(Path("a.html").read_text("utf-8"))
    assert line == json.loads(Path("a.json").read_text("utf-8"))["command"]
    assert words_in_cmd(line) == words_in_posix(line)
    assert main([*words_in_posix(line)[1:], "-o", "b.html", "-o", "b.json"]) == 0
    for suffix in ("html", "json"):
        assert Path(f"b.{suffix}").read_bytes() == Path(f"a.{suffix}").read_bytes()


@pytest.mark.parametrize("folder", [".", "work"])
def test_full_paths_tell_no_more_than_it_takes_to_find_the_files(tmp_path, folder):
    os.chdir(folder)
    audit = lofedu.audit(tmp_path / "april 26/parts.csv", against=tmp_path / "march/parts.csv")
    page = report.as_html(audit)
    assert command_in(page).startswith(
        'lofedu audit "april 26/parts.csv" --against march/parts.csv'
    )
    assert "in the folder that holds april 26." in page
    assert tmp_path.name not in page + report.as_json(audit)


def test_a_relative_path_stays_as_it_was_typed():
    os.chdir("work")
    assert " ../march/parts.csv " in command_in(report.as_html(lofedu.audit("../march/parts.csv")))


@pytest.mark.parametrize(
    ("shell", "words_in"),
    [
        ("bash or zsh", words_in_posix),
        ("PowerShell", words_in_powershell),
        ("cmd.exe", words_in_cmd),
    ],
)
def test_each_shell_gets_its_own_line_where_names_need_it(shell, words_in):
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(len(NAMES), 2)), columns=["$", "b %"]
    )
    frame.assign(name=NAMES).to_csv("-odd $name.csv", index=False)
    audit = lofedu.audit("-odd $name.csv", id="name")
    line = json.loads(report.as_json(audit, points=NAMES))["commands"][shell]
    words = words_in(line)
    assert words[2] == "./-odd $name.csv"
    assert words[words.index("--columns") + 1] == "$,b %"
    assert [
        w.removeprefix("--point=") for w in words[words.index("--point") :] if w != "--point"
    ] == NAMES
    assert f"<dt>{shell}</dt>" in report.as_html(audit)
