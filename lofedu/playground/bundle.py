"""anywidget loads one script, so the modules in static/ are joined into one."""

import re
from pathlib import Path

STATIC = Path(__file__).with_name("static")
IMPORT = re.compile(r"^import [^;]+;\n", re.MULTILINE)


def script() -> str:
    """The modules share one scope here, so no two of them may define the same name."""
    modules = (path.read_text("utf-8") for path in sorted(STATIC.glob("*.js")))
    return IMPORT.sub("", "\n".join(modules))


def style() -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(STATIC.glob("*.css")))
