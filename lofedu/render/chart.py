"""Small SVG charts with two axes. Their text is real text, in the browser's fonts."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
from numpy.typing import ArrayLike

from lofedu.data.arrays import Floats
from lofedu.render import svg
from lofedu.render.escape import shortened, width
from lofedu.render.numbers import decimal

LETTER = 6.3  # the width of one, in pixels
LONGEST_LABEL = 18  # letters
LARGEST = float(np.finfo(float).max)
TOP, RIGHT, BOTTOM = 10, 16, 40


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float
    is_log: bool = False
    is_whole: bool = False

    @classmethod
    def around(cls, name: str, values: ArrayLike, *, may_be_log: bool = False) -> "Axis":
        low, high = float(np.min(values)), float(np.max(values))
        if may_be_log and high > 8 * low > 0:
            margin = (high / low) ** 0.07
            return cls(name, low / margin, high * margin, is_log=True)
        margin = 0.16 * (high / 2 - low / 2) or 0.1 * abs(low) or 1.0
        return cls(name, max(low - margin, -LARGEST), min(high + margin, LARGEST))

    def share(self, values: ArrayLike) -> Floats:
        """0 at the low end, 1 at the high end."""
        stretch = np.log if self.is_log else np.asarray
        low, high = stretch([self.low, self.high]) / 2  # a difference of halves cannot overflow
        return np.atleast_1d((stretch(values) / 2 - low) / (high - low))

    def ticks(self) -> dict[float, str]:
        if self.is_log:
            powers = range(floor(log10(self.low)), ceil(log10(self.high)) + 1)
            steps = (1, 2, 5) if self.high < 300 * self.low else (1,)
            ticks = [
                step * 10.0**power for power in powers[:: len(powers) // 8 + 1] for step in steps
            ]
            names = [f"{tick:,.7g}" for tick in ticks]
        else:
            rough = max((self.high / 2 - self.low / 2) / 3, 1.0 if self.is_whole else 0.0)
            unit = 10.0 ** floor(log10(rough))
            step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
            ticks = [step * at for at in range(ceil(self.low / step), floor(self.high / step) + 1)]
            names = [decimal(tick, 12) for tick in ticks]
        return {t: name for t, name in zip(ticks, names, strict=True) if self.low <= t <= self.high}


class Chart:
    """Marks are placed in the units of the axes. `kind` is a class in the page's style."""

    def __init__(self, x: Axis, y: Axis, width: int, height: int) -> None:
        self.x, self.y, self.width, self.height = x, y, width, height
        self.left = round(30 + LETTER * max(map(len, y.ticks().values()), default=1))
        self.right, self.bottom = width - RIGHT, height - BOTTOM
        self._dots = np.empty((0, 2))
        self._parts = [*self._x_axis(), *self._y_axis()]

    def line(self, x: ArrayLike, y: ArrayLike, kind: str) -> None:
        self._parts.append(_path(f"M{'L'.join(self._places(x, y))}", f"line {kind}"))

    def dots(self, x: ArrayLike, y: ArrayLike, kind: str) -> None:
        self._dots = np.vstack([self._dots, np.column_stack([self._across(x), self._down(y)])])
        path = "".join(f"M{place}h0" for place in dict.fromkeys(self._places(x, y)))
        self._parts.append(_path(path, f"dots {kind}"))

    def label(self, x: float, y: float, text: str, kind: str = "") -> None:
        """Beside the point, in the corner where it fits and covers the fewest dots."""
        across, down = float(self._across(x)[0]), float(self._down(y)[0])
        length = LETTER * 1.15 * width(shortened(text, LONGEST_LABEL))

        def cost(corner: tuple[int, int]) -> float:
            middle = np.add((across, down), np.multiply(corner, (8 + length / 2, 11)))
            covered = (abs(self._dots - middle) < (length / 2 + 3, 9)).all(axis=1).sum()
            fits = self.left + length / 2 < middle[0] < self.width - length / 2
            return float(covered + 1e6 * (not fits) + 1e3 * (not 6 < middle[1] < self.bottom - 6))

        side, rise = min([(1, -1), (-1, -1), (1, 1), (-1, 1)], key=cost)
        place = across + 8 * side, down + 11 * rise + 4, text, "start" if side > 0 else "end"
        self._parts.append(_text(*place, f"halo {kind}", LONGEST_LABEL))

    def svg(self, description: str) -> str:
        return svg.picture(self.width, self.height, description, self._parts)

    def _across(self, x: ArrayLike) -> Floats:
        return self.left + self.x.share(x) * (self.right - self.left)

    def _down(self, y: ArrayLike) -> Floats:
        return self.bottom - self.y.share(y) * (self.bottom - TOP)

    def _places(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        places = zip(self._across(x).tolist(), self._down(y).tolist(), strict=True)
        return [f"{across:.1f} {down:.1f}" for across, down in places]

    def _x_axis(self) -> list[str]:
        ticks, room = self.x.ticks(), self.right - self.left
        parts = [_path(f"M{self.left} {TOP}V{self.bottom}H{self.right}", "axis")]
        free_from = 0.0
        for tick, name in ticks.items():
            at, half = float(self._across(tick)[0]), LETTER * len(name) / 2 + 5
            parts.append(_path(f"M{at:.1f} {self.bottom}v4", "axis"))
            if at - half >= free_from:
                parts.append(_text(at, self.bottom + 16, name, "middle", "tick"))
                free_from = at + half
        middle = self.left + room / 2
        return [*parts, _text(middle, self.height - 6, self.x.name, "middle", "", room / LETTER)]

    def _y_axis(self) -> list[str]:
        parts = []
        for tick, name in self.y.ticks().items():
            at = float(self._down(tick)[0])
            parts.append(_path(f"M{self.left} {at:.1f}H{self.right}", "rule"))
            parts.append(_text(self.left - 6, at + 4, name, "end", "tick"))
        name = _text(-(TOP + self.bottom) / 2, 13, self.y.name, "middle", "", self.bottom / LETTER)
        return [*parts, svg.element("g", name, transform="rotate(-90)")]


def _text(x: float, y: float, text: str, anchor: str, kind: str, letters: float = 99) -> str:
    if width(text) > letters:  # long names tend to differ at their ends
        half = int(letters) // 2
        text = shortened(text, half) + shortened(text[::-1], half + 1)[-2::-1]
    return svg.text(text, x, y, text_anchor=anchor, class_=kind)


def _path(route: str, kind: str) -> str:
    return svg.element("path", class_=kind, d=route)
