"""`lofedu steps`: the values of every row of a file, or the worked steps of one."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections import Counter
from typing import Any

from lofedu.cli.file_options import add_file_options, file_options
from lofedu.data.errors import InputError
from lofedu.data.files import Reading, read_table
from lofedu.data.files.roles import TEXT
from lofedu.data.scaling import SCALES
from lofedu.lesson import overview
from lofedu.lof.traces import trace
from lofedu.metrics import NAMES, as_metric
from lofedu.render import html, latex, text
from lofedu.render.document import Block, Paragraph
from lofedu.render.numbers import count

EXPAND = "work out this neighbor's LRD too; without a label, show every detail"


def add_to(commands: Any) -> None:
    summary = "calculate LOF for every row of a file, or step by step for one"
    parser: ArgumentParser = commands.add_parser("steps", help=summary, description=summary)
    parser.set_defaults(run=run)
    add = parser.add_argument
    add("-k", type=float, default=20.0, help="the number of neighbors (default: 20)")
    add("--metric", default="euclidean", help=f"{', '.join(NAMES)} (default: euclidean)")
    add("-p", "--p", type=float, help="the power of the minkowski metric")
    add("--scale", type=str.lower, choices=SCALES, help="divide each column by its spread")
    add("--point", metavar="LABEL", help="work out this row's score step by step")
    add("--expand", action="append", nargs="?", metavar="LABEL", help=EXPAND)
    add("--fractions", action=BooleanOptionalAction, help="write 7/8 for 0.875")
    add("--format", choices=("text", "html", "latex"), default="text")
    add_file_options(parser)


def run(arguments: Namespace) -> None:
    if arguments.expand and arguments.point is None:
        raise InputError("--expand opens a neighbor of one row. Choose that row with --point.")
    metric = as_metric(arguments.metric, arguments.p)
    reading = read_table(
        arguments.file, is_matrix=not metric.has_columns, **file_options(arguments)
    )
    _refuse_unreadable_rows(reading)
    if arguments.columns is None:
        _refuse_repeated_labels(reading)
    k = int(arguments.k) if arguments.k.is_integer() else arguments.k
    t = trace(reading.table, k, metric, arguments.scale)
    if arguments.point is None:
        title, *rest = overview.of_trace(t, every_row=True, fractions=bool(arguments.fractions))
    else:
        named = arguments.expand or []
        expand = None in named or [reading.label(label) for label in named]
        point = t.point(reading.label(arguments.point))
        title, *rest = point.steps(fractions=arguments.fractions, expand=expand).blocks
    render = {"text": text.render, "html": html.standalone, "latex": latex.standalone}
    print(render[arguments.format]([title, _what_was_read(reading), *rest]))


def _refuse_unreadable_rows(reading: Reading) -> None:
    if reading.not_scored:
        label, reason, _ = reading.not_scored[0]
        others = len(reading.not_scored) - 1
        more = f" ({count(others, 'more row')} cannot be read either)" if others else ""
        raise InputError(
            f"In row {label}, {reason}{more}. Correct the cell or delete the row, "
            "or use `lofedu audit`, which lists such rows and scores the rest."
        )


def _refuse_repeated_labels(reading: Reading) -> None:
    """Text that tells most rows apart is meant as labels; text that repeats more is a category."""
    for column in reading.columns:
        is_text = reading.id is None and reading.left_out.get(column.name) == TEXT
        if not (is_text or column.name == reading.id):
            continue
        times = Counter(filter(None, column.texts()))
        if times.total() / 2 < len(times) < times.total():
            raise InputError(
                f"The label {times.most_common(1)[0][0]!r} is repeated in the column "
                f"{column.name!r}. Give each row its own, or name the measurements with "
                "--columns to have such rows told apart by number."
            )


def _what_was_read(reading: Reading) -> Block:
    used = ", ".join(map(str, reading.table.columns))
    others = [f"{name} ({why})" for name, why in reading.left_out.items() if name != reading.id]
    names = "row numbers in the file" if reading.id is None else f"from the column {reading.id!r}"
    left_out = f" Left out: {', '.join(others)}." if others else ""
    return Paragraph(f"Columns used: {used}.{left_out} Labels: {names}.")
