"""A file's bytes, and the grid of text that they become, with rows as in a spreadsheet."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from lofedu.data import limits
from lofedu.data.arrays import Ints
from lofedu.data.errors import InputError
from lofedu.data.files.numerals import TEXT, Texts
from lofedu.data.progress import with_progress

MAX_TEXT_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 150_000_000
ROWS_PER_BLOCK = 500
STANDARD_INPUT = "standard input"


class Upload(NamedTuple):
    """A file that is already in memory, such as text pasted into a web page."""

    name: str
    content: bytes


File = str | os.PathLike[str] | Upload


@dataclass(frozen=True)
class Source:
    """What it takes to recognize a file and read it the same way again. It holds no path."""

    name: str
    sha256: str
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    decimal: str | None = None

    @property
    def argument(self) -> str:
        """The name as a command takes it."""
        return "-" if self.name == STANDARD_INPUT else self.name


class Sheet(NamedTuple):
    source: Source
    cells: Texts  # (rows, columns) without surrounding spaces
    widths: Ints  # (rows,) how many cells each row was written with
    remarks: Sequence[str] = ()


def is_file(data: object) -> bool:
    return isinstance(data, str | os.PathLike | Upload)


def in_memory(file: File) -> Upload:
    if isinstance(file, Upload):
        upload = file
    elif file == "-":
        upload = Upload(STANDARD_INPUT, _content(sys.stdin.buffer))
    else:
        try:
            check_size(os.path.getsize(file), MAX_TEXT_BYTES, Path(file).name)
            with open(file, "rb") as stream:
                upload = Upload(Path(file).name, _content(stream))
        except OSError as error:
            raise InputError(
                f"Cannot read {os.fspath(file)}: {error.strerror}. "
                "Give the path of a CSV, TSV or xlsx file."
            ) from None
    check_size(len(upload.content), MAX_TEXT_BYTES, upload.name)
    return upload


def _content(stream: BinaryIO) -> bytes:
    """Up to just past the limit. Asking for that much at once would set the memory aside."""
    megabytes = iter(lambda: stream.read(10**6), b"")
    return b"".join(islice(megabytes, MAX_TEXT_BYTES // 10**6 + 1))


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise InputError(
            f"{name} is larger than the limit of {limit // 10**6} MB for its kind of file. "
            "Save fewer rows or columns, or load it in Python and pass the frame."
        )


def sheet_of(source: Source, rows: Iterator[Sequence[str]], expected: int) -> Sheet:
    """Pack the rows a few at a time: an array of text is far smaller than Python's strings."""
    blocks: list[Texts] = []
    widths: list[int] = []
    widest = 1
    batches = iter(lambda: list(islice(rows, ROWS_PER_BLOCK)), [])
    for block in with_progress(batches, expected // ROWS_PER_BLOCK + 1, "Reading rows"):
        widths += map(len, block)
        widest = max(widest, *widths[-len(block) :])
        limits.check_shape(len(widths), widest)
        padded = [
            row if len(row) == widest else [*row, *[""] * (widest - len(row))] for row in block
        ]
        blocks.append(np.strings.strip(np.array(padded, dtype=TEXT)))
    cells = np.empty((len(widths), widest), dtype=TEXT, order="F")
    for end in range(len(blocks) * ROWS_PER_BLOCK, 0, -ROWS_PER_BLOCK):
        last = blocks.pop()
        cells[end - ROWS_PER_BLOCK : end, : last.shape[1]] = last
    return Sheet(source, cells, np.array(widths))
