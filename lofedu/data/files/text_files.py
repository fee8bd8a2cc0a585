"""CSV, TSV and other text files: their encoding, their separator and their cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import inf

from lofedu.data.errors import InputError
from lofedu.data.files.numerals import looks_numeric
from lofedu.data.files.sheets import Sheet, Source, sheet_of

SEPARATORS = "\t;|,"  # a comma comes last, as it may also be the decimal mark
# None of these joins a digit, a letter or a separator to the byte before it, as cp949 and Big5
# do. So a wrong guess leaves every number and every cell in its place.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252", "cp1258", "euc_kr", "latin_1"]
_TWO_NUMBERS_IN_A_CELL = re.compile(r"(^|\t)-?\d+([.,]\d+ +| +(?!\d{3}\b))-?[\d.,]+\s")


def sheet_of_text(content: bytes, source: Source, encoding: str | None) -> Sheet:
    encoding = encoding or _likely_encoding(content)
    try:
        top = list(islice(_lines(content, encoding), 200))
        _refuse_other_formats("".join(top), source.name)
        separator = _separator([line for line in top if line.strip()])
        rows = _records(_lines(content, encoding), separator, source.name)
        source = replace(source, encoding=encoding.lower(), separator=separator)
        return sheet_of(source, rows, content.count(b"\n"))
    except (UnicodeError, LookupError):
        raise InputError(
            f"{source.name} cannot be read as {encoding}. Name its encoding, as in "
            "--encoding cp949, or save it as CSV UTF-8."
        ) from None


def _likely_encoding(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # A table is no prose: judge by its header, guess at no language, and keep every fit.
    fitting = from_bytes(
        content,
        steps=1,
        chunk_size=128,
        threshold=inf,
        cp_isolation=ENCODINGS,
        language_threshold=1,
    )
    names = [match.encoding.replace("_", "-") for match in fitting]  # the likeliest first
    return "utf-8" if "utf-8" in names else names[0]


def _refuse_other_formats(top: str, name: str) -> None:
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", top)) > 1 + len(top) / 25:
        raise InputError(
            f"{name} is no text file or workbook. Save it as CSV or xlsx. "
            "If it is text after all, name its encoding, as in --encoding utf-16-le."
        )
    if re.match(r'\s*(\{\s*"|\[\s*[\[{]|\[[-\d\s.,]*(\]\s*)?$)', top):
        raise InputError(
            f"{name} holds JSON, which lofedu does not read. Save the table as CSV or xlsx, "
            "or load it with pandas.read_json and pass the frame."
        )


def _lines(content: bytes, encoding: str) -> Iterator[str]:
    for line in io.TextIOWrapper(io.BytesIO(content), encoding):
        yield line.lstrip("\ufeff").rstrip(" \n") + "\n"


def _records(lines: Iterable[str], separator: str, name: str) -> Iterator[list[str]]:
    reader = csv.reader(
        _cut_by(lines, separator), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for record in reader:
            yield record
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} of {name} is no valid CSV ({error}). Look there for a quotation mark "
            "that is not closed, or save the file again from a spreadsheet."
        ) from None


def _cut_by(lines: Iterable[str], sign: str) -> Iterable[str]:
    """Where spaces separate the cells, tabs do so too."""
    return (line.replace("\t", " ").strip() + "\n" for line in lines) if sign == " " else lines


def _separator(lines: list[str]) -> str:
    """The sign that cuts the most lines into the same number of cells."""
    if lines and (hint := re.fullmatch(r"sep=(.)\n", lines[0])):
        return hint[1]
    if lines and _is_one_column([line.strip() for line in lines]):
        return ";"
    if all(re.fullmatch(r"-?\d+,\d+( +-?\d+,\d+)+\n", line) for line in lines):
        return " "
    fit = {sign: _lines_cut_alike(lines, sign) for sign in SEPARATORS + " "}
    best = max(SEPARATORS, key=fit.__getitem__)
    if best == "\t" and fit[best]:  # spaces may be mixed with the tabs
        has_two_numbers = any(map(_TWO_NUMBERS_IN_A_CELL.search, lines))
        return " " if fit[" "] + has_two_numbers > fit[best] else best
    return " " if 4 * fit[best] < len(lines) < 2 * fit[" "] else best


def _is_one_column(lines: list[str]) -> bool:
    """Each line holds one number, perhaps with a decimal comma or a unit."""
    if "," in lines[0]:  # no header, but 12,05 tells: no second number would start with a zero
        return all(map(looks_numeric, lines)) and any(re.search(r",0\d", line) for line in lines)
    has_spaces = " " in lines[0] and any(" " in line for line in lines[1:])
    return not has_spaces and all(map(looks_numeric, lines[1:]))


def _lines_cut_alike(lines: list[str], sign: str) -> int:
    rows = csv.reader(_cut_by(lines, sign), delimiter=sign, skipinitialspace=True)
    try:
        widths = Counter(map(len, rows))
    except csv.Error:
        return 0
    return max((times for width, times in widths.items() if width > 1), default=0)
