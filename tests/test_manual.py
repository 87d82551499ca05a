"""The example notebooks and the code in the docs run, with no browser, as nbconvert runs them."""

import re
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.widgets.pages import Document

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
PUBLIC_PACKAGES = [
    path.parent.name
    for path in sorted(PROJECT.glob("pref_widgets/*/__init__.py"))
    if path.parent.name not in ("codegen", "drafting", "widgets")
]


def execute(notebook, folder):
    resources = {"metadata": {"path": folder}}
    NotebookClient(notebook, timeout=180, kernel_name="python3", resources=resources).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def notebook_of(*sources):
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in sources])


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def widget_errors(notebook):
    models = notebook.metadata.get("widgets", {}).get(
        "application/vnd.jupyter.widget-state+json", {}
    )
    return [
        m["state"]["error"] for m in models.get("state", {}).values() if m["state"].get("error")
    ]


@pytest.mark.parametrize("path", sorted(PROJECT.glob("examples/*.ipynb")), ids=lambda p: p.name)
def test_example_runs(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    outputs = execute(notebook, tmp_path)
    assert any("text/html" in output.get("data", {}) for output in outputs)
    assert widget_errors(notebook) == []


@pytest.mark.parametrize("page", [p for p in PAGES if python_blocks(p)], ids=lambda p: p.name)
def test_code_in_the_docs_runs(page, tmp_path):
    notebook = notebook_of(*python_blocks(page))
    execute(notebook, tmp_path)
    assert widget_errors(notebook) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_in_the_docs_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("package", ["", *PUBLIC_PACKAGES])
def test_the_api_page_lists_every_exported_name(package):
    page = (PROJECT / "docs/api.md").read_text(encoding="utf-8")
    exported = import_module(f"pref_widgets.{package}".rstrip(".")).__all__
    assert [name for name in exported if f"`{name}`" not in page] == []


def test_a_headless_run_keeps_the_finished_result_of_long_work(tmp_path):
    notebook = notebook_of(
        "import numpy as np, pandas as pd, pref_widgets.widgets.job as job\n"
        "job.QUICK_SECONDS = 0\n"
        "df = pd.DataFrame(np.random.default_rng(0).normal(size=(5000, 60))).add_prefix('c')\n"
        "df['last'] = df['c59']",
        "%load_ext pref_widgets\n%pps df",
    )
    (output,) = execute(notebook, tmp_path)
    assert ["last", "c59", "1.00"] in Document(output.data["text/html"]).tables[0].values.tolist()
    assert "The strongest 25 of 3,660 pairs." in output.data["text/html"]
    assert "Not every pair" not in output.data["text/html"]
