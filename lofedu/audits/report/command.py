"""The command that repeats an audit, written for each shell."""

import re
import shlex
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from lofedu.audits.audited import DETAILED_FLAGS, Audit
from lofedu.audits.report import provenance
from lofedu.metrics import Custom

POSIX = "bash or zsh"


class Command(NamedTuple):
    by_shell: dict[str, str]  # the lines differ only where a name holds a sign such as $ or %
    file: str


def repeating(audit: Audit, top: int, points: Iterable[Hashable]) -> Command | None:
    """None unless the data came from files and the metric has a name."""
    paths = provenance.paths(audit)
    if not paths or isinstance(audit.trace.metric, Custom):
        return None
    file, *against = paths
    options = [
        *(("--against", path) for path in against),
        *_settings(audit).items(),
        *(("--point", label) for label in points),
        ("--top", None if top == DETAILED_FLAGS else top),
    ]
    words = ["lofedu", "audit", f"./{file}" if re.match("-.", file) else file]
    for name, value in options:
        if value is not None:
            words += [f"{name}={value}"] if re.match("-.", str(value)) else [name, str(value)]
    shells = {POSIX: _for_posix, "PowerShell": _for_powershell, "cmd.exe": _for_cmd}
    lines = {
        shell: " ".join(word if re.fullmatch(r"[\w./-]+", word) else quote(word) for word in words)
        for shell, quote in shells.items()
    }
    return Command(lines, file)


def _settings(audit: Audit) -> dict[str, object]:
    settings, reading, reference = provenance.settings(audit), audit.reading, audit.reference
    categories = reference.category_names if audit.scale == "auto" else ()
    columns = ",".join(map(str, [*audit.trace.columns, *categories]))
    options = {
        "-k": settings["k"],
        "--cutoff": audit.cutoff if audit.cutoff_origin == "given" else None,
        "--contamination": settings["contamination"],
        "--scale": settings["scale"] or "none",
        "--metric": settings["metric"],
        "-p": settings["p"],
        "--id": reference.id if reference.id == reading.id else None,
        "--columns": columns if audit.trace.metric.has_columns else None,
    }
    for name in ("sheet", "encoding", "decimal", "header_row"):
        if (value := getattr(reading.source, name)) == getattr(reference.source, name):
            options[f"--{name.replace('_', '-')}"] = value
    return options


# Double quotes suit all three shells, except around the signs that each one acts on inside them.


def _for_posix(word: str) -> str:
    return shlex.quote(word) if re.search(r'["$`!\\]', word) else f'"{word}"'


def _for_powershell(word: str) -> str:
    in_single_quotes = re.sub("['‘’‚‛]", r"\g<0>\g<0>", word)
    return f"'{in_single_quotes}'" if re.search('["$`“”„]', word) else f'"{word}"'


def _for_cmd(word: str) -> str:
    """A percent sign can be escaped only outside the quotes."""
    parts = (re.sub(r'(\\+)("|$)', r"\1\1\2", part).replace('"', '""') for part in word.split("%"))
    return "^%".join(f'"{part}"' if part else "" for part in parts) or '""'
