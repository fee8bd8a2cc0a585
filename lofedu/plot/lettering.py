"""Users' names stay plain text, and are written in a font that has their letters."""

import warnings
from contextlib import suppress
from functools import cache
from weakref import WeakSet

from matplotlib import font_manager
from matplotlib.text import Text

EMPTY_BOX = "□"

_warned_figures: WeakSet[object] = WeakSet()


def plain(text: Text) -> Text:
    """No formula is read in the text, and other fonts supply the letters that its own lacks."""
    text.set_parse_math(False)
    words = text.get_text()
    if words.isascii():
        return text
    own_font = font_manager.findfont(text.get_fontproperties())
    fonts = {sign: _font_with(sign) for sign in words if sign != "\n" and not _has(own_font, sign)}
    text.set_fontfamily([*text.get_fontfamily(), *dict.fromkeys(filter(None, fonts.values()))])
    missing = "".join(sign for sign, font in fonts.items() if font is None)
    text.set_text("".join(EMPTY_BOX if sign in missing else sign for sign in words))
    if missing and text.figure not in _warned_figures:
        _warned_figures.add(text.figure)
        warnings.warn(
            f"No font on this computer has the letters {missing!r}, so the figure shows boxes. "
            "Install a font that has them, such as Noto Sans CJK for Chinese, Japanese and "
            "Korean, and restart Python.",
            stacklevel=2,
        )
    return text


@cache
def _font_with(sign: str) -> str | None:
    return next((font.name for font in _installed_fonts() if _has(font.fname, sign)), None)


@cache
def _installed_fonts() -> list[font_manager.FontEntry]:
    """Upright fonts of normal weight come first."""
    manager = font_manager.fontManager
    newly_installed = set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}
    for path in newly_installed:  # matplotlib makes its list only once
        with suppress(OSError, RuntimeError):
            manager.addfont(path)
    real = [font for font in manager.ttflist if "Last Resort" not in font.name]  # it draws boxes
    return sorted(real, key=lambda font: (font.style != "normal", font.weight != 400, font.name))


def _has(font_file: str, sign: str) -> bool:
    with suppress(OSError, RuntimeError):  # the font has been removed
        return font_manager.get_font(font_file).get_char_index(ord(sign)) != 0
    return False
