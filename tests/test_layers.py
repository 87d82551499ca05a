"""Imports run one way, as docs/architecture.md draws them."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "pref_widgets"
LAYERS = [
    {"data_processing", "utils"},
    {"task", "metrics"},
    {"base"},
    {"random_utility", "pps"},
    {"model_selection"},
    {"evaluation"},
    {"charts"},
    {"widgets"},
    {"magic"},
]
UI_LIBRARIES = {
    "altair": {"charts"},
    "anywidget": {"widgets"},
    "ipywidgets": {"widgets"},
    "traitlets": {"widgets"},
    "IPython": {"widgets", "magic"},
}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def height(part):
    """Private modules at the top of the package are beneath everything."""
    if part.startswith("_"):
        return -1
    return next(at for at, layer in enumerate(LAYERS) if part in layer)


def test_no_module_imports_from_above_or_another_layers_library():
    wrong = []
    for path in sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for library, *inner in imports_of(path):
            if library == "pref_widgets" and height(inner[0]) > height(part):
                wrong.append((str(path), inner[0]))
            elif part not in UI_LIBRARIES.get(library, {part}):
                wrong.append((str(path), library))
    assert wrong == []


@pytest.mark.parametrize(
    ("statement", "unwanted"),
    [
        ("from pref_widgets import pps, random_utility, model_selection, metrics", UI_LIBRARIES),
        ("import pref_widgets.widgets.workspace", ["altair", "anywidget", "numpy", "pandas"]),
    ],
)
def test_an_import_loads_only_what_it_needs(statement, unwanted):
    code = f"{statement}\nimport sys\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) & set(unwanted) == set()
