import json

import pandas as pd
import polars as pl
import pytest

from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask
from pref_widgets.widgets import workspace
from tests.widgets.support import mixed_table, run_code


@pytest.fixture
def namespace(ipython):
    yield ipython.user_ns
    ask("close", slot="panel")
    ask("list", slots=[])


def ask(action, **arguments):
    return json.loads(repr(workspace.ask(json.dumps({"action": action, **arguments}))))


def games_task():
    games = pd.DataFrame({"won": list("ABAC" * 3), "lost": list("BCCA" * 3)})
    return PairwiseComparisonTask(games, ["won", "lost"], "won", features_to_use=None)


class Touchy:
    def __repr__(self):
        raise AssertionError("repr was called")

    def __getattribute__(self, name):
        raise AssertionError(f"{name} was read")


def test_the_listing_reads_only_types_and_shapes(namespace):
    task = games_task()
    namespace.update({f"v{number}": number for number in range(1000)})
    namespace.update(
        touchy=Touchy(),
        long=[0] * 10_000_000,
        df=mixed_table(),
        _hidden=mixed_table(),
        données=pl.DataFrame({"a": [1]}),
        lazy=pl.LazyFrame({"a": [1]}),
        task=task,
        unfitted=BradleyTerry(),
        model=BradleyTerry().fit_task(task),
        search=GridSearchCV(BradleyTerry(), {"alpha": [1]}, cv=2).fit_task(task),
    )
    namespace[1] = mixed_table()
    assert [tuple(variable.values()) for variable in ask("list", slots=[])["variables"]] == [
        ("df", "frame", "pandas", [400, 6]),
        ("données", "frame", "polars", [1, 1]),
        ("task", "task", "PairwiseComparisonTask", [12]),
        ("model", "model", "BradleyTerry", []),
        ("search", "model", "GridSearchCV", []),
    ]


@pytest.mark.parametrize(
    ("change", "stale", "gone"),
    [
        ("copy = df.copy()", False, False),
        ("df = df.copy()", True, False),
        ("df['more'] = 1", True, False),
        ("df = 3", True, True),
        ("del df", True, True),
    ],
)
def test_a_rebound_or_reshaped_frame_is_stale(namespace, change, stale, gone):
    namespace["df"] = mixed_table()
    ask("open", slot="panel", view="explorer", name="df")
    exec(change, namespace)
    opened = ask("list", slots=[])["opened"]["panel"]
    assert (opened["stale"], opened["gone"]) == (stale, gone)


def test_a_widget_that_cannot_open_says_why_and_keeps_the_one_before(namespace):
    namespace.update(df=mixed_table(), twice=pd.DataFrame([[1, 2]], columns=["a", "a"]))
    ask("open", slot="panel", view="explorer", name="df")
    for name, message in [("twice", "named 'a'"), ("df[:5]", "no longer has")]:
        answer = ask("open", slot="panel", view="explorer", name=name)
        assert message in answer["error"]
        assert answer["opened"]["panel"]["name"] == "df"


def test_widgets_of_tabs_that_are_gone_are_closed(namespace):
    namespace["df"] = mixed_table()
    ask("open", slot="panel", view="explorer", name="df")
    widget = workspace._opened["panel"].widget
    ask("move", slot="panel", to="tab")
    assert list(ask("list", slots=["tab"])["opened"]) == ["tab"]
    assert ask("list", slots=[])["opened"] == {}
    assert widget.comm is None


def test_a_task_opens_ranked_and_its_code_fits_it(namespace):
    namespace["league"] = games_task()
    assert "error" not in ask("open", slot="panel", view="viewer", name="league")
    model = run_code(ask("code", slot="panel")["code"], league=namespace["league"])["model"]
    shown = workspace._opened["panel"].widget.leaderboard
    assert model.leaderboard()["strength"].tolist() == shown["strength"].tolist()
