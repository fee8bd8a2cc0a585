"""The notebooks run, with their folded solutions."""

import re

import nbformat
import pytest
from store_notebooks import NOTEBOOKS, run

for_each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def playgrounds(notebook):
    return [out.metadata.lofedu for out in outputs(notebook) if "lofedu" in out.get("metadata", {})]


def with_solutions(cell):
    solutions = re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
    return [cell, *map(nbformat.v4.new_code_cell, solutions)]


@for_each_notebook
def test_it_runs_quietly_and_its_solutions_hold(path, tmp_path):
    notebook = nbformat.read(path, 4)
    stored = playgrounds(notebook)
    notebook.cells = [each for cell in notebook.cells for each in with_solutions(cell)]
    run(notebook, tmp_path)
    assert [out.text for out in outputs(notebook) if out.get("name") == "stderr"] == []
    assert playgrounds(notebook) == stored  # test_predictions.py drags the stored ones
    assert list(tmp_path.iterdir()) == []


@for_each_notebook
def test_it_is_stored_small_and_reads_without_a_kernel(path):
    assert path.stat().st_size < 400_000
    cells = nbformat.read(path, 4).cells
    assert all(cell.execution_count for cell in cells if cell.cell_type == "code")
    (playground,) = (cell for cell in cells if "Playground(" in cell.source)
    assert {*playground.outputs[0].data} == {"image/png", "text/plain"}
    assert not any(cell.outputs for cell in cells if "spoiler" in cell.metadata.get("tags", []))
    for link in re.findall(r"\]\((\w+\.ipynb)\)", cells[-1].source):
        assert path.with_name(link).exists()


@for_each_notebook
def test_a_cell_with_random_numbers_seeds_them_itself_so_that_it_can_be_run_again(path):
    for cell in nbformat.read(path, 4).cells:
        assert "rng." not in cell.source or re.search(r"rng = .*default_rng\(\d", cell.source)
