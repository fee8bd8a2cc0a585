"""Three other ways to compare densities, all from the neighborhoods that a Trace holds."""

from math import erf, inf, sqrt
from numbers import Real

import numpy as np

from lofedu.data.arrays import Floats
from lofedu.data.errors import InputError
from lofedu.extensions.inputs import require_trace
from lofedu.lof.formulas import density_ratio, local_outlier_factor, local_reachability_density
from lofedu.lof.rounding import TIE
from lofedu.lof.traces import Trace


def simplified_lof(trace: Trace) -> Floats:
    """LOF with plain distances in place of RD.

    Reachability is the hardest step of LOF to grasp. Leaving it out shows what it buys: without
    it, a few rows that lie close together by chance make their neighbors look like outliers.
    """
    require_trace(trace)
    N = trace.neighborhoods
    ratio = density_ratio(N.at_neighbor(_density(trace.reference)), N.at_point(_density(trace)))
    return trace.per_row(local_outlier_factor(N, ratio))


def loop(trace: Trace, extent: float = 2, *, clip: bool = True) -> Floats:
    """The Local Outlier Probability, from 0 to 1 (Kriegel, Kröger, Schubert and Zimek, 2009).

    A LOF of 2 is extreme in one table and common in another. LoOP sets each row's excess over
    its neighbors against the usual excess in the table.

    extent: λ. The larger it is, the more excess a high probability takes.
    clip:   count a negative excess as 0 in the usual excess, as ELKI does.
    """
    require_trace(trace)
    if not isinstance(extent, Real) or not 0 < extent < inf:
        raise InputError(f"extent={extent!r} is no λ. Use a positive number, such as 2 or 3.")
    known = _excess(trace.reference)
    usual = _root_mean_square(known.clip(min=0) if clip else known)
    excess = _excess(trace).clip(min=0)
    if usual == 0:  # perfectly even data, against which any excess is certain
        return np.sign(excess)
    return np.asarray(np.vectorize(erf)(excess / (extent * usual * sqrt(2))))


def inflo(trace: Trace, *, prune: bool = True) -> Floats:
    """The Influenced Outlierness (Jin, Tung, Han and Wang, 2006).

    LOF flags the rows of a sparse cluster that border a dense one, because their neighbors are
    all dense. INFLO also compares A with the rows that count A as a neighbor, which are sparse.
    Its density is 1 / k-dist.

    prune: score a row as 1 if each of its neighbors counts it as a neighbor too, as ELKI does.
    """
    require_trace(trace)
    if trace.scored_against is not None:
        raise InputError("No row has a new point as its neighbor. Trace all rows together.")
    N, density, copies = trace.neighborhoods, 1 / trace.record.k_distance, trace.sites.copies
    a, b = N.at_point(np.arange(len(N))), N.neighbor.astype(np.int64)
    is_one_way = ~np.isin(b * len(N) + a, a * len(N) + b)  # A has B, but B does not have A
    a, b = a[is_one_way], b[is_one_way]
    total = N.mean(N.at_neighbor(density)) * N.size + np.bincount(b, copies[a] * density[a], len(N))
    rows = N.size + np.bincount(b, copies[a], len(N))
    is_core = np.bincount(a, minlength=len(N)) == 0
    return trace.per_row(np.where(is_core & prune, 1.0, density_ratio(total / rows, density)))


def _plain_distance(trace: Trace) -> Floats:
    """Per pair. In a pile all are 0, so there the pile's k-dist stands in."""
    N = trace.neighborhoods
    return np.where(N.at_point(N.is_pile), N.at_point(trace.record.k_distance), N.distance)


def _density(trace: Trace) -> Floats:
    return local_reachability_density(trace.neighborhoods, rd=_plain_distance(trace))


def _spread(trace: Trace) -> Floats:
    """The root mean square distance to the neighbors. In units of k-dist, squares stay in range."""
    N, unit = trace.neighborhoods, trace.record.k_distance
    return unit * np.sqrt(N.mean((_plain_distance(trace) / N.at_point(unit)) ** 2))


def _excess(trace: Trace) -> Floats:
    """PLOF, per row: the share by which the spread of A exceeds that of its neighbors."""
    N = trace.neighborhoods
    excess = _spread(trace) / N.mean(N.at_neighbor(_spread(trace.reference))) - 1
    return trace.per_row(np.where(np.abs(excess) > TIE, excess, 0))


def _root_mean_square(values: Floats) -> float:
    return float(np.sqrt(np.sort(values**2).mean()))  # sorted, so that row order cannot matter
