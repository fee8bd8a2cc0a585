"""Names in other scripts. The letters are Linear B, for which few computers have a font."""

import warnings

import pandas as pd
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

import lofedu
from lofedu import plot
from lofedu.plot import lettering

LETTERS = "\U00010000\U00010001\U00010002\U00010003"


@pytest.fixture
def system_fonts(monkeypatch):
    """Only matplotlib's own fonts are installed, and those that a test adds to this list."""
    installed, manager = [], font_manager.fontManager
    monkeypatch.setattr(manager, "ttflist", [f for f in manager.ttflist if "mpl-data" in f.fname])
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: installed)
    for remembered in (lettering._font_with, lettering._installed_fonts):
        monkeypatch.setattr(lettering, remembered.__name__, remembered.__wrapped__)
    return installed


def font_with_the_letters(path):
    glyph, font = TTGlyphPen(None).glyph(), FontBuilder(1000, isTTF=True)
    font.setupGlyphOrder([".notdef", "letter"])
    font.setupCharacterMap(dict.fromkeys(map(ord, LETTERS), "letter"))
    font.setupGlyf({".notdef": glyph, "letter": glyph})
    font.setupHorizontalMetrics({".notdef": (600, 0), "letter": (600, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Tablet", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def written_and_warned():
    rows = lofedu.datasets.four_points().points
    t = lofedu.trace(pd.DataFrame(rows, list(LETTERS), [LETTERS[:2], LETTERS[2:]]), 2)
    figure = FigureCanvasAgg(Figure((12, 8))).figure
    with warnings.catch_warnings(record=True, action="always") as caught:
        plot.steps(t.point(LETTERS[0]), ax=figure.subplots(2, 3))
        figure.canvas.draw()
    return "".join(text.get_text() for text in figure.findobj(Text)), caught


def test_a_font_that_was_installed_after_matplotlib_supplies_the_letters(system_fonts, tmp_path):
    system_fonts.append(font_with_the_letters(tmp_path / "tablet.ttf"))
    written, caught = written_and_warned()
    assert set(LETTERS) <= set(written)
    assert caught == []  # matplotlib warns of each letter that it cannot draw


def test_without_a_font_one_warning_names_the_fix(system_fonts):
    written, (warning,) = written_and_warned()
    assert "□" in written
    assert "Install a font" in str(warning.message)
