"""The page's script and style. A widget can load only one of each, so the files are joined."""

from pathlib import Path

from lofedu.render.palette import DARK, LIGHT

STATIC = Path(__file__).with_name("static")


def script() -> str:
    """One ES module. Its files share one scope, and it exports `mount` and the widget's hooks."""
    return _joined("*.js")


def style() -> str:
    themes = f".lofedu-playground {{ {LIGHT.css()} &.lp-dark {{ {DARK.css()} }} }}\n"
    return themes + _joined("*.css")


def _joined(pattern: str) -> str:
    return "\n".join(path.read_text("utf-8") for path in sorted(STATIC.glob(pattern)))
