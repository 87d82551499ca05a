"""What a saved notebook and a report hold of each widget."""

import itertools
import json
import re
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from ipykernel.kernelbase import Kernel

from pref_widgets import PPSExplorer, RankingViewer, TaskBuilder
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.widgets import runtime
from tests.preferences import game_task, simulated_games
from tests.widgets.pages import Document, result_of, saved, saved_html
from tests.widgets.support import HOSTILE_NAMES, call, mixed_table, named_table, screen
from tests.widgets.test_viewer import fitted

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")

MARKUP = ["<img src=x onerror=alert(1)>", "</script><script>x()", "' onclick='x()", "<!-- &amp;"]


def season(teams=("Ajax", "Bari", "Cork", "Derby"), games=90):
    random = np.random.default_rng(0)
    sides = [random.choice(len(teams), 2, replace=False) for _ in range(games)]
    table = pd.DataFrame(np.array(teams, object)[np.array(sides)], columns=["home", "away"])
    table[["home_goals", "away_goals"]] = random.poisson(1.3, (games, 2))
    return table.assign(
        gate=random.uniform(1e4, 9e4, games), referee=[f"private {n}" for n in range(games)]
    )


def report_of(widget, folder):
    file = widget.save(folder / "report.html")
    assert file.stat().st_size < 2_000_000
    return Document(file.read_text(encoding="utf-8"))


def sections(report):
    return [heading.span.get_text() for heading in report.soup("h2")]


def messages_of(widget):
    widget.comm.kernel = Mock(spec=Kernel)  # ipywidgets 7 sends nothing without one.
    sent = []
    widget._send = lambda message, buffers=None: sent.append(message)
    return sent


def test_every_view_is_saved_with_a_chart_and_a_table():
    viewer = RankingViewer({"tuned": fitted("search"), "plain": fitted("plain")})
    for view, title in screen(viewer).views:
        viewer.view = view
        snapshot = saved(viewer)
        assert title in snapshot.text
        assert "Still view" in snapshot.text
        assert len(snapshot.tables[0]) > 0
        assert bool(snapshot.charts) == (view != "next_pairs")


def test_the_explorer_saves_its_matrix_as_it_is_ordered_and_filtered():
    explorer = PPSExplorer(mixed_table())
    assert explorer.findings
    explorer.set_state({"order": "strength", "search": "I", "threshold": 0.5})
    names = [screen(explorer).layout["names"][at] for at in screen(explorer).orders["strength"]]
    snapshot = saved(explorer)
    grid = snapshot.tables[0].set_index("target \\ feature")
    assert (list(grid), list(grid.index)) == (names, [name for name in names if "i" in name])
    scores = explorer.scores.set_index(["x", "y"])["ppscore"]
    assert (grid["x"]["side"], grid["x"]["noise"]) == (f"{scores['x', 'side']:.2f}", "")
    drawn = {one["name"]: one["value"] for one in snapshot.charts[0]["params"]}
    assert (drawn["features"], drawn["targets"]) == (names, list(grid.index))
    assert drawn["threshold"] == 0.5


def test_the_explorer_saves_its_bars_its_pair_and_its_findings():
    explorer = PPSExplorer(mixed_table(), "y", selected=("x", "y"))
    findings, snapshot = explorer.findings, saved(explorer)
    assert "Predictive power for y" in snapshot.text
    assert snapshot.tables[0]["Feature"][0] == "x"
    assert snapshot.charts[1] == screen(explorer).pair["spec"]
    assert findings[0].sentence in snapshot.text
    explorer.set_state({"_bars_shown": 2, "measure": "spearman", "selected": None})
    snapshot = saved(explorer)
    assert "Spearman correlation for y" in snapshot.text
    assert (len(snapshot.charts), len(snapshot.tables[0])) == (1, 2)


def test_a_wide_matrix_is_saved_by_its_strongest_part(tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 120))).add_prefix("c")
    explorer = PPSExplorer(table.assign(last=table["c110"]))
    for document in (saved(explorer), report_of(explorer, tmp_path)):
        drawn = {cell["target"] for cell in document.charts[0]["data"]["values"]}
        assert len(drawn) == 30
        assert {"c110", "last"} == set(document.tables[0]["Feature"][:2]) <= drawn
    assert len(saved_html(explorer)) < 200_000


def test_a_change_and_its_snapshot_travel_in_one_message():
    viewer = RankingViewer(fitted("plain"))
    sent = messages_of(viewer)
    viewer.set_state({"view": "evaluation"})
    (state,) = (message["state"] for message in sent if message["method"] == "update")
    assert state["_page"]["view"] == "evaluation"
    assert "Log loss" in state["_saved"]["text/html"]


def test_the_controls_that_the_browser_applies_are_saved_too():
    viewer = TaskBuilder(season()).fit()
    viewer.set_state({"sort": "entity", "search": "r"})
    assert saved(viewer).tables[0]["Entity"].tolist() == ["Bari", "Cork", "Derby"]
    viewer.top = 1
    assert saved(viewer).tables[0]["Entity"].tolist() == ["Bari"]
    assert "Showing 1 of 4, for the search “r”." in saved(viewer).text


def test_the_builder_saves_the_viewer_that_is_under_it():
    builder = TaskBuilder(season(), model_names=["random_forest"])
    assert saved(builder).tables == []
    viewer = builder.fit()
    assert "Random forest: Head to head" in saved(builder).text
    viewer.set_state({"view": "evaluation"})
    assert saved(builder).tables[0].equals(saved(viewer).tables[0])
    builder.set_state({"model_names": ["random_forest", "davidson"]})
    assert "from earlier settings" in saved(builder).text
    assert saved(builder).tables[0]["Model"].tolist() == ["Random forest", "Blind guess"]


def test_a_stale_view_and_an_error_are_saved_as_such(ipython, tmp_path):
    ipython.user_ns.update(games=season(), TaskBuilder=TaskBuilder)
    ipython.run_cell("builder = TaskBuilder(games)")
    ipython.run_cell("games = games[:50]")
    builder = ipython.user_ns["builder"]
    for document in (saved(builder), report_of(builder, tmp_path)):
        assert "This view is stale: games has been replaced." in document.text
    builder.set_state({"test_share": 7})
    assert builder.error in saved(builder).text


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ({"test_share": 20}, "The test share must be a number from 0.01 to 0.99, not 20."),
        ({"test_share": None}, "The test share cannot be left empty. It must be a number from"),
        ({"tune": "yes"}, "must be on or off, not “yes”."),
        ({"split": "later"}, "must be one of “random”, “group”, “time”, not “later”."),
        ({"tune": True, "first": "hoem"}, "There is no column 'hoem'."),
    ],
)
def test_a_refused_setting_is_explained_in_plain_words_and_put_back(state, words):
    builder = TaskBuilder(season())
    before, sent = builder.get_state(list(state)), messages_of(builder)
    builder.set_state(state)
    assert words in builder.error
    assert not re.search("trait|instance|TaskBuilder", builder.error)
    assert sent[-1]["state"] == before


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ({"sample": 2.5}, "The sample must be a whole number, not 2.5."),
        ({"sample": -4}, "The sample should be a whole number of at least 1, not -4."),
        ({"random_seed": 0.5}, "The seed must be a whole number, not 0.5."),
        ({"random_seed": -1}, "The seed should be a whole number from 0 to 4,294,967,295, not -1."),
        (
            {"cross_validation": 1},
            "The number of folds should be a whole number from 2 to 1,000, not 1.",
        ),
    ],
)
def test_the_explorers_settings_are_called_as_their_controls_are(state, words):
    explorer = PPSExplorer(mixed_table(), "y")
    explorer.set_state(state)
    assert explorer.error == words


def test_a_report_has_every_view_and_code_that_runs(tmp_path):
    models = {"tuned": fitted("search"), "plain": fitted("plain")}
    viewer = RankingViewer(models, view="what_if", scale="elo", selected=2)
    before = viewer.get_state()
    report = report_of(viewer, tmp_path)
    titles = [title for _, title in screen(viewer).views]
    assert sections(report) == [*titles, "Method", "Code"]
    assert len(report.charts) == len(titles)  # Evaluation has two, and Next pairs none.
    assert "Elo" in report.tables[0]
    assert report.text.count("Record in the fitted data") == 1
    code = report.soup.main.pre.get_text()
    assert result_of(code, models=models).equals(models["tuned"].inspect_results())
    assert viewer.get_state() == before
    assert call(viewer, "report_html")["result"] == (tmp_path / "report.html").read_text("utf-8")


def test_a_report_carries_the_notices_of_its_script_and_asks_for_nothing(tmp_path):
    report = report_of(RankingViewer(fitted("plain")), tmp_path)
    assert runtime.notices() in report.soup.footer.get_text()
    assert {"vega", "vega-lite", "d3-scale", "preact"} <= set(runtime.notices().split())
    assert [script.attrs for script in report.scripts] == [{"type": "module"}]
    assert report.soup.select("[src], [href]") == []


def test_saving_a_builder_fits_it_and_reports_no_row(tmp_path):
    games = season()
    builder = TaskBuilder(games, features=["gate"], model_names=["davidson"])
    assert "No model has been fitted" in call(builder, "report_html")["result"]
    report = report_of(builder, tmp_path)
    assert sections(report)[:2] == ["Data", "Leaderboard"]
    assert "90 games, 4 entities" in report.text
    example = "".join(screen(builder).preview["sentences"][0])
    assert example in saved(builder).text
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    for secret in (example, *games["referee"], *(f"{gate:.3f}" for gate in games["gate"])):
        assert secret not in html


@pytest.mark.parametrize(
    "pair", [None, *itertools.permutations(["x", "id", "day", "wait", "side"], 2)], ids=str
)
def test_an_explorers_report_holds_no_row(pair):
    table = mixed_table(60).drop(columns="noise")
    table["wait"] = pd.to_timedelta(table["y"] * 1e6, "s")
    table["day"] = (table["day"] + table["wait"]).dt.tz_localize("UTC")
    table.loc[0, "side"] = "one of a kind"
    report = Document(call(PPSExplorer(table, selected=pair), "report_html")["result"])
    assert len(report.charts) == 2
    held = report.text + json.dumps(report.charts)
    numbers = np.array(re.findall(r"-?\d+\.?\d*", held), float)
    seconds, moments = table["wait"].dt.total_seconds(), table["day"].map(pd.Timestamp.timestamp)
    for values in (table["x"], table["y"], seconds, 1000 * moments):
        assert not np.isclose(values.to_numpy()[:, None], numbers, rtol=1e-12, atol=1e-9).any()
    assert not [text for text in (*table["id"], "one of a kind") if text in held]


def test_a_report_leaves_out_an_expression_that_spells_out_its_table(ipython):
    ipython.user_ns.update(pd=pd, PPSExplorer=PPSExplorer)
    ipython.run_cell("view = PPSExplorer(pd.DataFrame({'a': [4711, 2] * 9, 'b': [1, 2] * 9}))")
    explorer = ipython.user_ns["view"]
    assert "4711" in explorer.code
    assert "4711" not in Document(call(explorer, "report_html")["result"]).soup.main.pre.get_text()


def test_the_report_of_a_target_adds_the_matrix(tmp_path):
    table = mixed_table()
    explorer = PPSExplorer(table, "y", sample=100)
    report = report_of(explorer, tmp_path)
    views = [
        "Predictive power for y",
        "Findings",
        "Keep",
        "Interactions",
        "The strongest pair",
        "Every pair",
    ]
    assert sections(report) == [*views, "Method", "Code"]
    assert "a sample of at most 100 of the 400 rows" in report.text
    assert result_of(report.soup.main.pre.get_text(), table=table).equals(explorer.scores)


def test_users_text_stays_text(tmp_path):
    names = [*MARKUP, *HOSTILE_NAMES]
    games = season(names, 300).rename(columns={"gate": MARKUP[0]})
    builder = TaskBuilder(games, features=[MARKUP[0]])
    viewer = RankingViewer(dict.fromkeys(MARKUP, builder.model), selected=MARKUP[1])
    documents = [saved(builder), *(saved(viewer) for viewer.view, _ in screen(viewer).views)]
    explorer = PPSExplorer(named_table(names), selected=tuple(MARKUP[:2]))
    documents += [saved(explorer), *(report_of(w, tmp_path) for w in (explorer, builder, viewer))]
    for document in documents:
        assert not document.tags & {"img", "b", "i"}
        assert len(document.scripts) == ("html" in document.tags)
        assert not [name for tag in document.soup(True) for name in tag.attrs if name[:2] == "on"]
        # MathJax typesets only what is in one text node.
        assert not document.soup.find(string=re.compile(r"\$.|\\[(\[]"))
    for document in (documents[0], documents[-1]):
        drawn = {row["name"].rstrip("\u200b") for row in document.charts[0]["data"]["values"]}
        assert drawn == set(names)
        assert all(name in document.text for name in names)


def test_a_report_of_ten_thousand_entities_is_small(tmp_path):
    model = BradleyTerry().fit_task(game_task(simulated_games(40_000, 10_000)[0]))
    viewer = RankingViewer(model, top=10_000)
    report = report_of(viewer, tmp_path)
    assert (len(report.tables[0]), len(report.soup.select(".pw-still-tall"))) == (1000, 1)
    assert len(saved_html(viewer)) < 500_000


def test_save_writes_only_html_and_only_of_an_open_widget(tmp_path):
    viewer, data = RankingViewer(fitted("plain")), tmp_path / "games.csv"
    data.write_text("kept")
    with pytest.raises(ValueError, match=r"such as report\.html, not games\.csv"):
        viewer.save(data)
    assert viewer.save(str(tmp_path / "Report.HTML")).exists()
    viewer.close()
    with pytest.raises(ValueError, match="closed"):
        viewer.save(tmp_path / "late.html")
    assert (data.read_text(), (tmp_path / "late.html").exists()) == ("kept", False)
