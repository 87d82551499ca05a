"""Imports run one way, as docs/architecture.md draws them."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "pref_widgets"
LAYERS = [
    {"data_processing", "utils", "codegen"},
    {"task", "metrics"},
    {"base", "layouts"},
    {"random_utility", "pps"},
    {"model_selection", "ppscore"},
    {"catalogue", "evaluation"},
    {"charts", "drafting"},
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
ALTAIR = ["altair", "jsonschema"]
FITTING = ["choix", "joblib", "scipy.stats", "sklearn"]
ENGINES = """
from pref_widgets import metrics, pps
from pref_widgets.model_selection import *
from pref_widgets.random_utility import *
"""
GAMES = """
import pandas as pd
games = pd.DataFrame({"winner": [*"aabbcca"] * 4, "loser": [*"bcacabb"] * 4, "day": range(28)})
"""
FIRST_PAINT = f"""{GAMES}
from IPython import InteractiveShell
from traitlets.config import Config
shell = InteractiveShell.instance(config=Config(HistoryManager=Config(enabled=False)))
shell.user_ns["games"] = games
shell.run_line_magic("load_ext", "pref_widgets")
explorer = shell.run_line_magic("pps", "games")
explorer.selected = ("day", "winner")
assert len(explorer.scores) == 9 and not explorer.error
"""
FIT_AND_EVERY_VIEW = f"""{GAMES}
from pref_widgets import RankingViewer, TaskBuilder
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry
search = GridSearchCV(BradleyTerry(), {{"alpha": [0.1, 1]}}, cv=2).fit_task(TaskBuilder(games).task)
viewer = RankingViewer(search)
for viewer.view in RankingViewer.view.values:
    assert not viewer.error
"""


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
        (ENGINES, UI_LIBRARIES),
        ("import pref_widgets.widgets.workspace", ["altair", "anywidget", "numpy", "pandas"]),
        ("from pref_widgets import PPSExplorer, RankingViewer, TaskBuilder", ALTAIR + FITTING),
        (FIRST_PAINT, [*ALTAIR, *FITTING, "scipy"]),
        (FIT_AND_EVERY_VIEW, ALTAIR),
    ],
    ids=["engines", "sidebar", "widgets", "first paint", "fit and every view"],
)
def test_an_import_loads_only_what_it_needs(statement, unwanted):
    code = f"{statement}\nimport sys\nprint(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) & set(unwanted) == set()
