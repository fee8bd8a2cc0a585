"""`lofedu worksheet`: pen-and-paper exercises and a separate answer key."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from lofedu.metrics import POWERS
from lofedu.render.escape import for_terminal
from lofedu.render.saving import check_target, save


def add_to(commands: Any) -> None:
    summary = "make pen-and-paper exercises with an answer key, as HTML and LaTeX"
    parser: ArgumentParser = commands.add_parser("worksheet", help=summary, description=summary)
    parser.set_defaults(run=run)
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        default="worksheet",
        metavar="FOLDER",
        help="default: worksheet",
    )
    add("--variants", type=int, default=1, metavar="N", help="one for each student (default: 1)")
    add("--points", type=int, default=5, metavar="N", help="from 4 to 10 (default: 5)")
    add("-k", type=int, default=2, help="the number of neighbors (default: 2)")
    add("--metric", type=str.lower, choices=POWERS, default="manhattan", help="default: manhattan")
    add("--ties", action=BooleanOptionalAction, default=False, help="give the asked point a tie")
    add("--seed", type=int, default=0, help="another seed gives other exercises (default: 0)")
    add("--force", action="store_true", help="replace files that exist")


def run(arguments: Namespace) -> None:
    from lofedu.lesson.exercises import make_exercises
    from lofedu.lesson.worksheet import content, page, tex

    settings = ("variants", "points", "k", "metric", "ties", "seed")
    exercises = make_exercises(**{name: getattr(arguments, name) for name in settings})
    files = {}
    for name, cover, fill in (
        ("worksheet", [], content.questions),
        ("answers", content.marking_table(exercises), content.answers),
    ):
        sheets = list(map(fill, exercises))
        files[arguments.output / f"{name}.html"] = page.render(
            cover, sheets, f"LOF by hand: {name}"
        )
        files[arguments.output / f"{name}.tex"] = tex.render(cover, sheets)
    arguments.output.mkdir(parents=True, exist_ok=True)
    for path in files:
        check_target(path, overwrite=arguments.force)
    for path, text in files.items():
        save(path, text, overwrite=arguments.force)
        print(f"Wrote {for_terminal(path)}")
