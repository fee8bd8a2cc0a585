"""`lofedu worksheet`: pen-and-paper exercises and a separate answer key."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from lofedu.data.errors import InputError
from lofedu.metrics import POWERS
from lofedu.render.escape import for_terminal
from lofedu.render.saving import check_target, save

FILES = (
    "worksheet.html",
    "worksheet.tex",
    "answers.html",
    "answers.tex",
    "answers.csv",
    "moodle.xml",
)


def add_to(commands: Any) -> None:
    summary = "make pen-and-paper exercises with an answer key and a Moodle quiz"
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
    from lofedu.lesson.worksheet import content, exports, page, tex

    _check_folder(arguments.output, arguments.force)
    settings = ("variants", "points", "k", "metric", "ties", "seed")
    exercises = make_exercises(**{name: getattr(arguments, name) for name in settings})
    sheets = [part for exercise in exercises for part in content.questions(exercise)]
    key = content.marking_table(exercises)
    key += [part for exercise in exercises for part in content.answers(exercise)]
    texts = (
        page.render(sheets, "LOF by hand"),
        tex.render(sheets),
        page.render(key, "LOF by hand: answers"),
        tex.render(key),
        exports.answers_csv(exercises),
        exports.moodle_xml(exercises),
    )
    try:
        arguments.output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {arguments.output}: {error.strerror}. Give -o another folder."
        ) from None
    for name, text in zip(FILES, texts, strict=True):
        save(arguments.output / name, text, overwrite=arguments.force)
        print(f"Wrote {for_terminal(arguments.output / name)}")


def _check_folder(folder: Path, force: bool) -> None:
    if folder.is_dir():
        for name in FILES:
            check_target(folder / name, overwrite=force)
    elif folder.exists():
        raise InputError(
            f"{folder} is a file, but a worksheet needs a folder for its {len(FILES)} files. "
            "Give -o the name of a folder, which may be new."
        )
