"""Every input row with its score, flag and reason, as CSV or a frame."""

import csv
import io
from collections.abc import Hashable
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from lofedu.audits.audited import Audit
from lofedu.audits.report import phrases
from lofedu.data.progress import with_progress

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def results(audit: Audit) -> dict[str, list[Any]]:
    """One list per field, in input order. A row that was not scored has None for its score."""
    reading, trace = audit.reading, audit.trace
    reasons = [""] * len(trace)
    explained = [*audit.flagged_rows.tolist(), *map(trace.table.row_of, audit.artifacts)]
    for row in with_progress(explained, len(explained), "Explaining"):
        reasons[row] = phrases.reason(audit, row)
    scored: dict[str, Any] = {
        "label": trace.labels,
        "lof": trace.lof.tolist(),
        **({"exact_lof": audit.exact.lof.tolist()} if audit.model else {}),
        "rank": audit.ranks.tolist(),
        "flagged": audit.verdict.is_flagged.tolist(),
        "reason": reasons,
    }
    source = np.full(len(reading.row_numbers), len(trace))  # one past the end stands for None
    source[reading.positions] = np.arange(len(trace))
    order = source.tolist()
    fields = {name: list(map([*own, None].__getitem__, order)) for name, own in scored.items()}
    for label, why, position in reading.not_scored:
        fields["label"][position], fields["reason"][position] = label, f"not scored: {why}"
    return fields


def as_frame(audit: Audit) -> "pd.DataFrame":
    import pandas as pd

    fields = results(audit)
    index = pd.Index(fields.pop("label"), name="label", tupleize_cols=False)
    return pd.DataFrame(fields, index=index).astype({"rank": "Int64", "flagged": "boolean"})


def as_csv(audit: Audit) -> str:
    """The results, then the input's own columns. A byte-order mark tells Excel it is UTF-8."""
    fields = results(audit)
    fields["flagged"] = [{True: "yes", False: "no", None: ""}[flag] for flag in fields["flagged"]]
    for name in ("label", "reason"):
        fields[name] = [_as_text(cell) for cell in fields[name]]
    for column in audit.reading.columns:
        fields[_unused(column.name, fields)] = [_as_text(cell) for cell in column.plain_texts()]
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(map(_as_text, fields))
    writer.writerows(zip(*fields.values(), strict=True))
    return "\ufeff" + file.getvalue()


def _as_text(cell: object) -> str:
    """An apostrophe keeps a spreadsheet from running a cell such as =1+1 as a formula."""
    text = str(cell)
    return f"'{text}" if text.startswith(FORMULA_STARTS) and not _is_number(text) else text


def _is_number(text: str) -> bool:
    try:
        return isfinite(float(text))
    except ValueError:
        return False


def _unused(name: Hashable, taken: dict[str, Any]) -> str:
    return _unused(f"input {name}", taken) if str(name) in taken else str(name)
