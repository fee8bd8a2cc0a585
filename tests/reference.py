"""A slow, exact LOF that shares no code with lofedu.

Coordinates are fractions, so a tie is a tie and no tolerance is needed. Only roots are rounded,
to 50 digits, and only after the neighborhoods are settled.
"""

from decimal import Decimal, localcontext
from fractions import Fraction
from types import SimpleNamespace

POWER = {"manhattan": 1, "euclidean": 2, "minkowski": 3, "chebyshev": 1}


def root(value, degree):
    if degree == 1 or value == 0:
        return value
    with localcontext(prec=50):
        return Fraction((Decimal(value.numerator) / value.denominator) ** (Decimal(1) / degree))


def powered_distance(a, b, metric):
    terms = [abs(x - y) ** POWER[metric] for x, y in zip(a, b, strict=True)]
    return max(terms) if metric == "chebyshev" else sum(terms)


def locate(a, others, k, metric):
    """The k-distance of point a and the distance to each of its neighbors among `others`."""
    powered = {b: powered_distance(a, point, metric) for b, point in others.items()}
    kth = sorted(powered.values())[k - 1]
    distance = {b: root(d, POWER[metric]) for b, d in powered.items() if d <= kth}
    k_distance = root(kth, POWER[metric])
    if kth == 0:
        gap = root(min((d for d in powered.values() if d > 0), default=Fraction(1)), POWER[metric])
        k_distance = gap * root(Fraction(k, len(distance) + 1), 2)
    return SimpleNamespace(k_distance=k_distance, distance=distance, in_pile=kth == 0)


def score(points, known):
    for a in points:
        a.rd = {b: max(known[b].k_distance, d) for b, d in a.distance.items()}
        a.rd_reverse = {b: max(a.k_distance, d) for b, d in a.distance.items()}
        a.lrd = len(a.rd) / sum(a.rd.values())
    for a in points:
        a.ratio = {b: known[b].lrd / a.lrd for b in a.distance}
        a.lof = sum(a.ratio.values()) / len(a.ratio)
    return points


def exact(rows):
    return [[Fraction(value) for value in row] for row in rows]


def exact_lof(rows, k, metric="euclidean"):
    rows = dict(enumerate(exact(rows)))
    points = [locate(rows[a], {b: rows[b] for b in rows if b != a}, k, metric) for a in rows]
    return score(points, points)


def exact_novelty(new_rows, rows, k, metric="euclidean"):
    points = [locate(a, dict(enumerate(exact(rows))), k, metric) for a in exact(new_rows)]
    return score(points, exact_lof(rows, k, metric))
