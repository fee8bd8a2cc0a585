"""The web site's size, its start, an audit of 5,000 × 10, and a drag by the method of drag.py.

    python tests/benchmarks/web_site.py [--points 30 200] [--repeats 5]

Each start is in a new browser profile, with nothing cached, from a server on this computer.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[1] / "site"))
import drag
from browser import Notebook, chromium, jupyter
from site_tools import IS_AT_REST, as_text, build_from_wheel, paste, rest, served, visit

from lofedu.site.links import to_link

FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0].startTime"
WATCH_FRAMES = """() => {
    let last = (window.start = performance.now());
    window.longest = 0;
    requestAnimationFrame(function watch() {
        longest = Math.max(longest, performance.now() - last);
        last = performance.now();
        requestAnimationFrame(watch);
    });
}"""


def start(browser, url):
    """Milliseconds until the first paint, and until the Playground is live."""
    with visit(browser, url + "playground.html") as page:
        live = page.wait_for_function(f"({IS_AT_REST})() && performance.now()").json_value()
        return page.evaluate(FIRST_PAINT), live


def audit(browser, url, metric):
    """Milliseconds from the paste to the results, and the longest time without a new frame."""
    text = as_text(np.random.default_rng(0).normal(size=(5000, 10)).round(4))
    with visit(browser, url + "calculator.html") as page:
        page.select_option("[name=metric]", metric)
        rest(page)
        page.evaluate(WATCH_FRAMES)
        paste(page, text)
        times = page.evaluate("[performance.now() - start, longest]")
        assert "5,000" in page.inner_text("#outcome")
        return times


def stroke(browser, url, points):
    data = {}
    exec(drag.DATA.format(points=points), data)
    state = {"points": data["points"].tolist(), "k": data["k"], "selected": 0, "step": "rd"}
    with visit(browser, f"{url}playground.html#{to_link(state)}") as page:
        already_open = SimpleNamespace(page=page, run=str, execute=str)  # it has no cells to run
        return drag.stroke(already_open, drag.Playground(), points)[0]


def compare_drags(browser, url, sizes, strokes):
    print("\n| Points | Tool | Median ms | 95% ms | Median vs the site |\n|--:|---|--:|--:|--:|")
    rivals = [drag.Ipympl(throttle=33), drag.Ipympl(throttle=0)]
    with tempfile.TemporaryDirectory() as folder, jupyter(folder) as server:
        notebook = Notebook.open(browser, server)
        for points in sizes:
            rounds = [
                [
                    stroke(browser, url, points),
                    *(drag.stroke(notebook, r, points)[0] for r in rivals),
                ]
                for _ in range(strokes + 1)
            ]
            times = np.array(rounds[1:]).swapaxes(0, 1)  # the first round warms up
            for name, own in zip(["The site", *(r.name for r in rivals)], times, strict=True):
                print(
                    f"| {points:,} | {name} | {np.median(own):.0f} | {np.percentile(own, 95):.0f}"
                    f" | {np.median(own) / np.median(times[0]):.1f}× |",
                    flush=True,
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--points", type=int, nargs="*", default=[30, 200])
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()

    def medians(measure, *arguments):
        return np.median([measure(*arguments) for _ in range(options.repeats)], axis=0) / 1000

    with tempfile.TemporaryDirectory() as scratch:
        folder = build_from_wheel(Path(scratch))
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        print(f"The site takes {size / 10**6:.1f} MB.")
        with served(folder) as site, chromium() as browser:
            painted, live = medians(start, browser, site.url)
            print(f"The Playground shows after {painted:.2f} s, and is live after {live:.1f} s.")
            for metric in ("euclidean", "manhattan"):
                done, pause = medians(audit, browser, site.url, metric)
                print(f"5,000 × 10, {metric}: {done:.1f} s. The longest frame takes {pause:.2f} s.")
            if options.points:
                compare_drags(browser, site.url, options.points, options.repeats)


if __name__ == "__main__":
    main()
