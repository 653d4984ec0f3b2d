"""The examples of the manual, and the notebooks."""

import doctest
import re
from pathlib import Path

import nbclient
import nbformat
import pytest

import dalembert

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def test_the_manuals_examples_run(checkout):
    page = (checkout / "docs/python.md").read_text(encoding="utf-8")
    blocks, names = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE), {}
    assert len(blocks) > 5
    for block in blocks:
        exec(block, names)
    assert doctest.testmod(dalembert) == (0, 4)


def test_there_are_three_notebooks():
    assert len(NOTEBOOKS) == 3


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_draws(path, monkeypatch):
    """Each notebook asserts its own results."""
    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(path, as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]
    assert any("image/png" in str(output.get("data", "")) for output in outputs)
