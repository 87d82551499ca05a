import asyncio
import json
import threading
import time

import pandas as pd
import polars as pl
import pytest

from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask
from pref_widgets.widgets import job, workspace
from tests.widgets.support import mixed_table, run_code


@pytest.fixture
def namespace(ipython):
    yield ipython.user_ns
    for key in ask("list")["views"]:
        ask("close", key=key)


def ask(action, **arguments):
    answer = workspace.ask(json.dumps({"action": action, **arguments}))
    return json.loads(answer._repr_mimebundle_()[workspace.ANSWER_MIME])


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
    model = namespace["model"]
    namespace.update(
        models={"a": model, 2: namespace["search"]},
        empty={},
        mixed={"a": model, "b": Touchy()},
        some_unfitted={"a": model, "b": BradleyTerry()},
        huge=dict.fromkeys(range(1_000_000)),
    )
    namespace[1] = mixed_table()
    assert [tuple(variable.values()) for variable in ask("list")["variables"]] == [
        ("df", "frame", "pandas", [400, 6]),
        ("données", "frame", "polars", [1, 1]),
        ("task", "task", "PairwiseComparisonTask", [12]),
        ("model", "model", "BradleyTerry", []),
        ("search", "model", "GridSearchCV", []),
        ("models", "model", "dict", [2]),
    ]


def test_a_widget_that_cannot_open_says_why_and_leaves_no_view(namespace):
    namespace.update(twice=pd.DataFrame([[1, 2]], columns=["a", "a"]), df=mixed_table())
    for name, message in [("twice", "named 'a'"), ("df[:5]", "no longer has")]:
        answer = ask("open", key="one", kind="explorer", name=name)
        assert message in answer["error"]
        assert answer["views"] == {}


def test_a_view_stays_until_it_is_closed(namespace):
    namespace["df"] = mixed_table()
    for key in ("one", "two"):
        ask("open", key=key, kind="explorer", name="df")
    widget = workspace._views["one"].widget
    assert list(ask("list")["views"]) == ["one", "two"]
    for _ in range(2):
        answer = ask("close", key="one")
        assert (list(answer["views"]), "error" in answer) == (["two"], False)
    assert widget.comm is None
    assert ask("code", key="one")["error"] == "This view has been closed."


def test_an_incomplete_form_says_that_it_has_no_code(namespace):
    namespace["df"] = mixed_table()
    ask("open", key="one", kind="builder", name="df")
    assert "no code to insert yet" in ask("code", key="one")["error"]


def test_a_task_opens_ranked_and_its_code_fits_it(namespace):
    namespace["league"] = games_task()
    assert "error" not in ask("open", key="one", kind="viewer", name="league")
    model = run_code(ask("code", key="one")["code"], league=namespace["league"])["model"]
    shown = workspace._views["one"].widget.leaderboard
    assert model.leaderboard()["strength"].tolist() == shown["strength"].tolist()


def test_a_task_that_cannot_be_fitted_says_why(namespace):
    namespace["fixtures"] = games_task().offer(["A", "B"])
    view = ask("open", key="one", kind="viewer", name="fixtures")["views"]["one"]
    assert view["modelId"] is None
    assert "has no target" in view["failure"]


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_fit_leaves_the_asking_thread_free_and_can_be_cancelled(
    namespace, monkeypatch, cancelled
):
    fit_task, may_go_on, fitted = BradleyTerry.fit_task, threading.Event(), []

    def slow_fit(model, task, progress):
        assert may_go_on.wait(30)
        progress(1, 2)
        fitted.append(fit_task(model, task))
        return model

    async def scenario():
        assert (
            ask("open", key="one", kind="viewer", name="league")["views"]["one"]["modelId"] is None
        )
        if cancelled:
            ask("close", key="one")
        namespace["league"] = games_task()
        may_go_on.set()
        # The loop gets no turn, as when a cell has started meanwhile.
        while any(thread.name == "pref_widgets" for thread in threading.enumerate()):
            time.sleep(0.01)
        return [workspace._views[key].widget.stale for key in ask("list")["views"]]

    monkeypatch.setattr(BradleyTerry, "fit_task", slow_fit)
    monkeypatch.setattr(job, "QUICK_SECONDS", 0)
    namespace["league"] = games_task()
    assert (asyncio.run(scenario()), len(fitted)) == (([], 0) if cancelled else ([True], 1))
