"""Run this file to record docs/images/playground.gif in real JupyterLab."""

import io
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))
from browser import Notebook, chromium, jupyter

TARGET = Path(__file__).parents[2] / "docs" / "images" / "playground.gif"


def film(notebook):
    """Each picture, and the milliseconds it stays."""
    page = notebook.page
    root = notebook.run("import lofedu; lofedu.Playground()").locator("[aria-busy]")

    def picture():
        page.wait_for_timeout(100)
        page.wait_for_selector('[aria-busy="false"]')
        return Image.open(io.BytesIO(root.screenshot())).convert("RGB")

    def place(label):
        box = root.locator(f'[data-point="{label}"]').bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def drag(labels, moves):
        """To the middle of these points."""
        start = place("P")
        by = (np.mean([*map(place, labels)], axis=0) - start) / moves
        for _ in range(moves):
            page.mouse.move(*start)
            page.mouse.down()
            page.mouse.move(*(start := start + by))
            page.mouse.up()
            yield picture(), 110
        yield picture(), 700

    def step(name):
        root.get_by_role("button", name=name, exact=True).click()
        return picture(), 1500

    yield step("k-dist")
    yield from drag(["d4", "d9", "d12"], 9)
    yield from drag(["d12", "Q", "s10"], 12)
    yield step("RD")
    yield from drag(["s2", "s5", "s8"], 14)
    yield from map(step, ["LRD", "Ratios", "LOF"])


with tempfile.TemporaryDirectory() as folder, chromium() as browser, jupyter(folder) as server:
    lab = Notebook.open(browser, server, viewport={"width": 1280, "height": 900})
    pictures, durations = zip(*film(lab), strict=True)

# The commonest colors stay exact. Pillow's own matching would merge the pale backgrounds.
packed = np.int32(pictures) @ [65536, 256, 1]
codes, which, counts = np.unique(packed, return_inverse=True, return_counts=True)
colors = codes[:, None] >> [16, 8, 0] & 255
others = Image.fromarray(np.uint8([colors])).quantize(192).getpalette()
palette = np.vstack([colors[counts.argsort()[-64:]], np.reshape(others, (-1, 3))])
nearest = np.uint8(abs(colors[:, None] - palette).sum(axis=2).argmin(axis=1))
first, *rest = frames = [Image.fromarray(indexes) for indexes in nearest[which]]
for frame in frames:
    frame.putpalette(palette.ravel().tolist())
TARGET.parent.mkdir(exist_ok=True)
first.save(TARGET, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
