"""The calculator: an audit of pasted text or of a dropped file."""

import shlex
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any

from lofedu.audits import Audit, audit, report
from lofedu.data.errors import InputError
from lofedu.data.files import Reading, Upload, read_data
from lofedu.metrics import as_metric, takes_p
from lofedu.site import results
from lofedu.site.forms import Fields, Reply, number

MOST_BYTES, MOST_ROWS, MOST_CELLS, MOST_PAIRS = 5_000_000, 10_000, 200_000, 1_000_000
PASTED = "pasted.csv"
FILE_OPTIONS = ("id", "columns", "sheet", "encoding", "decimal", "header_row")
SETTINGS = ("k", "metric", "p", "scale", "rule", "cutoff", "contamination", *FILE_OPTIONS)
USUAL = dict.fromkeys(SETTINGS, "") | {"metric": "euclidean", "scale": "auto", "rule": "cutoff"}
USUAL_SHARE = "0.05"
EXAMPLES = {
    "fruit": USUAL | {"text": Path(__file__).with_name("fruit.csv").read_text("utf-8")},
    "exercise": USUAL
    | {"text": "point,x,y\nA,0,0\nB,0,1\nC,1,1\nD,3,0\n"}
    | {"k": "2", "metric": "manhattan", "scale": "none"},
}
TOO_LARGE = (
    "This is too large for the calculator, which takes up to {limit}. "
    "Install lofedu{save} and run this command instead: {command}"
)


def answer(request: dict[str, Any]) -> Reply:
    """`action` is the name of the field that changed, or of the button that was pressed."""
    action, fields, file = request["action"], request["fields"], request.get("file")
    values = EXAMPLES.get(action, {})
    fields |= values
    upload = Upload(request["name"], file) if file is not None else _pasted(fields["text"])
    result = _audited(upload, **_in_force(fields, is_pasted=file is None))
    if action in ("html", "csv"):
        text = report.as_html(result) if action == "html" else report.as_csv(result)
        return {"download": {"name": f"{PurePath(upload.name).stem}-lof.{action}", "text": text}}
    if action == "row":
        return {"html": {"explanation": results.explanation(result, int(fields["row"]))}}
    if action == "find":
        return {"html": {"rows": results.rows(result, fields["find"], fields.get("row"))}}
    return {"html": results.everything(result), "values": values | {"find": ""}}


def _pasted(text: str) -> Upload:
    if not text.strip():
        raise InputError("There is no table yet. Paste some rows, drop a file or open an example.")
    return Upload(PASTED, text.encode(errors="replace"))


def _in_force(fields: Fields, is_pasted: bool) -> dict[str, str]:
    """The settings, less those that do not apply and that the page hides."""
    settings = {name: fields[name].strip() for name in SETTINGS}
    if settings.pop("rule") == "cutoff":
        settings["contamination"] = ""
    else:
        settings |= {"cutoff": "", "contamination": settings["contamination"] or USUAL_SHARE}
    if not takes_p(settings["metric"]):
        settings["p"] = ""
    return settings | ({"encoding": "utf-8", "sheet": ""} if is_pasted else {})


@lru_cache(maxsize=1)
def _audited(upload: Upload, **fields: str) -> Audit:
    k, p = number(fields, "k", int), number(fields, "p")
    cutoff, share = number(fields, "cutoff"), number(fields, "contamination")
    _check(len(upload.content) <= MOST_BYTES, f"{MOST_BYTES // 10**6} MB", upload, fields)
    lines = 0 if b"\0" in upload.content else upload.content.count(b"\n")  # a workbook has none
    _check(lines <= 5 * MOST_ROWS, f"{MOST_ROWS:,} rows", upload, fields)  # before any long reading
    reading = _read(upload, fields, is_matrix=not as_metric(fields["metric"], p).has_columns)
    rows, columns = reading.table.values.shape
    _check(rows <= MOST_ROWS, f"{MOST_ROWS:,} rows", upload, fields)
    _check(rows * columns <= MOST_CELLS, f"{MOST_CELLS:,} numbers", upload, fields)
    pairs = rows * k if k and k < rows else 0
    _check(pairs <= MOST_PAIRS, f"{MOST_PAIRS:,} for rows × k", upload, fields)
    scale = None if fields["scale"] == "none" else fields["scale"]
    return audit(reading, k, cutoff, share, scale, metric=fields["metric"], p=p)


def _read(upload: Upload, fields: Fields, is_matrix: bool) -> Reading:
    options: dict[str, Any] = {name: fields[name] or None for name in FILE_OPTIONS}
    options["header_row"] = number(fields, "header_row", int)
    if options["columns"]:
        options["columns"] = [name.strip() for name in options["columns"].split(",")]
    return read_data(upload, is_matrix=is_matrix, **options)


def _check(fits: bool, limit: str, upload: Upload, fields: Fields) -> None:
    if fits:
        return
    chosen = (name for name in fields if fields[name] != USUAL[name] and name != "encoding")
    words = [f"--{name.replace('_', '-')}={fields[name]}" for name in chosen]
    command = shlex.join(["lofedu", "audit", upload.name, *words, "-o", "report.html"])
    save = f", save the rows as {PASTED}," * (upload.name == PASTED)
    raise InputError(TOO_LARGE.format(limit=limit, save=save, command=command))
