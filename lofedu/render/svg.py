"""SVG markup. An attribute is named as in Python: `stroke_width` for stroke-width, `class_`."""

from collections.abc import Iterable

from lofedu.render.escape import for_xml


def element(tag: str, *children: str, **attributes: object) -> str:
    """`children` are ready markup. An attribute that is None is left out."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>" if children else f"<{tag}{written}/>"


def picture(
    width: int, height: int, description: str, parts: Iterable[str], /, **style: object
) -> str:
    """It fills the width that it is given, with (0, 0) at the top left."""
    frame = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}"}
    return element("svg", *parts, **frame, role="img", aria_label=description, **style)


def text(content: object, x: float, y: float, **style: object) -> str:
    return element("text", for_xml(content), x=x, y=y, **style)


def line(corners: Iterable[Iterable[float]], *, closed: bool = False, **style: object) -> str:
    route = "L".join(" ".join(map(_value, corner)) for corner in corners)
    return element("path", d=f"M{route}{'Z' * closed}", **style)


def _value(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else for_xml(value)
