"""The fields of the calculator and the practice page, and what their Python sends back."""

from collections.abc import Mapping
from typing import Any, TypedDict

from lofedu.data.errors import InputError
from lofedu.render.escape import for_html, for_xml

Fields = Mapping[str, str]


class Reply(TypedDict, total=False):
    html: dict[str, str]  # new content for the elements with these ids
    values: dict[str, str]  # new values for the fields with these names
    message: str  # why the input cannot be used
    link: str  # for the address, after the #
    show: str  # the id of an element to scroll to
    download: dict[str, str]  # the name and the text of a file


def box(name: str, label: str, value: str = "", hint: str = "", mode: str = "text") -> str:
    """`mode` chooses the keyboard of a phone."""
    return (
        f'<label>{for_html(label)}<input name="{name}" value="{for_xml(value)}" inputmode="{mode}" '
        f'placeholder="{for_xml(hint)}" autocapitalize="off" spellcheck="false"></label>'
    )


def menu(name: str, label: str, options: Mapping[str, str], value: str = "") -> str:
    listed = "".join(
        f'<option value="{key}"{" selected" * (key == value)}>{for_html(text)}</option>'
        for key, text in options.items()
    )
    return f'<label>{for_html(label)}<select name="{name}">{listed}</select></label>'


def button(action: str, label: str, look: str = "") -> str:
    return f'<button type="button" name="{action}" class="{look}">{for_html(label)}</button>'


def number(fields: Fields, name: str, kind: type = float) -> Any:
    """None if the field is empty. A decimal comma is as good as a point."""
    typed = fields.get(name, "").strip()
    try:
        return kind(typed.replace(",", ".")) if typed else None
    except ValueError:
        wanted = "a whole number, such as 5" if kind is int else "a number, such as 1.5"
        raise InputError(f"{name} must be {wanted}, not {typed[:40]!r}.") from None
