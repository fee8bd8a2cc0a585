import html
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import ProxyHandler, build_opener, url2pathname

import pytest

from lofedu.cli import learn, main

NOTEBOOKS = learn.course_notebooks()


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Runs the command in tmp_path, and returns what it would open."""
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(learn, "_open_jupyterlab", lambda *arguments: calls.append(arguments))

    def run(*words):
        assert main(["learn", *words]) == 0
        folder, notebook, options = calls.pop()
        return (folder / notebook).resolve().relative_to(tmp_path).as_posix(), options

    return run


def test_it_never_overwrites_a_learners_work(tmp_path):
    command = ["learn", "--no-open", str(tmp_path / "my course")]
    assert main(command) == 0
    first, second, *_ = copies = sorted((tmp_path / "my course").iterdir())
    assert [copy.name for copy in copies] == [path.name for path in NOTEBOOKS]
    first.write_text("my answers")
    second.unlink()
    assert main(command) == 0
    assert first.read_text() == "my answers"
    assert second.read_bytes() == NOTEBOOKS[1].read_bytes()


@pytest.mark.parametrize("name", ["lof-course", "my course"])
def test_inside_a_course_it_opens_the_notebook_that_was_saved_last(name, opened, tmp_path):
    assert opened(name)[0] == f"{name}/01_why_local.ipynb"
    course = tmp_path / name
    for seconds, notebook in [(1, NOTEBOOKS[4]), (2, NOTEBOOKS[2])]:
        (course / notebook.name).write_text("my answers")
        os.utime(course / notebook.name, (seconds, seconds))
    (course / "data").mkdir()
    for place, words in [(course, []), (course / "data", []), (course, [name]), (tmp_path, [name])]:
        os.chdir(place)
        assert opened(*words)[0] == f"{name}/03_reachability.ipynb"
    assert len(list(tmp_path.rglob("*.ipynb"))) == len(NOTEBOOKS)


def test_a_stray_notebook_makes_no_course(opened):
    Path(NOTEBOOKS[0].name).write_text("a download")
    assert opened()[0] == "lof-course/01_why_local.ipynb"


@pytest.mark.parametrize(
    ("words", "folder", "options"),
    [
        ("--port 8899", "lof-course", ["--port=8899"]),
        ("--allow-root mine --no-browser", "mine", ["--allow-root", "--no-browser"]),
        (
            "--ServerApp.base_url /a/ mine --port=1",
            "mine",
            ["--ServerApp.base_url=/a/", "--port=1"],
        ),
    ],
)
def test_other_options_go_to_jupyterlab(words, folder, options, opened):
    assert opened(*words.split()) == (f"{folder}/01_why_local.ipynb", options)


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGINT")
def test_it_opens_the_browser_and_stops_on_ctrl_c(tmp_path):
    browser, visited = tmp_path / "browser", tmp_path / "visited"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{visited}.new"\nmv "{visited}.new" "{visited}"\n')
    browser.chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    own_settings = {f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA")}
    server = subprocess.Popen(
        [sys.executable, "-m", "lofedu", "learn", "--port", port, "--allow-root"],
        cwd=tmp_path,
        env=os.environ | own_settings | {"BROWSER": str(browser)},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        for _ in range(1200):
            if visited.exists() or server.poll() is not None:
                break
            time.sleep(0.1)
        forwarding = Path(url2pathname(urlparse(visited.read_text().strip()).path)).read_text()
        address = html.unescape(re.search(r'href="(http.*?)"', forwarding)[1])
        assert f":{port}/lab/tree/01_why_local.ipynb" in address
        with build_opener(ProxyHandler({})).open(address.replace("lab/tree", "api/contents")) as r:
            assert b"Why local?" in r.read()
        server.send_signal(signal.SIGINT)
        _, log = server.communicate(timeout=60)
    finally:
        server.kill()
    assert server.returncode == 0
    assert "Traceback" not in log
