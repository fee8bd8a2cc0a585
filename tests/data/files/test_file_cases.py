"""The simulated files of ../shared, each with one habit of real ones."""

import json
from pathlib import Path

import pytest

import lofedu

FOLDER = Path(__file__).parents[4] / "shared" / "cases" / "files"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8")) if FOLDER.exists() else []


@pytest.mark.parametrize("case", CASES, ids=[case["file"] for case in CASES])
def test_the_default_audit_uses_the_measurements_and_flags_the_outlier(case):
    audit = lofedu.audit(FOLDER / case["file"])
    assert list(audit.reading.table.columns) == case["measurements"]
    assert len(audit.reading.table) == case["scored"]
    assert case["flagged"] in map(str, audit.flagged)
