"""How long a drag takes to show, in real JupyterLab: the Playground, and ipympl with scikit-learn.

    python tests/benchmarks/drag.py [--points 30 200 2000] [--strokes 5]

A stroke drags one point to the right at up to 60 moves a second. After every painted frame, a
probe reads which move the scores on the page belong to. A move's latency runs from its pointer
event to the first frame with the scores of that move or a later one. "Last move" is the latency
of a stroke's final move, which a backlog would drive up.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from browser import Notebook, chromium, jupyter

MOVES, STRIDE = 60, 4  # a stroke, and the pixels of one move

DATA = """
import numpy as np
points = np.random.default_rng(0).normal(size=({points}, 2))
points[0] = -2, 0
k = 5 if len(points) < 100 else 20
"""
PLAYGROUND = """
import lofedu
display(lofedu.Playground(points, k, selected=0, step="rd"))
"""
# The usual recipe. A swatch in the corner carries the point's x, as a color, to the probe.
IPYMPL = """
%matplotlib widget
import matplotlib.pyplot as plt
from sklearn.neighbors import LocalOutlierFactor

plt.close("all")
figure, axes = plt.subplots(figsize=(7.6, 5))
figure.canvas.pan_zoom_throttle = {throttle}
axes.set(xlim=(-6, 6), ylim=(-4, 4), aspect="equal")
rings = axes.scatter(*points.T, c=np.ones(len(points)), vmin=1, vmax=3, alpha=0.5)
swatch = figure.add_artist(plt.Rectangle((0, 0.97), 0.02, 0.03, linewidth=0))

def show():
    lof = -LocalOutlierFactor(k).fit(points).negative_outlier_factor_
    rings.set(offsets=points, sizes=60 * lof**2, array=lof)
    swatch.set_color(f"#{{round((points[0, 0] + 10) * 10_000):06x}}")
    figure.canvas.draw_idle()

def drag(event):
    if event.button and event.inaxes:
        points[0] = event.xdata, event.ydata
        show()

figure.canvas.mpl_connect("motion_notify_event", drag)
show()
plt.show()
"""
PROBE = """shownX => {
    const log = (window.log = {moves: [], frames: []});
    const read = eval(shownX);
    const watch = () => {
        setTimeout(() => log.frames.push([performance.now(), read()]));  // runs after the paint
        if (window.log === log) requestAnimationFrame(watch);
    };
    requestAnimationFrame(watch);
    addEventListener("pointermove", move => move.buttons && log.moves.push(move.timeStamp), true);
}"""


class Playground:
    name, code = "Playground", PLAYGROUND
    shown_x = """() => parseFloat(
        document.querySelector('[data-field="position"]')?.textContent.slice(1))"""

    def grip(self, notebook):
        """Where on the page the point to drag lies."""
        ring = notebook.page.locator('[data-point="0"]').bounding_box()
        return ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2


class Ipympl:
    canvas = ".jupyter-matplotlib-canvas-div canvas"
    shown_x = f"""() => {{
        const pen = document.querySelector("{canvas}")?.getContext("2d");
        const [red, green, blue, alpha] = pen?.getImageData(4, 4, 1, 1).data ?? [];
        return alpha ? (red * 65536 + green * 256 + blue) / 10000 - 10 : NaN;
    }}"""

    def __init__(self, throttle):
        self.name = f"ipympl, {throttle} ms throttle"
        self.code = IPYMPL.format(throttle=throttle)

    def grip(self, notebook):
        x, y = notebook.value("axes.transData.transform(points[0])")
        box = notebook.page.locator(self.canvas).first.bounding_box()
        return box["x"] + x, box["y"] + box["height"] - y


def stroke(notebook, tool, points):
    """The latency of each move, and the frames with new scores each second."""
    page = notebook.page
    notebook.run("")
    notebook.execute(f"code = {DATA.format(points=points) + tool.code!r}")
    notebook.run("get_ipython().run_cell(code);")  # one line, so that the output is in view
    page.wait_for_function(f"({tool.shown_x})() === -2")
    page.wait_for_timeout(700)
    x, y = tool.grip(notebook)
    page.mouse.move(x, y)
    page.evaluate(PROBE, tool.shown_x)
    page.mouse.down()
    start = time.perf_counter()
    for move in range(1, MOVES + 1):
        time.sleep(max(start + move / 60 - time.perf_counter(), 0))
        page.mouse.move(x + STRIDE * move, y)
    page.mouse.up()
    notebook.execute("pass")
    page.wait_for_function(
        "log.frames.length > 60 && log.frames.at(-60)[1] === log.frames.at(-1)[1]"
        " && log.frames.at(-60)[0] > log.moves.at(-1) + 500",
        polling=500,
    )
    return latencies(page.evaluate("() => { const done = log; log = null; return done }"))


def latencies(log):
    moved, (painted, shown_x) = np.array(log["moves"]), np.array(log["frames"]).T
    assert len(moved) == MOVES
    assert shown_x[-1] > shown_x[0], "the point did not move"
    shown_move = np.round((shown_x - shown_x[0]) / (shown_x[-1] - shown_x[0]) * MOVES)
    first_frame = np.maximum.accumulate(shown_move).searchsorted(np.arange(1, MOVES + 1))
    seconds = (painted[first_frame[-1]] - moved[0]) / 1000
    return painted[first_frame] - moved, len(set(first_frame)) / seconds


def compare(notebook, points, strokes):
    tools = [Playground(), Ipympl(throttle=33), Ipympl(throttle=0)]  # 33 is ipympl's default
    rounds = [[stroke(notebook, tool, points) for tool in tools] for _ in range(strokes + 1)]
    ours = None
    for tool, results in zip(tools, zip(*rounds[1:], strict=True), strict=True):  # 0 warms up
        times, rates = map(np.array, zip(*results, strict=True))
        ours = ours or np.median(times)
        print(
            f"| {points:,} | {tool.name} | {np.median(times):.0f} | {np.percentile(times, 95):.0f}"
            f" | {np.median(times[:, -1]):.0f} | {np.median(rates):.0f}"
            f" | {np.median(times) / ours:.1f}× |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--points", type=int, nargs="+", default=[30, 200, 2000])
    parser.add_argument("--strokes", type=int, default=5)
    options = parser.parse_args()
    print("| Points | Tool | Median ms | 95% ms | Last move ms | Updates/s | Median vs ours |")
    print("|--:|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, jupyter(folder) as server:
        notebook = Notebook.open(browser, server)
        for points in options.points:
            compare(notebook, points, options.strokes)


if __name__ == "__main__":
    main()
