"""The kernel's share of each widget, the magic and the sidebar, driven as the browser drives them.

No event loop runs here, so each time includes all of the work that a kernel would do on a thread.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from benchmarks.everything import inputs, preferences, scores
from benchmarks.everything.stopwatch import Stopwatch
from pref_widgets import PPSExplorer, RankingViewer, TaskBuilder, layouts
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry, Thurstone
from pref_widgets.task import read_table
from pref_widgets.widgets import workspace
from pref_widgets.widgets.viewer import PAGES, register_page
from tests.widgets.support import call, state_json


class Driver:
    """Opens a widget and works its controls, a step for each. An error in the widget raises."""

    def __init__(self, watch: Stopwatch, remark: str, kind: type, *given: Any) -> None:
        self.watch, self.name, self.remark = watch, kind.__name__, remark and f", {remark}"
        with watch(f"`{self.name}`, opened and shown{self.remark}"):
            self.widget = kind(*given)
            self.widget._repr_mimebundle_()
            state_json(self.widget)
        self._require_no_error()

    def set(self, **state: Any) -> None:
        (trait, value), *_ = state.items()
        shown = f" = {value}" if trait in ("view", "measure") else ""
        with self.watch(f"`{self.name}.{trait}`{shown}{self.remark}"):
            self.widget.set_state(state)
        self._require_no_error()

    def act(self, action: str, **arguments: Any) -> None:
        with self.watch(f"`{self.name}.{action}`, action{self.remark}"):
            json.dumps(call(self.widget, action, **arguments))
        self._require_no_error()

    def save(self) -> None:
        with TemporaryDirectory() as folder, self.watch(f"`{self.name}.save`{self.remark}"):
            self.widget.save(Path(folder) / "report.html")

    def read(self, attribute: str) -> Any:
        with self.watch(f"`{self.name}.{attribute}`{self.remark}"):
            return getattr(self.widget, attribute)

    def _require_no_error(self) -> None:
        if problem := self.widget.error or getattr(self.widget, "problems", None):
            raise RuntimeError(f"{self.name}{self.remark}: {problem}")


def explorer(watch: Stopwatch) -> None:
    """The explorer, on the survey"""
    df = inputs.survey(watch.scale)
    driver = Driver(watch, "", PPSExplorer, df)
    driver.read("findings")
    driver.read("chart")
    driver.set(selected=["educ", "abany"])
    driver.set(measure="spearman")
    driver.set(target="abany")
    driver.read("features")
    driver.set(dropped=driver.widget.features[:1])
    driver.set(interaction=["educ", "age"])
    driver.set(columns=list(df)[:10], target=None, measure="ppscore", selected=None)
    driver.widget.columns = None
    for action in ("csv", "cancel", "resume", "resend", "ping", "runtime_source"):
        driver.act(action)
    driver.save()
    as_text = Driver(watch, "numbers as text", PPSExplorer, df.assign(age=df.age.astype(str)))
    fixable = next(finding for finding in as_text.widget.findings if finding.fix)
    as_text.act("fix", sentence=fixable.sentence)
    as_text.widget.close()
    driver.set(sample=2000)
    driver.set(learner="tree" if driver.widget.learner == "binned" else "binned")
    driver.set(missing="category")
    with watch("`PPSExplorer.compare_with`"):
        driver.widget.compare_with, driver.widget.measure = df[::2], "difference"
    watch.call(driver.widget.close)


def explorer_shapes(watch: Stopwatch) -> None:
    """The explorer, on the tables of `shapes`"""
    for make in (*scores.SHAPES, inputs.wide):
        df = make(watch.scale)
        driver = Driver(watch, make.__name__.replace("_", " "), PPSExplorer, df)
        driver.set(selected=list(df)[1:3])
        if make is inputs.wide:
            driver.act("csv")
        driver.widget.close()


def builder(watch: Stopwatch) -> None:
    """The builder, on the tables of `games`, `choices`, `rankings` and `shapes`"""
    games = inputs.football(watch.scale).drop(columns="Winner")
    driver = Driver(watch, "", TaskBuilder, games)
    driver.set(model_names=["bradley_terry", "davidson"])
    driver.set(split="time", split_column="Date")
    driver.act("fit")
    driver.save()
    driver.read("stale")
    games.iloc[-1, games.columns.get_loc("HomeGoals")] += 1
    driver.act("renew")
    games.iloc[-1, games.columns.get_loc("HomeGoals")] += 1
    watch.call(driver.widget.refresh)
    driver.set(features=["Round"])
    driver.set(groups="Year")
    watch.call(driver.widget.close)
    others = {
        "long choices": inputs.long_purchases(10 * watch.scale),
        "wide choices": inputs.purchases(20 * watch.scale),
        "ballots": inputs.ballots(watch.scale)[["order"]],
    }
    for remark, table in others.items():
        driver = Driver(watch, remark, TaskBuilder, table)
        assert driver.widget.task is not None
        driver.widget.close()
    orders = np.random.default_rng(0).random((1000 * watch.scale, 5)).argsort(axis=1) + 1
    Driver(watch, "ranks or places", TaskBuilder, pd.DataFrame(orders)).act("answer", number=0)
    with TemporaryDirectory() as folder:
        games.to_csv(path := Path(folder) / "games.csv", index=False)
        watch.call(read_table, path)
    layout = layouts.LAYOUTS["best_worst_marks"]
    watch.call(layouts.unregister_layout, layout.name)
    watch.call(layouts.register_layout, layout)
    for make in (inputs.text_heavy, inputs.wide):
        with watch(f"`TaskBuilder`, no preferences, {make.__name__.replace('_', ' ')}"):
            TaskBuilder(make(watch.scale)).close()


def viewer(watch: Stopwatch) -> None:
    """The viewer, on two models of the games; and on the players of `entities`"""
    task = preferences.football_task(watch.scale)
    search = GridSearchCV(BradleyTerry(position_effect=True), {"alpha": [1, 10]}, cv=2)
    models = {"logit": search.fit_task(task), "probit": Thurstone().fit_task(task)}
    driver = Driver(watch, "", RankingViewer, models, task)
    driver.set(selected=task.entities[0])
    driver.set(scale="elo")
    for action in ("csv", "chart_spec", "report_html", "cancel", "resume"):
        driver.act(action)
    driver.widget.selected = None
    for view in list(PAGES)[1:]:
        driver.set(view=view)
    driver.widget.view = "what_if"
    driver.set(offer=task.entities[2:4].tolist())
    driver.set(model_name="probit", view="leaderboard")
    watch.call(driver.widget.close)
    with watch("`viewer.register_page`"):
        register_page(PAGES.pop(list(PAGES)[-1]))
    following = Driver(watch, "refreshed", RankingViewer, models["probit"], task)
    following.act("renew")
    watch.call(following.widget.refresh)
    following.widget.close()
    ladder = BradleyTerry().fit_task(preferences.ladder_task(watch.scale))
    driver = Driver(watch, "players", RankingViewer, ladder)
    driver.set(selected="player 7")
    driver.set(scale="elo")
    driver.act("csv")
    driver.save()
    for view in ("head_to_head", "what_if", "evaluation"):
        driver.set(view=view)
    driver.widget.close()


def notebook(watch: Stopwatch) -> None:
    """The magic and the sidebar's requests, among 100 and 1,000 tables"""
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    survey = inputs.survey(watch.scale)
    shell.push({f"table{number}": survey[:10] for number in range(100 * watch.scale)})
    games = inputs.football(watch.scale).drop(columns="Winner")
    shell.push({"survey": survey, "games": games, "task": preferences.football_task(watch.scale)})
    shell.run_line_magic("load_ext", "pref_widgets")
    with watch("`%pps`"):
        shell.run_line_magic("pps", "survey").close()
    with watch("`%pps` with an expression and a target"):
        shell.run_line_magic("pps", "survey[survey.year > 1980] --target abany").close()

    def ask(action: str, **arguments: Any) -> None:
        with watch(f"`sidebar.{action}` {arguments.get('kind', '')}".strip()):
            reply = workspace.ask(json.dumps({"action": action, **arguments})).text
        if error := json.loads(reply).get("error"):
            raise RuntimeError(error)

    ask("list")
    for kind, name in {"explorer": "survey", "builder": "games", "viewer": "task"}.items():
        ask("open", key=kind, kind=kind, name=name)
    ask("code", key="viewer")
    for key in ("explorer", "builder", "viewer"):
        ask("close", key=key)
    InteractiveShell.clear_instance()
