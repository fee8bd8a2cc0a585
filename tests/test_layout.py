"""The shape of the package, as docs/contributing.md describes it."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import lofedu
from lofedu.metrics import NAMES

PACKAGE = Path(lofedu.__file__).parent
LAYERS = """data metrics sklearn_metrics search lof scores datasets render lesson plot extensions
    comparison audits playground estimator site cli __main__""".split()  # noqa: SIM905
SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"
}


def imports(tree):
    """What a module imports as it loads. A result that shows itself imports its view later."""
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("lofedu"):
            for alias in node.names:
                whole = f"{node.module}.{alias.name}".removeprefix("lofedu.")
                yield from {whole if whole in SOURCES else whole.rpartition(".")[0]} - {""}


def test_imports_go_one_way_and_in_no_circle():
    graph = {name: set(imports(tree)) for name, tree in SOURCES.items()}
    layer = {name: LAYERS.index(name.split(".")[0]) for name in graph}
    assert [(a, b) for a in graph for b in graph[a] if layer[b] > layer[a]] == []
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_only_the_metrics_compare_their_names():
    def compares_a_name(tree):
        comparisons = (node for node in ast.walk(tree) if isinstance(node, ast.Compare))
        parts = (part for node in comparisons for part in ast.walk(node))
        return any(isinstance(part, ast.Constant) and part.value in NAMES for part in parts)

    comparing = {name for name, tree in SOURCES.items() if compares_a_name(tree)}
    assert comparing == {"metrics", "sklearn_metrics"}


def test_the_four_points_never_meet_the_search():
    files = set()
    sys.setprofile(lambda frame, event, argument: files.add(Path(frame.f_code.co_filename)))
    try:
        t = lofedu.trace([(0, 0), (0, 1), (1, 1), (3, 0)], k=2, metric="manhattan")
        ratios = [neighbor.ratio for neighbor in t.point(3).neighbors]
    finally:
        sys.setprofile(None)
    assert ratios == [2, 2]
    assert PACKAGE / "lof" / "formulas.py" in files
    assert not [file for file in files if file.parent == PACKAGE / "search"]


ALONE = """
import sys, threading

class OnlyNumPy:
    def find_spec(self, name, *rest):
        if name.split(".")[0] not in {*sys.stdlib_module_names, "numpy", "lofedu"}:
            raise ModuleNotFoundError(name)

def refuse(thread):
    raise RuntimeError("can't start new thread")

sys.meta_path.insert(0, OnlyNumPy())
threading.Thread.start = refuse
import numpy as np, lofedu
from lofedu.data import progress

progress.SECONDS_BEFORE_PROGRESS, sys.stderr.isatty = 0, lambda: True
for shape, metric in [((30, 2), "l2"), ((30_000, 2), "l2"), ((2000, 14), "l1"), ((3000, 9), "l2")]:
    rows = np.random.default_rng(0).normal(size=shape)
    rows[7, 1] = 40
    point = lofedu.trace(rows, metric=metric).point(7)
    assert lofedu.check(point, lof=point.lof) and "step by step" in str(point.steps())
    audit = lofedu.audit(rows, metric=metric)
    assert audit.flagged[0] == 7 and str(audit) and str(audit.explain(7))
    audit.save(f"{shape[0]}.html")
"""


def test_numpy_alone_is_enough_where_no_thread_can_start(tmp_path):
    run = subprocess.run(
        [sys.executable, "-c", ALONE], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert len(list(tmp_path.glob("*.html"))) == 4
