"""`lofedu audit`: flag the outliers in a file, say why, and write a report."""

from argparse import ArgumentParser, Namespace
from typing import Any

from lofedu.cli.file_options import add_file_options, file_options
from lofedu.data.errors import InputError
from lofedu.data.scaling import SCALES
from lofedu.metrics import NAMES


def add_to(commands: Any) -> None:
    summary = "flag the outliers in a file and explain each one"
    parser: ArgumentParser = commands.add_parser("audit", help=summary, description=summary)
    parser.set_defaults(run=run)
    add = parser.add_argument
    several: dict[str, Any] = {"action": "append", "default": []}
    add("-o", "--output", metavar="OUT", help="write .html, .json or .csv; repeatable", **several)
    add("--force", action="store_true", help="replace an output file that exists")
    add("--point", metavar="LABEL", help="explain this row, flagged or not; repeatable", **several)
    add("--steps", action="store_true", help="print the worked steps of each --point too")
    add("--top", metavar="N", type=int, default=20, help="flags detailed in a report (default: 20)")
    add("--against", metavar="FILE", help="take the neighbors from this reference file")
    add = parser.add_argument_group("scoring").add_argument
    add("-k", "--k", type=int, help="neighbors (default: 20, or a third of a small table's rows)")
    add("--cutoff", metavar="LOF", type=float, help="flag the scores above this (default: 1.5)")
    add("--contamination", metavar="SHARE", type=float, help="or flag a top share, such as 0.05")
    scales, preparing = ("auto", *SCALES, "none"), "how to prepare the columns (default: auto)"
    add("--scale", type=str.lower, choices=scales, default="auto", help=preparing)
    add("--metric", default="euclidean", help=f"{', '.join(NAMES)} (default: euclidean)")
    add("-p", "--p", type=float, help="the power of the minkowski metric")
    add_file_options(parser)


def run(arguments: Namespace) -> None:
    from lofedu.audits import audit
    from lofedu.audits.report import of_audit, of_row, renderer_for
    from lofedu.render import saving, text
    from lofedu.render.escape import for_terminal

    _check(arguments)
    inputs = [path for path in (arguments.file, arguments.against) if path is not None]
    renderers = {path: renderer_for(path) for path in arguments.output}
    for path in renderers:
        saving.check_target(path, overwrite=arguments.force, inputs=inputs)
    names = ("k", "cutoff", "contamination", "against", "metric", "p")
    result = audit(
        arguments.file,
        scale=None if arguments.scale == "none" else arguments.scale,
        **{name: getattr(arguments, name) for name in names},
        **file_options(arguments),
    )
    blocks = of_audit(result)
    for label in arguments.point:
        blocks += of_row(result.explain(label), with_steps=arguments.steps)
    contents = {path: to(result, arguments.top, arguments.point) for path, to in renderers.items()}
    for path, content in contents.items():
        saving.save(path, content, overwrite=arguments.force, inputs=inputs)
    print(text.render(blocks))
    if contents:
        print(f"\nWrote {for_terminal(', '.join(contents))}.")


def _check(arguments: Namespace) -> None:
    if arguments.steps and not arguments.point:
        raise InputError("--steps works out one row. Choose that row with --point.")
    if arguments.file == arguments.against == "-":
        raise InputError("Only one of the two tables can come from standard input. Name a file.")
