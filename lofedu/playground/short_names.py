"""Names that fit on a plot and in a formula, and still tell the points apart."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from itertools import takewhile

from lofedu.lesson.notation import name_of

LONGEST = 14


@lru_cache(maxsize=4)
def short_names(labels: tuple[Hashable, ...]) -> dict[Hashable, str]:
    """A long name keeps its ends, or else the part that differs, or else gets its row's number."""
    full = [name_of(label) for label in labels]
    short = [name if len(name) <= LONGEST else f"{name[:6]}…{name[-7:]}" for name in full]
    for rows in _alike(short):
        names = [full[row] for row in rows]
        before, after = _shared_start(names), _shared_start([name[::-1] for name in names])
        for row, name in zip(rows, names, strict=True):
            start = max(min(before, len(name) - after - 1), 0)
            stop = min(max(len(name) - after, start + 1), start + LONGEST - 2)
            short[row] = "…" * (start > 0) + name[start:stop] + "…" * (stop < len(name))
    for rows in _alike(short):
        for row in rows:
            short[row] = f"{short[row][:9]} ({row})"
    return dict(zip(labels, short, strict=True))


def _alike(names: list[str]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, name in enumerate(names):
        rows[name].append(row)
    return [group for group in rows.values() if len(group) > 1]


def _shared_start(names: list[str]) -> int:
    """How many letters to cut from the start of all. Up to five stay, to keep a word whole."""
    shared = "".join(signs[0] for signs in takewhile(_all_equal, zip(*names, strict=False)))
    return max(len(shared) - 5, *(shared.rfind(gap) + 1 for gap in " _-/"))


def _all_equal(signs: tuple[str, ...]) -> bool:
    return len(set(signs)) == 1
