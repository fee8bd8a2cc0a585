"""`lofedu learn`: copy the course into a folder and open it in JupyterLab."""

import os
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import lofedu
from lofedu.render.escape import for_terminal
from lofedu.render.numbers import count
from lofedu.render.saving import save

FOLDER = "lof-course"
SUMMARY = "copy the course's notebooks into a folder, and open it where you left off"


def add_to(commands: Any) -> None:
    # Most options are JupyterLab's, so `run` gets all words as they were typed.
    parser = commands.add_parser("learn", help=SUMMARY, add_help=False, prefix_chars="\0")
    parser.add_argument("words", nargs=REMAINDER)
    parser.set_defaults(run=run)


def run(typed: Namespace) -> None:
    arguments, options = _parse(typed.words)
    folder, notebooks = _course_folder(arguments.folder), course_notebooks()
    folder.mkdir(parents=True, exist_ok=True)
    missing = [source for source in notebooks if not os.path.lexists(folder / source.name)]
    for source in missing:
        save(folder / source.name, source.read_bytes())
    where = for_terminal(folder)
    if missing:
        print(f"Copied {count(len(missing), 'notebook')} to {where}.", flush=True)
    if kept := len(notebooks) - len(missing):
        own = count(kept, "notebook")
        print(f"Kept your own {own} in {where}. Delete one to get a fresh copy.", flush=True)
    if not arguments.no_open:
        _open_jupyterlab(folder, _last_worked_on(folder), options)


def course_notebooks() -> list[Path]:
    """A wheel holds them inside the package, and a checkout beside it."""
    package = Path(lofedu.__file__).parent
    return sorted(package.glob("notebooks/*.ipynb")) or sorted(
        package.parent.glob("notebooks/*.ipynb")
    )


def _parse(words: list[str]) -> tuple[Namespace, list[str]]:
    """This command's own arguments, and the options for JupyterLab."""
    parser = ArgumentParser(
        "lofedu learn",
        description=SUMMARY,
        epilog="All other options go to JupyterLab, such as --port 8899, --allow-root, or "
        "--no-browser, which only prints the address.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("folder", nargs="?", type=Path, help=f"default: the course you are in, or else {FOLDER}")
    add("--no-open", action="store_true", help="only copy the notebooks")
    joined: list[str] = []  # --port 8899 becomes --port=8899, so that 8899 is not the folder
    for word in words:
        if joined and not word.startswith("-") and _awaits_value(joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    arguments, options = parser.parse_known_args(joined)
    if stray := [word for word in options if not word.startswith("-")]:
        parser.error(f"Name only one folder. If {stray[0]!r} is part of its name, use quotes.")
    return arguments, options


def _awaits_value(word: str) -> bool:
    if not word.startswith("--") or "=" in word or word in ("--", "--no-open"):
        return False
    from jupyterlab.labapp import LabApp

    return word[2:] not in {*LabApp.flags, *LabApp.serverapp_class().flags}


def _course_folder(named: Path | None) -> Path:
    """Inside a course, that is the course: a second, blank one would hide the student's work."""
    here = Path.cwd()
    if named is not None:
        return here if named == Path(here.name) and _is_course(here) else named
    return next(filter(_is_course, [here, Path(FOLDER), *here.parents]), Path(FOLDER))


def _is_course(folder: Path) -> bool:
    """A single notebook may be a stray download."""
    copies = sum(os.path.exists(folder / source.name) for source in course_notebooks())
    return copies > 1 or (folder.name == FOLDER and folder.is_dir())


def _last_worked_on(folder: Path) -> str:
    """The notebook that was saved last, or else the first of the course."""
    fresh = {source.name: source.read_bytes() for source in course_notebooks()}
    notebooks = [path for path in folder.glob("[!.]*.ipynb") if path.is_file()]
    changed = [path for path in notebooks if path.read_bytes() != fresh.get(path.name)]
    return max(changed, key=os.path.getmtime).name if changed else min(fresh)


def _open_jupyterlab(folder: Path, notebook: str, options: list[str]) -> None:
    from jupyterlab.labapp import main as jupyterlab

    # The root is named, so that a root in the student's own Jupyter settings cannot replace it.
    settings = {
        "ServerApp.root_dir": folder.resolve(),
        "LabApp.default_url": f"/lab/tree/{quote(notebook)}",
    }
    given = {option.partition("=")[0] for option in options}
    own = [f"--{name}={value}" for name, value in settings.items() if f"--{name}" not in given]
    os.chdir(folder)
    jupyterlab([*own, *options])  # type: ignore[no-untyped-call]
