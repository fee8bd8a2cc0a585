"""The Playgrounds of one page. Each is opened from a link, and gives the link to its state."""

from typing import Any

from lofedu.data.errors import InputError
from lofedu.playground.controller import Controller
from lofedu.site.links import from_link, to_link

MOST_POINTS = 2000
BAD_LINK = "This link cannot be opened, so you see the usual scene. {reason}"

_controllers: dict[int, Controller] = {}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    """`number` says which Playground of the page is meant."""
    number = request["number"]
    if "open" in request:
        try:
            _controllers[number] = opened(request["open"])
        except InputError as error:
            raise InputError(BAD_LINK.format(reason=error)) from None
        return {"parts": _controllers[number].parts}
    if "request" in request:
        return _controllers[number].answer(request["request"])
    return {"link": to_link(_controllers[number].to_state())}


def opened(link: str) -> Controller:
    state = from_link(link)
    points = state.get("points")
    if isinstance(points, list) and len(points) > MOST_POINTS:
        raise InputError(
            f"It holds {len(points):,} points, and the limit is {MOST_POINTS:,}. "
            "In a notebook, lofedu.Playground takes more."
        )
    return Controller.from_state(state)
