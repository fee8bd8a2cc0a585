"""The `lofedu` command. Each subcommand joins it through its `add_to`."""

import argparse
import os
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from lofedu import __version__
from lofedu.cli import audit, learn, site, steps, worksheet
from lofedu.render.escape import for_terminal


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="lofedu", description="The Local Outlier Factor, with every step shown."
    )
    parser.add_argument("--version", action="version", version=f"lofedu {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (steps, audit, learn, worksheet, site):
        command.add_to(commands)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # as the HTML and LaTeX that may go there say
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as in `lofedu steps FILE | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:
        print(f"lofedu: {for_terminal(error)}", file=sys.stderr)
        return 1
    except MemoryError:
        print("lofedu: Out of memory. Use fewer rows or columns, or a lower k.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
