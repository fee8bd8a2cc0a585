"""The audit as JSON. docs/audit.md describes the format; a change in meaning raises VERSION."""

import json
from collections.abc import Hashable, Iterable
from datetime import date
from typing import Any

from lofedu.audits.audited import DETAILED_FLAGS, Audit
from lofedu.audits.explanations import Explanation
from lofedu.audits.report import command, context, csv_report, one_row, provenance
from lofedu.audits.report.gatherings import find_gatherings

FORMAT, VERSION = "lofedu-audit", 1
MOST_NEIGHBORS = 1000


def as_json(audit: Audit, top: int = DETAILED_FLAGS, points: Iterable[Hashable] = ()) -> str:
    reading, labels = audit.reading, [why.label for why in audit.details(0, points)]
    fields, repeat = csv_report.results(audit), command.repeating(audit, top, labels)
    record = {
        "format": FORMAT,
        "version": VERSION,
        "date": str(date.today()),
        "software": provenance.versions(audit),
        "input": provenance.of_input(reading),
        "reference": provenance.of_input(audit.reference) if audit.is_new else None,
        "settings": provenance.settings(audit),
        "command": repeat and repeat.by_shell[command.POSIX],
        "commands": repeat and repeat.by_shell,
        "id": reading.id,
        "columns": list(reading.table.columns),
        "categories": audit.categories,
        "preparation": [step._asdict() for step in audit.preparation.steps],
        "left_out": [{"column": name, "reason": why} for name, why in audit.left_out.items()],
        "not_scored": [{"label": row.label, "reason": row.reason} for row in reading.not_scored],
        "flagged": audit.flagged,
        "gatherings": [gathering._asdict() for gathering in find_gatherings(audit)],
        "findings": [finding._asdict() for finding in audit.findings],
        "artifacts": [artifact._asdict() for artifact in audit.artifacts.values()],
        "explanations": [_explanation(why) for why in audit.details(top, labels)],
        "rows": [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)],
    }
    return "{\n" + ",\n".join(map(_member, record, record.values())) + "\n}\n"


def _explanation(why: Explanation) -> dict[str, Any]:
    curve, pairs, labels = why.across_k, why.point.pairs, why.audit.reference.table.labels
    nearest = zip(pairs.row[:MOST_NEIGHBORS].tolist(), pairs.distance, pairs.ratio, strict=False)
    changes, cells = why.changes, context.of_row(why.audit, why.row)
    return {
        "label": why.label,
        "lof": why.lof,
        "rank": why.rank,
        "band": why.band.name,
        "flagged": why.is_flagged,
        "text": f"{one_row.reason(why)} {one_row.standing(why)}",
        "context": [{"column": name, "value": cell} for name, cell in cells.items()],
        "missing": why.filled_in,
        "k_distance": why.point.k_distance,
        "lrd": why.point.lrd,
        "neighbor_count": len(pairs.row),
        "neighbors": [{"label": labels[b], "distance": d, "ratio": r} for b, d, r in nearest],
        "features": [feature._asdict() for feature in why.features],
        "only_local": why.is_only_local,
        "changes": changes and [{"column": name, "value": to} for name, to in changes.items()],
        "lof_after_changes": why.lof_after_changes,
        "across_k": {
            "k": curve.ks,
            "lof": curve.lof.tolist(),
            "flagged": curve.is_flagged.tolist(),
        },
        "unscaled": why.unscaled and {"lof": why.unscaled.lof, "flagged": why.unscaled.is_flagged},
    }


def _member(name: str, value: object) -> str:
    """A list of objects takes one line for each, so that the file suits grep and diff."""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f'  "{name}": [\n    ' + ",\n    ".join(map(encode, value)) + "\n  ]"
    return f'  "{name}": {encode(value)}'
