"""Distances that a Trace does not record, such as those between two neighbors of a point."""

import numpy as np

from lofedu.data.arrays import Floats, Ints
from lofedu.lof.traces import Trace
from lofedu.neighbors.metrics import length


def distance_between(trace: Trace, a: Ints, b: Ints) -> Floats:
    """From the sites `a` to the sites `b`, in the trace's metric. The two shapes broadcast."""
    points, metric = trace.sites.points, trace.metric
    if metric.name == "precomputed":
        return points[a, b]
    if metric.function is not None:
        return np.asarray(
            np.vectorize(metric.function, [float], signature="(n),(n)->()")(points[a], points[b])
        )
    return trace.index.space.in_metric(length(points[a] - points[b], metric.p))
