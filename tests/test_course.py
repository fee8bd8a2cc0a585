"""The notebooks run, with their folded solutions."""

import re

import nbformat
import pytest
from store_notebooks import NOTEBOOKS, run

for_each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def with_solutions(cell):
    solutions = re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
    return [cell, *map(nbformat.v4.new_code_cell, solutions)]


@for_each_notebook
def test_it_runs_quietly_and_its_solutions_hold(path, tmp_path):
    notebook = nbformat.read(path, 4)
    notebook.cells = [each for cell in notebook.cells for each in with_solutions(cell)]
    outputs = [out for cell in run(notebook, tmp_path).cells for out in cell.get("outputs", [])]
    assert [out.text for out in outputs if out.get("name") == "stderr"] == []
    assert list(tmp_path.iterdir()) == []


@for_each_notebook
def test_it_is_stored_small_and_reads_without_a_kernel(path):
    assert path.stat().st_size < 400_000
    cells = nbformat.read(path, 4).cells
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
    playgrounds = [cell for cell in cells if "Playground(" in cell.source]
    assert {*playgrounds[0].outputs[0].data} == {"image/png", "text/plain"}
    for link in re.findall(r"\]\((\w+\.ipynb)\)", cells[-1].source):
        assert path.with_name(link).exists()
