"""Widgets follow the notebook: what they were made from, its tables and its names."""

import asyncio
import threading

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

from pref_widgets import codegen
from pref_widgets.codegen import with_free_names
from pref_widgets.widgets import job
from pref_widgets.widgets.following import fingerprints
from tests.widgets.support import call, run_code, screen

NOTEBOOK = """
import numpy as np, pandas as pd
from pref_widgets import RankingViewer, TaskBuilder
from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask

def league(seed, teams="abcde"):
    rng = np.random.default_rng(seed)
    home = rng.integers(len(teams), size=200)
    away = (home + rng.integers(1, len(teams), size=200)) % len(teams)
    names, goals = np.array(list(teams)), rng.poisson(1 + np.array([home, away]) / 2)
    return pd.DataFrame({
        "home": names[home], "away": names[away], "season": rng.integers(2, size=200),
        "home_goals": goals[0], "away_goals": goals[1], "rain": rng.random(200),
    })

def as_task(table):
    return PairwiseComparisonTask.from_scores(table, ["home", "away"], ["home_goals", "away_goals"])

games = league(0)
budgets = pd.DataFrame({"club": list("abcde") * 2, "season": [0] * 5 + [1] * 5})
budgets["budget"] = np.random.default_rng(0).random(10)
"""


@pytest.fixture
def run(ipython):
    def run(cell):
        result = ipython.run_cell(cell, store_history=True)
        result.raise_error()
        return ipython.user_ns

    run(NOTEBOOK)
    return run


pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword")


def said(widget):
    return [f"{name} {what}" for name, what, _ in screen(widget).changes]


def assert_code_gives_the_fit(builder, notebook):
    found = run_code(builder.code, **{k: notebook[k] for k in ("games", "budgets")})
    assert_frame_equal(found["model"].coefficients(), builder.model.coefficients())
    assert_frame_equal(found["model"].leaderboard(), builder.viewer.model.leaderboard())


@pytest.mark.parametrize(
    ("cell", "change"),
    [
        ("games = league(1)", "has been replaced"),
        ("games.rename(columns={'rain': 'wet', 'home': 'host'}, inplace=True)", "other columns"),
        ("games.columns = ['away', 'home', *games.columns[2:]]", "other columns"),
        ("games['wind'] = 1.0", "other columns"),
        ("games.drop(index=[3, 4], inplace=True)", "other rows"),
        ("games.loc[117, 'home_goals'] += 9", "edited"),
        ("games[['home', 'away']] = games[['away', 'home']].to_numpy()", "edited"),
        ("games['rain'] = games['rain'] ** 2", "edited"),
    ],
)
def test_a_changed_table_is_named_and_refresh_keeps_the_form_and_the_fit(run, cell, change):
    options = "model_names=['davidson'], position_effect=True, features=['rain']"
    builder = run(f"builder = TaskBuilder(games, {options})")["builder"]
    builder.fit().scale = "elo"
    before = builder.viewer.leaderboard
    run("games.describe(); games.to_numpy(); games['rain'] = games['rain'] + 0; other = 1")
    assert (builder.stale, said(builder)) == (False, [])
    notebook = run(cell)
    assert builder.stale
    assert said(builder)[0].startswith("games ") and change in said(builder)[0]
    assert_frame_equal(builder.viewer.leaderboard, before)
    call(builder, "renew")
    assert (said(builder), builder.error, screen(builder).lost, screen(builder).stale) == (
        [],
        "",
        "",
        False,
    )
    assert (builder.viewer.scale, builder.viewer.model_name) == ("elo", "Davidson")
    assert len(builder.task.features.names) == 1
    assert_code_gives_the_fit(builder, notebook)


def test_a_deleted_or_unusable_table_leaves_the_view_as_it_is(run):
    builder = run("builder = TaskBuilder(games)")["builder"]
    run("kept = games; del games")
    assert screen(builder).changes == [["games", "has been deleted", False]]
    run("games = 3")
    assert "not an int (games)" in call(builder, "renew")["error"]
    assert builder.stale and len(builder.task) == 200
    run("games = kept")
    assert said(builder) == []


def test_refresh_says_what_it_could_not_keep_and_reads_a_wholly_new_table_afresh(run):
    builder = run("builder = TaskBuilder(games, groups='season', features=['rain'])")["builder"]
    run("games = games.drop(columns=['season', 'rain'])")
    builder.refresh()
    assert (builder.groups, builder.first) == (None, "home")
    assert all(
        f"“{name}” is no longer there" in screen(builder).lost for name in ("season", "rain")
    )
    run("games = pd.DataFrame({'winner': games.home, 'loser': games.away})")
    builder.refresh()
    assert (builder.table_layout, screen(builder).lost, len(builder.task)) == (
        "winner_loser",
        "",
        200,
    )


@pytest.mark.parametrize("given", ["budgets", "secondary_name='budgets'"])
@pytest.mark.parametrize(
    "cell", ["budgets = budgets.assign(budget=budgets.budget**3)", "budgets.loc[2, 'budget'] = 7"]
)
def test_fit_takes_the_secondary_table_as_it_is_now(run, given, cell):
    builder = run(f"builder = TaskBuilder(games, {given}, features=['budget'])")["builder"]
    before = builder.model.coefficients()
    notebook = run(cell)
    assert said(builder)[0].startswith("budgets has been")
    call(builder, "fit")
    assert not builder.stale and not builder.model.coefficients().equals(before)
    assert_code_gives_the_fit(builder, notebook)


def test_fit_clears_a_key_error_that_a_cell_has_mended(run):
    run("whole = budgets; budgets = pd.concat([whole, whole])")
    builder = run("builder = TaskBuilder(games, budgets, features=['budget'])")["builder"]
    assert "more than one row" in builder.problems["link"]
    run("budgets = whole")
    builder.fit()
    assert builder.problems == {}


def test_builders_made_in_a_loop_keep_their_own_tables(run):
    notebook = run(
        "made = []\n"
        "for seed in (1, 2):\n"
        "    table, money = league(seed)[: 100 * seed], budgets.assign(budget=seed)\n"
        "    made.append(TaskBuilder(table, money, features=['budget']))"
    )
    first, last = notebook["made"]
    for builder in (first, last):
        builder.fit()
    assert (len(first.task), len(last.task), first.stale, last.stale) == (100, 200, True, False)
    assert first.task.secondary_table["budget"].eq(1).all()


def test_an_expression_is_followed_and_its_code_repeats_it(run):
    builder = run("df = 1; year = 0; builder = TaskBuilder(games[games.season == year])")["builder"]
    assert "\ndf_2 = games[games.season == year]\n" in builder.code
    notebook = run("year = 1")
    assert said(builder) == ["year has been replaced"]
    builder.refresh()
    assert len(builder.task) == notebook["games"]["season"].sum()
    found = run_code(builder.code, games=notebook["games"], year=1)
    assert_frame_equal(found["model"].params_, builder.model.params_)


def test_a_report_keeps_a_filter_but_no_rows_that_the_call_spelt_out(run):
    rows = "pd.DataFrame({'winner': list('abc'), 'loser': list('bca'), 'note': 'secret'})"
    notebook = run(f"typed = TaskBuilder({rows}); filtered = TaskBuilder(games[games.season == 1])")
    assert "secret" in notebook["typed"].code
    for fitted in (False, True):
        for name, line in [("typed", "df = ...\n"), ("filtered", "df = games[games.season == 1]")]:
            if fitted:
                notebook[name].fit()
            report = call(notebook[name], "report_html")["result"]
            assert line in report and "secret" not in report


def test_code_never_passes_another_table_off_as_an_unnamed_one(run):
    builder = run("df = games; builder, = map(TaskBuilder, [league(3)])")["builder"]
    with pytest.raises(NameError, match="df_2"):
        run(builder.code)


def test_tables_that_later_cells_define_are_offered(run):
    builder = run("def show(table): return TaskBuilder(table)\nbuilder = show(games)")["builder"]
    assert screen(builder).other_tables == ["budgets"]
    run("later = budgets.copy(); del budgets")
    assert screen(builder).other_tables == ["later"]
    assert "games," in builder.code


@pytest.mark.parametrize(
    ("given", "cell", "change"),
    [
        ("model", "model.fit_task(other)", "model has been refitted"),
        ("model", "model = BradleyTerry().fit_task(other)", "model has been replaced"),
        ("models", "model.fit_task(other)", "models has a model that has been refitted"),
        ("models", "models['a'] = BradleyTerry().fit_task(other)", "models has changed"),
        ("{'a': model}", "model.fit_task(other)", "model has been refitted"),
        ("model, task, name=None", "task = other", "task has been replaced"),
    ],
)
def test_a_viewer_keeps_to_the_old_fit_until_refresh(run, given, cell, change):
    run("task, other = as_task(games), as_task(league(1, 'abcxyz'))")
    run("model = BradleyTerry().fit_task(task); models = {'a': model}")
    notebook = run(f"viewer = RankingViewer({given}, selected='b', offer=['a', 'e'])")
    viewer, old = notebook["viewer"], notebook["model"].leaderboard(scale="elo")
    run("model.leaderboard(); model.predict_task(task); task.check")
    assert said(viewer) == []
    run(cell)
    assert said(viewer) == [change]
    viewer.scale = "elo"
    assert viewer.error == ""
    assert_frame_equal(viewer.leaderboard, old)
    viewer.refresh()
    assert (said(viewer), viewer.selected, viewer.offer) == ([], "b", None)
    new = notebook["BradleyTerry"]().fit_task(notebook["other"])
    assert_frame_equal(viewer.leaderboard, new.leaderboard(scale="elo"))


@pytest.mark.parametrize("ending", ["fitted", "cancelled", "failed"])
def test_a_refit_leaves_the_kernel_free_and_the_old_fit_until_it_is_whole(run, monkeypatch, ending):
    run("task = as_task(games); model = BradleyTerry().fit_task(task)")
    notebook = run("viewer = RankingViewer(model, task, name=None)")
    run("task = as_task(league(1, 'xyz'))")
    viewer, may_go_on = notebook["viewer"], threading.Event()
    fit_task = notebook["BradleyTerry"].fit_task

    def slow_fit(model, task, progress):
        assert may_go_on.wait(30)
        if ending == "failed":
            raise ValueError("Too hard.")
        return fit_task(model, task, progress)

    async def scenario():
        for _ in range(2):
            call(viewer, "renew")
        viewer.scale = "elo"
        assert screen(viewer).progress["label"].startswith("Fitting")
        assert viewer.stale
        if ending == "cancelled":
            call(viewer, "cancel")
        may_go_on.set()
        return viewer.leaderboard

    monkeypatch.setattr(notebook["BradleyTerry"], "fit_task", slow_fit)
    monkeypatch.setattr(job, "QUICK_SECONDS", 0)
    entities, changes = (3, []) if ending == "fitted" else (5, ["task has been replaced"])
    assert (len(asyncio.run(scenario())), said(viewer)) == (entities, changes)
    assert (screen(viewer).progress, screen(viewer).cancelled) == (None, False)
    assert viewer.error == ("Too hard." if ending == "failed" else "")
    assert "elo" in call(viewer, "csv")["result"].splitlines()[0]


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_an_untouched_table_is_not_read_and_an_edit_of_a_large_one_is_seen(library, monkeypatch):
    table = pd.DataFrame({"a": np.arange(300_000.0), "b": 1})
    table = table if library == "pandas" else pl.from_pandas(table)
    mark, compared, equal = fingerprints.fingerprint(table), [0], fingerprints._equal
    monkeypatch.setattr(
        fingerprints, "_equal", lambda one, other: compared.append(len(one)) or equal(one, other)
    )
    assert mark.change() == ""
    assert max(compared) <= fingerprints.WATCHED_CELLS
    if library == "pandas":
        table.iloc[1000:1100, 0] = -1
    else:
        table[list(range(1000, 1100)), "a"] = -1
    assert mark.change() == mark.change(read_values=False) == "has been edited"


def test_a_dask_table_is_watched_without_computing_it():
    dask = pytest.importorskip("dask.dataframe")
    table = dask.from_pandas(pd.DataFrame({"a": [1, 2], "b": [3, 4]}), npartitions=1)
    table = table.map_partitions(lambda part: 1 / 0, meta={"a": int, "b": int})
    mark = fingerprints.fingerprint(table)
    assert mark.change() == ""
    table["a"] = table["b"]
    assert mark.change() == "has been edited"


def test_inserted_code_overwrites_nothing_however_often_it_is_inserted(run):
    run("prepared = games.copy(); prepared.loc[0, 'home_goals'] = np.nan")
    options = "model_names=['bradley_terry', 'thurstone'], split='random'"
    builder = run(f"builder = TaskBuilder(prepared, {options})")["builder"]
    notebook = run("task = model = models = train_task = hold_out = compare = Thurstone = 'mine'")
    builder.fit()
    for widget in (builder, builder, builder.viewer):
        before = {k: v for k, v in notebook.items() if not k.startswith("_")}
        run(widget.code)
        assert [name for name, value in before.items() if notebook[name] is not value] == []
        assert not (builder.stale or screen(builder).stale)
    for name in ("model_2", "model_3", "model_4"):
        assert_frame_equal(notebook[name].params_, builder.model.params_)
    assert "BradleyTerry as" not in builder.code


def test_only_our_own_names_are_changed():
    table = codegen.theirs("scores if ü else scores_2")
    script = codegen.script(
        ["import math"], f"scores = {table}.count('é scores')", "scores = math.sqrt(scores)"
    )
    assert with_free_names(script, {"math": 1, "scores": "x"}) == (
        "import math as math_2\n\n"
        "scores_3 = (scores if ü else scores_2).count('é scores')\n"
        "scores_3 = math_2.sqrt(scores_3)"
    )
