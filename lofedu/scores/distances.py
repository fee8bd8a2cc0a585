"""Distances that a Trace does not record, such as those between two neighbors of a point."""

from lofedu.data.arrays import Floats, Ints
from lofedu.lof.traces import Trace


def distance_between(trace: Trace, a: Ints, b: Ints) -> Floats:
    """From the sites `a` to the sites `b`, in the trace's metric. The two shapes broadcast."""
    return trace.space.distance(trace.metric.lengths_among(trace.space.points, a, b))
