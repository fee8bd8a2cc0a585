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
    root = notebook.run("import lofedu; lofedu.Playground(height=430)").locator("[aria-busy]")

    def picture():
        page.wait_for_timeout(100)
        page.wait_for_selector('[aria-busy="false"]')
        return Image.open(io.BytesIO(root.screenshot())).convert("RGB")

    def drag(by, moves):
        box = root.locator('[data-point="P"]').bounding_box()
        start = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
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
    yield from drag((-7, 7), 9)
    yield from drag((10, -15), 12)
    yield step("RD")
    yield from drag((19, 7), 12)
    yield from map(step, ["LRD", "Ratios", "LOF"])


with tempfile.TemporaryDirectory() as folder, chromium() as browser, jupyter(folder) as server:
    lab = Notebook.open(browser, server, viewport={"width": 1200, "height": 900})
    pictures, durations = zip(*film(lab), strict=True)

# Counted by their pixels, the pale backgrounds would take up the whole palette.
counts, colors = zip(*Image.fromarray(np.vstack(pictures)).getcolors(2**24), strict=True)
palette = Image.fromarray(np.uint8([colors]).repeat(np.sqrt(counts).astype(int), axis=1)).quantize()
first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
TARGET.parent.mkdir(exist_ok=True)
first.save(TARGET, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
