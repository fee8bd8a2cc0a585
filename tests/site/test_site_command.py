import re
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lofedu import InputError
from lofedu.cli import main
from lofedu.site import build, runtime
from lofedu.site.links import from_link, to_link


def test_the_site_is_small_and_holds_the_licenses(site_folder):
    assert sum(path.stat().st_size for path in site_folder.rglob("*")) < 30_000_000
    licenses = (site_folder / "licenses.html").read_text("utf-8")
    for words in ("Mozilla Public License", "PSF LICENSE", "NumPy Developers", "python_calamine"):
        assert words in licenses


def test_building_again_replaces_only_the_sites_own_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    build.write(tmp_path, {"index.html": b"1", "a/old.js": b"1", "a/edited.js": b"1"})
    (tmp_path / "a" / "edited.js").write_text("mine")
    build.write(tmp_path, {"index.html": b"2"})
    found = {path.name: path.read_text() for path in tmp_path.rglob("[!.]*.*")}
    assert found == {"index.html": "2", "notes.txt": "mine", "edited.js": "mine"}


@pytest.mark.parametrize("was_built", [False, True])
def test_a_users_own_page_is_replaced_only_by_force(tmp_path, was_built):
    if was_built:
        build.write(tmp_path, {"index.html": b"1"})
    (tmp_path / "index.html").write_text("mine")
    files = {"first.html": b"2", "index.html": b"2"}
    with pytest.raises(InputError, match=r"index\.html already exists.*--force"):
        build.write(tmp_path, files)
    assert [path.read_text() for path in tmp_path.glob("*.html")] == ["mine"]
    build.write(tmp_path, files, overwrite=True)
    assert (tmp_path / "index.html").read_text() == "2"


def test_without_npm_it_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("PATH", "")
    assert main(["site", str(tmp_path / "site")]) == 1
    assert re.search("Install Node.js.*--runtime FOLDER", capsys.readouterr().err)
    assert main(["site", str(tmp_path / "site"), "--runtime", str(tmp_path)]) == 1
    assert "has no pyodide.mjs" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("site_folder")
def test_a_given_runtime_needs_no_npm_and_the_site_is_served(tmp_path, monkeypatch):
    given = shutil.copytree(runtime.cached_runtime(), tmp_path / "runtime")
    monkeypatch.setenv("PATH", "")
    command = [
        sys.executable,
        "-m",
        "lofedu",
        "site",
        "--runtime",
        given,
        "--serve",
        "--no-browser",
    ]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = next(
                filter(None, (re.search(r"http://\S+", line) for line in process.stdout))
            )
            with build_opener(ProxyHandler({})).open(address[0]) as page:
                assert page.read() == (tmp_path / "lof-site" / "index.html").read_bytes()
        finally:
            process.terminate()


words = st.text() | st.sampled_from(["7", "null", "true", '"a"', "[1]", "NaN", " 1", "a&b=#%"])
values = words | st.none() | st.integers() | st.floats(allow_nan=False)


@given(st.dictionaries(st.sampled_from(["k", "selected"]), values | st.lists(values)))
def test_a_link_gives_back_its_state(state):
    assert from_link(to_link(state)) == state
