"""Run the course and store it with fresh outputs: python tests/store_notebooks.py [NOTEBOOK ...]

A stored widget has no kernel behind it, and JupyterLab shows no SVG in a notebook that it does not
trust yet. So each Playground is stored as a PNG of its still picture. A cell tagged
"spoiler" is stored without output, which would answer the question above it.
"""

import io
import sys
from base64 import b64decode, b64encode
from pathlib import Path

import nbformat
from browser import chromium
from nbclient import NotebookClient
from PIL import Image

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def run(notebook, folder):
    client = NotebookClient(notebook, timeout=300, record_timing=False, store_widget_state=False)
    client.coalesce_streams = True
    return client.execute(cwd=folder)


def with_few_colors(png):
    small = io.BytesIO()
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture = picture.quantize(128, Image.Quantize.FASTOCTREE)
    picture.putpalette([255 if level > 250 else level for level in picture.getpalette()])
    picture.save(small, "png", optimize=True)
    return b64encode(small.getvalue()).decode()


def store(path, page):
    notebook = run(nbformat.read(path, 4), path.parent)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if "spoiler" in cell.metadata.get("tags", []):
            cell.outputs = []
    for data in (out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])):
        if data.pop("application/vnd.jupyter.widget-view+json", None):
            page.set_content(data.pop("image/svg+xml"))
            data["image/png"] = with_few_colors(page.locator("svg").first.screenshot())
        elif "image/png" in data:
            data["image/png"] = with_few_colors(b64decode(data["image/png"]))
    nbformat.write(notebook, path)


if __name__ == "__main__":
    with chromium() as browser:
        for path in map(Path, sys.argv[1:] or NOTEBOOKS):
            store(path, browser.new_page())
