"""Users' text stays text, wherever it is shown."""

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


def _is_control(sign: str) -> bool:
    return (
        unicodedata.category(sign) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(sign) in _DIRECTION_OVERRIDES
    )
