"""Which input column each column that leaves a Pipeline came from."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.files.columns import Column, columns_of_frame


@dataclass(frozen=True, eq=False)
class Origin:
    """An input column that reaches the model with its order kept, as after scaling."""

    position: int
    seen: Floats  # ascending
    given: Floats

    def as_given(self, seen: Floats) -> Floats:
        """Back in original units, for cells that the model filled in. A line extends the range."""
        inside = seen.clip(self.seen[0], self.seen[-1])
        slope = np.ptp(self.given) / np.ptp(self.seen) if np.ptp(self.seen) else 1.0
        beyond = np.round(self.given[0] + (seen - self.seen[0]) * slope, 10)
        return np.where(seen == inside, np.interp(seen, self.seen, self.given), beyond)


def find_origins(before: Any, given: Any, seen: Any) -> dict[Hashable, Origin | None]:
    """Pair each column that the model saw with an input column, by name or else by position."""
    inputs = columns_of_frame(given, ".")
    names = list(getattr(before, "feature_names_in_", [f"x{at}" for at in range(len(inputs))]))
    positions = {name: at for at, name in enumerate(names)}
    origins: dict[Hashable, Origin | None] = {}
    for at, name in enumerate(_for_each_column(_names_after(before, names), seen.shape[1])):
        position = positions.get(name, min(at, len(inputs) - 1))
        origin = _origin(position, inputs[position], seen[:, at].astype(float))
        if origin is None or inputs[position].name in origins:
            derived = f"{name} (transformed)"
            origins[f"{name} (transformed, {at})" if derived in origins else derived] = None
        else:
            origins[inputs[position].name] = origin
    return origins


def _names_after(step: Any, names: list[str]) -> list[str]:
    """The columns that leave a step. One that does not say, such as a logarithm, keeps them."""
    if hasattr(step, "steps"):  # a Pipeline
        for _, part in step.steps:
            names = _names_after(part, names)
        return names
    own = list(getattr(step, "feature_names_in_", names))
    if not set(own).isdisjoint(names):  # an earlier function may have moved a frame's columns
        names = own
    if hasattr(step, "output_indices_"):  # a ColumnTransformer
        names, after = _for_each_column(names, step.n_features_in_), []
        for key, part, _ in step.transformers_:
            taken = [names[at] for at in step._transformer_to_input_indices[key]]
            width = step.output_indices_[key].stop - step.output_indices_[key].start
            after += _for_each_column(_names_after(part, taken), width) if width else []
        return after
    try:
        renamed = dict(zip(own, names, strict=True))
        return [renamed.get(name, str(name)) for name in step.get_feature_names_out(own)]
    except (AttributeError, ValueError):
        return names


def _for_each_column(names: list[str], width: int) -> list[str]:
    """These names if there is one for each column, and otherwise numbers."""
    return names if len(names) == width else [f"feature {at}" for at in range(width)]


def _origin(position: int, column: Column, seen: Floats) -> Origin | None:
    given, first, inverse = np.unique(
        column.values[column.is_number], return_index=True, return_inverse=True
    )
    seen = seen[column.is_number]
    is_function = len(given) > 0 and (seen[first][inverse] == seen).all()
    keeps_order = is_function and (np.diff(seen[first]) >= 0).all()
    keeps_detail = 2 * len(np.unique(seen)) > len(given)  # unlike a threshold, or bins
    return Origin(position, seen[first], given) if keeps_order and keeps_detail else None
