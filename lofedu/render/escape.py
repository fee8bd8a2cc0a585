"""Users' text stays text, wherever it is shown."""

import html
import unicodedata

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "-": "-{}",
        "−": "$-$",
        "×": r"$\times$",
        "·": r"$\cdot$",
        "√": r"$\surd$",
        "≈": r"$\approx$",
        "°": r"$^\circ$",
        "²": "$^2$",
        "…": r"\dots{}",
    }
)
_DIRECTION_OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def for_terminal(text: object) -> str:
    """Control characters are spelled out, as in \\x1b, so they cannot steer the terminal."""
    shown = str(text)
    if shown.isprintable():
        return shown
    return "".join(ascii(sign)[1:-1] if _is_control(sign) else sign for sign in shown)


def for_latex(text: object) -> str:
    return for_terminal(text).translate(_LATEX)


def for_xml(text: object) -> str:
    """For SVG and other XML, and for an attribute or the title of an HTML page."""
    return html.escape(for_terminal(text)).replace("$", "&#36;")


def for_html(text: object) -> str:
    """A dollar sign in an element of its own cannot open a formula in a notebook."""
    return for_xml(text).replace("&#36;", "<span>$</span>")


def width(text: str) -> int:
    """The columns that text takes in a terminal: two for a Korean letter, none for an accent."""
    if text.isascii():
        return len(text)
    signs = (sign for sign in text if not unicodedata.combining(sign))
    return sum(1 + (unicodedata.east_asian_width(sign) in "WF") for sign in signs)


def shortened(text: object, columns: int) -> str:
    """Printable text that is at most this wide."""
    shown = for_terminal(text)[: columns + 1]
    while width(shown) > max(columns, 1):
        shown = shown[:-2] + "…"
    return shown


def _is_control(sign: str) -> bool:
    return (
        unicodedata.category(sign) in ("Cc", "Cs", "Zl", "Zp")
        or sign in "\ufffe\uffff"
        or unicodedata.bidirectional(sign) in _DIRECTION_OVERRIDES
    )
