"""How the results of an audit print themselves."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from lofedu.render import html, text
from lofedu.render.document import Block


class Shown:
    @property
    def blocks(self) -> Sequence[Block]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return text.render(self.blocks)

    def _repr_html_(self) -> str:
        return html.render(self.blocks)


def column(name: Hashable) -> str:
    """The columns of an array have only numbers, which must not read as values."""
    return name if isinstance(name, str) else f"column {name}"


def listed(items: Iterable[object], most: int = 8, last: str = "and") -> str:
    """a, b and c."""
    names = list(map(str, items))
    if len(names) > most + 1:
        names[most:] = [f"{len(names) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def report() -> Any:
    """The report imports the analysis. This late import is the only way back."""
    import lofedu.audits.report

    return lofedu.audits.report
