"""Run the course and store it with fresh outputs: python tests/store_notebooks.py [NOTEBOOK ...]

A stored widget has no kernel behind it, and JupyterLab shows no SVG in a notebook that it does not
trust yet. So each Playground is stored as a PNG of its still picture. A cell tagged
"spoiler" is stored without output, which would answer the question above it. A cell that
draws a figure describes it in its metadata, under "alt", for readers who cannot see it.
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
WIDGET = "application/vnd.jupyter.widget-view+json"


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
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        is_spoiler = "spoiler" in cell.metadata.get("tags", [])
        cell.outputs = [o for o in cell.outputs if not (is_spoiler or WIDGET in o.get("data", {}))]
        for output in (output for output in cell.outputs if "data" in output):
            if "lofedu" in output.metadata:  # the site brings the Playground to life from it
                page.set_content(output.data.pop("image/svg+xml"))
                output.data["image/png"] = with_few_colors(page.locator("svg").first.screenshot())
                del output.data["text/html"]
            elif "image/png" in output.data:
                output.data["image/png"] = with_few_colors(b64decode(output.data["image/png"]))
                output.metadata["image/png"] = {"alt": cell.metadata.alt}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    with chromium() as browser:
        for path in map(Path, sys.argv[1:] or NOTEBOOKS):
            store(path, browser.new_page())
