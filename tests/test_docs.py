"""Run the examples in the README and the docs, and follow their links.

A page's `python` and `pycon` blocks share one namespace. In a `console` block each `$ lofedu`
line runs, and its output must match, with ... standing for any text.
"""

import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_python(code, namespace):
    exec(code, namespace)


def run_pycon(code, namespace):
    session = doctest.DocTestParser().get_doctest(code, namespace, "example", None, 0)
    assert not doctest.DocTestRunner(optionflags=LOOSELY).run(session, clear_globs=False).failed
    namespace.update(session.globs)


def run_console(code, namespace):
    for example in re.split(r"^\$ ", code, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        command = command.replace("lofedu ", f'"{sys.executable}" -m lofedu ', 1)
        run = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
        output = run.stdout + run.stderr
        assert (run.returncode != 0) == expected.startswith("lofedu:"), output
        assert doctest.OutputChecker().check_output(expected or "...", output, LOOSELY), output


RUNNERS = {"python": run_python, "pycon": run_pycon, "console": run_console}


def examples(page):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [(RUNNERS[kind], code) for kind, code in blocks if kind in RUNNERS]


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    plt.switch_backend("agg")
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for run, code in examples(page):
        run(code, namespace)
    plt.close("all")


def test_links_lead_to_files():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [link for link in links if not link.exists()] == []
    assert set(PAGES[1:]) <= set(links)
