"""The command-line arguments that say which file to read, and how."""

from argparse import ArgumentParser, Namespace
from typing import Any


def add_file_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, TSV or xlsx; - for standard input")
    add = parser.add_argument_group("reading the file (each is detected by default)").add_argument
    add("--id", metavar="A,B", help="the column or columns that name the rows")
    add("--columns", metavar="A,B", type=lambda names: names.split(","), help="the columns to use")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp949")
    add("--decimal", metavar="MARK", choices=(".", ","), help="the decimal mark: . or ,")
    add("--header-row", metavar="N", type=int, help="counted from 1; 0 if there is no header")


def file_options(arguments: Namespace) -> dict[str, Any]:
    names = ("id", "columns", "sheet", "encoding", "decimal", "header_row")
    return {name: getattr(arguments, name) for name in names}
