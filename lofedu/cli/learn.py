"""`lofedu learn`: copy the course into a folder and open it in JupyterLab."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import lofedu
from lofedu.render.escape import for_terminal
from lofedu.render.numbers import count
from lofedu.render.saving import save


def add_to(commands: Any) -> None:
    summary = "copy the course's notebooks into a folder and open the first in JupyterLab"
    parser: ArgumentParser = commands.add_parser("learn", help=summary, description=summary)
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default="lof-course", help="default: lof-course")
    add("--no-open", action="store_true", help="only copy the notebooks")
    add("--no-browser", action="store_true", help="start JupyterLab, but only print its address")


def run(arguments: Namespace) -> None:
    folder, notebooks = arguments.folder, course_notebooks()
    folder.mkdir(parents=True, exist_ok=True)
    missing = [source for source in notebooks if not os.path.lexists(folder / source.name)]
    for source in missing:
        save(folder / source.name, source.read_bytes())
    kept = len(notebooks) - len(missing)
    if missing:
        print(f"Copied {count(len(missing), 'notebook')} to {for_terminal(folder)}.", flush=True)
    if kept:
        print(
            f"Kept your own {count(kept, 'notebook')}. Delete one to get a fresh copy.", flush=True
        )
    if not arguments.no_open:
        _open_jupyterlab(folder.resolve(), notebooks[0].name, not arguments.no_browser)


def course_notebooks() -> list[Path]:
    """A wheel holds them inside the package, and a checkout beside it."""
    package = Path(lofedu.__file__).parent
    return sorted(package.glob("notebooks/*.ipynb")) or sorted(
        package.parent.glob("notebooks/*.ipynb")
    )


def _open_jupyterlab(folder: Path, first: str, in_browser: bool) -> None:
    from jupyterlab.labapp import main as jupyterlab

    os.chdir(folder)
    options = [f"--LabApp.default_url=/lab/tree/{first}"]
    jupyterlab(options if in_browser else [*options, "--no-browser"])  # type: ignore[no-untyped-call]
