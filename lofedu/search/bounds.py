"""A lower bound under each squared Euclidean length, from a matrix product.

For centered points q and x with d columns,

    bound = (1 - margin) · (‖q‖² + ‖x‖²) - 2 q·x - tiny,    margin = (d + 8) · eps + d · EPS,

never exceeds ‖q - x‖². Here eps belongs to the product's type and EPS to float64. With
S = ‖q‖² + ‖x‖², the d + 2 terms of that sum add up to at most 2 S in size. Summing them in any
order costs at most (d + 2) · eps · S. Centering and rounding the inputs cost at most
6 eps · S, and the norms, in float64, less than d · EPS · S. `tiny` covers underflow.

Where the norms are the product's own diagonal, and the columns are summed in m parts of width w,
all sums together cost at most (w + m) · eps · S. There, w + m takes the place of d.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from math import frexp, ldexp
from typing import Any

import numpy as np

from lofedu.data.arrays import Floats, Numbers
from lofedu.data.precision import EPS
from lofedu.search.blocks import run_blocks, split
from lofedu.search.listing import Rows, foldable

FAR = 1e12  # in units of the data's usual size. Cutting a coordinate off there only lowers a bound.
COLUMNS_PER_PART = 512


@dataclass(frozen=True, eq=False)
class Bounds:
    center: Floats
    unit: float  # a power of two, so dividing by it rounds nothing
    dtype: Any

    @classmethod
    def around(cls, points: Floats, dtype: Any) -> "Bounds":
        """The bounds are tightest near the middle of these points."""
        sample = points[:: len(points) // (16 if len(points) > len(points.T) else 4) + 1]
        center = np.sort(sample, axis=0)[len(sample) // 2]
        sizes = sorted(np.abs(sample - center).max(axis=1).tolist())
        return cls(center, ldexp(1, frexp(sizes[len(sizes) // 2] or sizes[-1])[1]), dtype)

    def factors(self, points: Floats) -> Numbers:
        """A row (x, ‖x‖², 1) for each point, and some that are never picked to fill up."""
        rows, columns = points.shape
        factors = np.empty((foldable(rows), columns + 2), self.dtype)
        factors[:rows, :-2] = centered = self._centered(points, slice(None))
        squares = np.einsum("ij,ij->i", centered, centered, dtype=float)
        factors[:rows, -2] = self._shrunk(squares, columns)
        factors[rows:], factors[rows:, -2], factors[:, -1] = 0, FAR**3, 1
        return factors

    def among(self, points: Floats) -> Callable[[Rows], Numbers]:
        """Gives some rows of all bounds. BLAS works out only half of a product of x with itself."""
        rows, columns = points.shape

        def products_of(part: slice) -> Numbers:
            centered = self._centered(points, part)
            return np.asarray(centered @ centered.T)

        parts = split(columns, rows * (0.001 + rows * 0.00001), most=COLUMNS_PER_PART)
        with run_blocks(products_of, parts, "Multiplying", in_threads=True) as found:
            products = reduce(np.ndarray.__iadd__, found)
        squares = self._shrunk(products.diagonal(), parts[0].stop + len(parts))

        def bounds_of(which: Rows) -> Numbers:
            bounds: Numbers = -2 * products[which]
            bounds += squares
            bounds += squares[which, None]
            return bounds

        return bounds_of

    def margin(self, columns: int) -> float:
        return (columns + 8) * float(np.finfo(self.dtype).eps) + columns * EPS

    def _centered(self, points: Floats, columns: slice) -> Numbers:
        shifted = points[:, columns] - self.center[columns]
        with np.errstate(over="ignore"):
            shifted *= 1 / self.unit
            centered = shifted.astype(self.dtype, copy=False)
        return np.asarray(centered.clip(-FAR, FAR, out=centered))

    def _shrunk(self, squares: Numbers, columns: int) -> Numbers:
        tiny = 4 * (len(self.center) + 4) * float(np.finfo(self.dtype).smallest_normal)
        return np.asarray(squares * (1 - self.margin(columns)) - tiny)


def as_queries(factors: Numbers) -> Numbers:
    """A row (-2 q, 1, ‖q‖²) for each. Its product with the factors of a site is their bound."""
    queries: Numbers = -2 * factors
    queries[:, -2], queries[:, -1] = 1, factors[:, -2]
    return queries
