"""What the widgets send has the types that their views read it as.

Each `useTrait<Type>("name")` in js/src gets real values of that trait, in a copy that tsc checks.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from pref_widgets import PPSExplorer, RankingViewer, TaskBuilder
from tests.widgets.pages import tabs
from tests.widgets.support import mixed_table
from tests.widgets.test_viewer import GAMES, LONG, fitted
from tests.widgets.test_viewer_history import moving

JS = Path(__file__).parents[2] / "js"
READ = re.compile(r'useTrait<(.+?)>\("(\w+)"\)')
PLANTED = "planted.ts"

pytestmark = [
    pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning"),
    pytest.mark.skipif(
        not (JS / "node_modules/.bin/tsc").exists() and not os.environ.get("CI"),
        reason="needs `npm ci` in js/",
    ),
]


def explorer_states():
    explorer = PPSExplorer(mixed_table(), selected=("x", "y"))
    yield explorer.get_state()
    explorer.set_state({"target": "side", "measure": "spearman"})
    yield explorer.get_state()


def builder_states():
    unclear = pd.DataFrame([(3, 1, 2), (2, 3, 1)])
    undated = GAMES.assign(date=pd.Series(pd.date_range("2020", periods=len(GAMES) - 1)))
    for table in (unclear, undated, LONG):
        builder = TaskBuilder(table)
        yield builder.get_state()
    builder.fit()
    yield builder.get_state()


def viewer_states():
    viewer = RankingViewer({name: fitted(name) for name in ("search", "draws")})
    viewer.selected = viewer.leaderboard["entity"][0]
    for one in (viewer, RankingViewer(fitted("nested")), RankingViewer(moving())):
        for view in tabs(one):
            one.view = view
            yield one.get_state()


def without_specs(value):
    """Altair checks those, in tests/charts."""
    if isinstance(value, dict):
        fields = {"layer": []} if "layer" in value else value
        return {name: without_specs(field) for name, field in fields.items()}
    return list(map(without_specs, value)) if isinstance(value, list | tuple) else value


def test_payloads_have_the_types_that_the_views_declare(tmp_path):
    states = {
        "explorer": list(explorer_states()),
        "builder": list(builder_states()),
        "viewer": list(viewer_states()),
    }
    everyone = [state for group in states.values() for state in group]
    shutil.copytree(JS / "src", tmp_path / "src")
    shutil.copy(JS / "tsconfig.json", tmp_path)
    (tmp_path / "node_modules").symlink_to(JS / "node_modules")
    unsent, checked = [], set()
    for path in tmp_path.glob("src/*/*.ts*"):
        source = path.read_text(encoding="utf-8")
        for kind, name in set(READ.findall(source)):
            senders = [state for state in states.get(path.parent.name, everyone) if name in state]
            values = {json.dumps(without_specs(state[name])) for state in senders}
            unsent += [] if senders else [f"{path.name} reads {name}"]
            checked.add(name)
            for value in values:
                source += f"\n{{ const {name}_: {kind} = {value}; }}"
        path.write_text(source, encoding="utf-8")
    assert not unsent
    assert {"_page", "_record", "_form", "_pair", "_changes"} <= checked

    # A renamed field, which shows that a mismatch would be reported.
    page = json.dumps(without_specs(states["viewer"][0]["_page"])).replace('"rank_best"', '"best"')
    (tmp_path / "src" / PLANTED).write_text(
        f'export const page: import("./viewer/state").Page = {page};', encoding="utf-8"
    )
    tsc = [JS / "node_modules/.bin/tsc", "--noEmit", "--pretty", "false"]
    report = subprocess.run(tsc, cwd=tmp_path, capture_output=True, text=True).stdout
    errors = re.findall(r"^\S.*(?:\n .*)*", report, re.M)
    assert [error[:2000] for error in errors if PLANTED not in error] == []
    assert any("rank_best" in error for error in errors)
