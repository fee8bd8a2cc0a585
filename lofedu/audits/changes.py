"""A small set of changes that clears a flag. It is found by trial: neither minimal nor a cause."""

from collections.abc import Callable, Collection, Hashable, Sequence

from lofedu.audits.features import Feature

Moved = Sequence[Feature]  # columns that are moved to their typical value


def tried_alone(columns: int) -> int:
    """Beyond so many, the search takes longer strides. In a wide table, each trial is slow."""
    return 15 if columns <= 1000 else 5


def find_changes(
    features: Sequence[Feature], clears: Callable[[Moved], bool], wrong: Collection[Hashable]
) -> Moved | None:
    """Try single columns, largest share first; then ever more of the leading ones.

    Several values that are each clearly wrong go first, and together: mending only one of them
    might just move the row among others that have the remaining fault.
    """
    movable = [feature for feature in features if feature.value != feature.typical]
    faults = [feature for feature in movable if feature.name in wrong and feature.share > 0.05]
    if len(faults) > 1 and clears(faults):
        return faults
    alone = tried_alone(len(features))
    for feature in movable[:alone]:
        if clears([feature]):
            return [feature]
    count = 1
    while count < len(movable):
        count += 1 if count < alone else count // 2
        if clears(moved := movable[:count]):
            return _without_spare(moved, clears) if count <= alone else moved
    return None


def _without_spare(moved: Moved, clears: Callable[[Moved], bool]) -> Moved:
    for spare in moved[-2::-1]:
        if len(fewer := [feature for feature in moved if feature != spare]) > 1 and clears(fewer):
            moved = fewer
    return moved
