"""Time lofedu beside its peer, in one run: python tests/benchmarks/run.py [SECTION ...]

It prints Markdown tables. A time is the median of the calls that fit into a second, after one
call to warm up; a call that takes over 3 s is timed once.
"""

import subprocess
import sys
import time
import warnings
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
import tables
from scipy.spatial.distance import cdist
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import StandardScaler

import lofedu

HERE = Path(__file__).parent
SHAPES = [(50, 2), (50, 20), (200, 5), (500, 50), (2000, 2), (3062, 166), (20_000, 2), (300_000, 2)]
WIDE_SHAPES = [(100, 100), (200, 200), (500, 500), (1000, 1000), (300, 2000), (60, 1000)]
FEW_SHAPES = [(50, 2), (300, 20), (2000, 3), (2000, 100), (10_000, 8), (8000, 30), (100_000, 2)]


def gaussian(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def once(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def seconds(call):
    if (first := once(call)) > 3:
        return first
    times = []
    while sum(times) < 1:
        times.append(once(call))
    return median(times)


def peer_seconds(call_with):
    """scikit-learn at the better of its two settings."""
    return min(seconds(call_with(LocalOutlierFactor(n_jobs=jobs))) for jobs in (None, -1))


def fit_seconds(points, **options):
    return peer_seconds(lambda model: lambda: model.set_params(**options).fit(points))


def table(title, cases):
    print(f"\n| {title} | lofedu, ms | scikit-learn, ms | times as fast |\n|---|--:|--:|--:|")
    ratios = []
    for name, ours, theirs in cases:
        ratios.append(theirs / ours)
        print(
            f"| {name} | {ours * 1e3:,.2f} | {theirs * 1e3:,.2f} | {ratios[-1]:.1f} |", flush=True
        )
    print(f"\nGeometric mean {geometric_mean(ratios):.1f}, lowest {min(ratios):.1f}.")


def named(shapes):
    return [(f"{rows:,} × {columns}", gaussian(rows, columns)) for rows, columns in shapes]


def traces(named_tables, metric="euclidean"):
    for name, points in named_tables:
        ours = seconds(lambda points=points: lofedu.trace(points, metric=metric).lof)
        yield name, ours, fit_seconds(points, metric=metric)


def trace():
    unseen = (*tables.real(), *tables.simulated())
    table("trace", traces((f"{name}, {len(x):,} × {x.shape[1]}", x) for name, x in unseen))


def shapes():
    table("Gaussian", traces(named(SHAPES)))
    table("Gaussian, short and wide", traces(named(WIDE_SHAPES)))


def metrics():
    for metric in ("manhattan", "chebyshev", "cosine"):
        table(metric, traces(named(FEW_SHAPES[: -1 if metric == "cosine" else None]), metric))

    def places(rows):
        degrees = gaussian(rows, 2) * 10 + (45, 10)
        degrees[:, 0] = degrees[:, 0].clip(-90, 90)
        ours = seconds(lambda: lofedu.trace(degrees, metric="haversine").lof)
        return f"{rows:,} places", ours, fit_seconds(np.radians(degrees), metric="haversine")

    table("haversine", map(places, (50, 2000, 100_000)))


def other_metrics():
    """Through the estimator, which alone takes scikit-learn's other metrics."""

    def case(metric, name, points, **params):
        options = {"metric": metric, "metric_params": params or None}
        ours = seconds(lambda: lofedu.LocalOutlierFactor(**options).fit(points))
        return (
            f"{getattr(metric, '__name__', metric)}, {name}",
            ours,
            fit_seconds(points, **options),
        )

    def function(a, b):
        return np.abs(a - b).sum()

    def cases(name, points):
        columns = points.shape[1]
        yield case("precomputed", name, cdist(points, points))
        yield case("mahalanobis", name, points, VI=np.eye(columns))
        yield case("seuclidean", name, points, V=np.ones(columns))
        for metric in ("sqeuclidean", "correlation", "canberra", "braycurtis", "nan_euclidean"):
            yield case(metric, name, np.abs(points))
        for metric in ("jaccard", "hamming"):
            yield case(metric, name, points > 0)
        yield case(function, name, points)

    shapes = named([(100, 20), (1500, 4), (1000, 40)])
    table("other metrics", (case for each in shapes for case in cases(*each)))


def kept():
    """What the kept memory and threads of search/blocks.py are worth, in fresh processes."""
    program = (
        "import timeit, numpy as np, lofedu; from lofedu.search import blocks, finder; {}"
        "points = np.random.default_rng(0).normal(size={});"
        "print(np.median(timeit.repeat(lambda: lofedu.trace(points), number=1, repeat=30)))"
    ).format
    changes = (
        "",
        "finder.keep_scratch_memory = lambda: None;",
        "blocks._pool = blocks._pool.__wrapped__;",
    )
    print("\n| times as fast | with kept memory | with kept threads |\n|---|--:|--:|")
    for shape in [(500, 50), (2000, 2), (2000, 10), (3000, 150), (20_000, 2)]:
        runs = [[float(python(program(change, shape))) for change in changes] for _ in range(3)]
        both, *without = np.median(runs, axis=0)
        print(f"| {shape[0]:,} × {shape[1]} |", *(f"{time / both:.2f} |" for time in without))


def estimator():
    def case(name, points):
        return name, seconds(lambda: lofedu.LocalOutlierFactor().fit(points)), fit_seconds(points)

    table("estimator", (case(*each) for each in named(FEW_SHAPES)))


def score_new():
    def case(name, points, count):
        t, new = lofedu.trace(points), gaussian(count, points.shape[1], seed=1)

        def scoring(model):
            model.set_params(novelty=True).fit(points)
            return lambda: model.score_samples(new)

        return (
            f"{count:,} against {name}",
            seconds(lambda: t.score_new(new).lof),
            peer_seconds(scoring),
        )

    table("score_new", (case(*each, count) for each in named(FEW_SHAPES) for count in (1, 2000)))


def sweep():
    def case(name, points):
        ks = range(5, 51)
        theirs = peer_seconds(
            lambda m: lambda: [m.set_params(n_neighbors=k).fit(points) for k in ks]
        )
        return name, seconds(lambda: lofedu.sweep(points, ks)), theirs

    table("sweep, k = 5 to 50", (case(*each) for each in named([(20_000, d) for d in (2, 5, 30)])))


def explain():
    def cases(name, points):
        audit = lofedu.audit(points)
        refit = fit_seconds(StandardScaler().fit_transform(points))
        rows = np.argsort(-audit.trace.lof)[:8].tolist()
        times = [once(lambda row=row: str(audit.explain(row))) for row in rows]
        yield f"further explain, {name}", median(times[1:]), refit
        yield f"what_if, {name}", seconds(lambda: audit.what_if(rows[0], {0: 0.5}).lof), refit

    large = named([(100_000, 2), (100_000, 6)])
    table("one row, against a refit", (case for each in large for case in cases(*each)))


def python(program):
    return subprocess.run([sys.executable, "-c", program], check=True, capture_output=True).stdout


OURS = "import lofedu; kept = lofedu.trace(points, {k})"
THEIRS = "from sklearn.neighbors import LocalOutlierFactor as L; kept = L({k}).fit(points)"


def start():
    points = "points = [[0, 0], [0, 1], [1, 1], [3, 0]];"
    times = [seconds(lambda p=p: python(points + p.format(k=2))) for p in (OURS, THEIRS)]
    table("whole process", [("import and four points", *times)])


def memory():
    """Seconds and peak resident memory of a fresh process, as Linux reports it."""
    normal = "np.random.default_rng(0).normal(size=({}))".format
    cases = [
        ("1,000,000 × 2", normal("10**6, 2"), [OURS, THEIRS]),
        ("100,000 × 2", normal("10**5, 2"), [OURS]),
        ("5,000,000 × 2", normal("5 * 10**6, 2"), [OURS]),
        ("10,000 × 10", normal("10**4, 10"), [OURS]),
        ("100,000 × 10", normal("10**5, 10"), [OURS]),
        ("600,000 × 3, pile of 90,000", normal("600_000, 3") + "; points[:90_000] = 0", [OURS]),
        ("one-hot, 3,000 × 3,000", "np.eye(3000)", [OURS]),
    ]
    print("\n| memory | program | seconds | peak, MB |\n|---|---|--:|--:|")
    for name, points, programs in cases:
        for program in programs:
            printed = python(
                f"import numpy as np, time; points = {points}; start = time.perf_counter();"
                f"{program.format(k=20)}; print(time.perf_counter() - start,"
                "open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
            )
            taken, kilobytes = map(float, printed.split())
            who = "lofedu" if program is OURS else "scikit-learn"
            print(f"| {name} | {who} | {taken:.2f} | {kilobytes / 1024:,.0f} |", flush=True)


def audit():
    subprocess.run([sys.executable, HERE / "audit_command.py"], check=True)


def features():
    subprocess.run([sys.executable, HERE / "features.py"], check=True)


def drag():
    subprocess.run([sys.executable, HERE / "drag.py"], check=True)


SECTIONS = [
    trace,
    shapes,
    metrics,
    other_metrics,
    kept,
    estimator,
    score_new,
    sweep,
    explain,
    start,
    memory,
    audit,
    features,
    drag,
]

if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Duplicate values|Data was converted")
    by_name = {section.__name__: section for section in SECTIONS}
    if unknown := set(sys.argv[1:]) - set(by_name):
        sys.exit(f"No section is named {', '.join(unknown)}. Use {', '.join(by_name)}.")
    for name in sys.argv[1:] or by_name:
        by_name[name]()
