"""Figures that read a Trace, a Point or a Sweep.

Each draws on the matplotlib Axes given as `ax` and returns it. Without one it opens a new figure.
Data with more than two columns is shown by the pair named in `columns`, or else projected.
"""

from lofedu.plot.charts import distribution, lof_against_k
from lofedu.plot.maps import boundary, points, scores
from lofedu.plot.panels import density, neighborhood, ratios, reachability, step, steps

__all__ = [
    "boundary",
    "density",
    "distribution",
    "lof_against_k",
    "neighborhood",
    "points",
    "ratios",
    "reachability",
    "scores",
    "step",
    "steps",
]
