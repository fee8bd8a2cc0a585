"""Gather the site's files, and write them without touching anything that is not the site's."""

import hashlib
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lofedu.audits.report import charts
from lofedu.data.errors import InputError
from lofedu.playground import assets
from lofedu.render import html
from lofedu.render.palette import DARK, LIGHT
from lofedu.render.saving import check_target, save
from lofedu.site import course, pages
from lofedu.site.runtime import runtime_files

HERE = Path(__file__).parent
RECORD = ".lofedu-site.json"  # the files of the last build, each with its hash


def site_files(notebooks: Sequence[Path], runtime_folder: Path) -> dict[str, bytes]:
    """By their paths in the site."""
    runtime = runtime_files(runtime_folder) | {"lofedu.zip": _package()}
    files: dict[str, str | bytes] = {
        "index.html": pages.start_page(),
        "playground.html": pages.playground_page(),
        "calculator.html": pages.calculator_page(),
        "practice.html": pages.practice_page(),
        "licenses.html": pages.licenses_page(_licenses(runtime)),
        **course.course_files(notebooks),
        **{f"static/{path.name}": path.read_bytes() for path in HERE.glob("static/*.[js]*")},
        "static/site.css": _style(),
        "static/playground.js": assets.script(),
        **{f"runtime/{name}": content for name, content in runtime.items()},
        "runtime/sizes.json": json.dumps({name: len(content) for name, content in runtime.items()}),
    }
    return {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}


def write(folder: Path, files: Mapping[str, bytes], *, overwrite: bool = False) -> None:
    """A file of an earlier build is replaced or removed only if nobody has changed it."""
    earlier = _unchanged_files(folder)
    for name, content in files.items():
        path = folder / name
        if name not in earlier and path.exists() and path.read_bytes() != content:
            check_target(path, overwrite=overwrite)
    record = {name: _hash(content) for name, content in files.items()}
    for name, content in {**files, RECORD: json.dumps(record, indent=0).encode()}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(folder / name, content, overwrite=True)
    for name in earlier - files.keys():
        (folder / name).unlink()


def _unchanged_files(folder: Path) -> set[str]:
    record = folder / RECORD
    try:
        hashes = dict(json.loads(record.read_bytes())) if record.exists() else {}
    except (ValueError, TypeError):
        raise InputError(f"{record} is damaged. Delete it, or choose another folder.") from None
    inside = (name for name in hashes if (folder / name).resolve().is_relative_to(folder.resolve()))
    present = (name for name in inside if (folder / name).is_file())
    return {name for name in present if _hash((folder / name).read_bytes()) == hashes[name]}


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _package() -> bytes:
    """lofedu itself, as it is installed."""
    archive, package = io.BytesIO(), HERE.parent
    with ZipFile(archive, "w") as zipped:
        for path in sorted(package.rglob("*")):
            if path.suffix in (".py", ".css", ".csv"):
                name = path.relative_to(package.parent).as_posix()
                zipped.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED)
    return archive.getvalue()


def _style() -> str:
    themes = f':root {{ {LIGHT.css()} }}\n:root[data-theme="dark"] {{ {DARK.css()} }}'
    own = (path.read_text("utf-8") for path in sorted(HERE.glob("static/*.css")))
    return "\n".join([themes, html.STYLE, charts.STYLE, assets.style(), course.code_style(), *own])


def _licenses(runtime: Mapping[str, bytes]) -> dict[str, str]:
    """Pyodide's npm package holds none, so they are kept here. Each wheel brings its own."""
    texts = {path.stem: path.read_text("utf-8") for path in sorted(HERE.glob("licenses/*.txt"))}
    for name in (name for name in runtime if name.endswith(".whl")):
        with ZipFile(io.BytesIO(runtime[name])) as wheel:
            own = (item for item in wheel.namelist() if ".dist-info/licenses/" in item)
            texts[name.split("-")[0]] = b"\n".join(map(wheel.read, own)).decode(errors="replace")
    return texts
