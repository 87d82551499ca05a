"""The explorer follows its tables, and the notebook's names."""

import pytest
from pandas.testing import assert_frame_equal

from pref_widgets import pps
from tests.widgets.support import call, mixed_table, screen


@pytest.fixture
def run(ipython):
    def run(cell):
        ipython.run_cell(cell, store_history=True).raise_error()
        return ipython.user_ns

    ipython.user_ns.update(scores=mixed_table(), later=mixed_table(seed=1), fresh=mixed_table(300))
    run("%load_ext pref_widgets\nfrom pref_widgets import PPSExplorer")
    return run


@pytest.mark.parametrize("changed", ["scores", "later"])
@pytest.mark.parametrize(
    "opening",
    [
        "%pps scores --target y --folds 3 --compare later",
        "PPSExplorer(scores, 'y', cross_validation=3, compare_with=later)",
        "PPSExplorer(scores, 'y', cross_validation=3, measure='difference', compare_name='later')",
    ],
)
def test_refresh_scores_either_new_table_with_the_same_settings(run, opening, changed):
    explorer = run(f"explorer = {opening}")["explorer"]
    explorer.selected = ("x", "y")
    assert screen(explorer).changes == []
    notebook = run(f"{changed} = fresh")
    assert screen(explorer).changes == [[changed, "has been replaced", True]]

    call(explorer, "renew")
    assert (screen(explorer).changes, explorer.error, explorer.selected) == ([], "", ("x", "y"))
    shown = explorer.scores.set_index("x")
    for table, column in [("scores", "ppscore"), ("later", "other")]:
        expected = pps.predictors(notebook[table], "y", cross_validation=3).set_index("x")
        assert shown[column].to_dict() == expected["ppscore"].to_dict()

    own = notebook["scores"].copy()
    assert_frame_equal(run(explorer.code)["scores"], own)


@pytest.mark.parametrize("opening", ["%pps X --target y", "PPSExplorer(X, y)"])
def test_refresh_takes_up_a_target_that_was_given_as_values(run, opening):
    run("X, y = scores[['x', 'noise']].to_numpy(), scores['y'].to_numpy()")
    explorer = run(f"explorer = {opening}")["explorer"]
    assert explorer.scores["x"].tolist() == [0, 1]
    notebook = run("y = scores['noise'].to_numpy()")
    assert screen(explorer).changes == [["y", "has been replaced", True]]
    call(explorer, "renew")
    assert_frame_equal(explorer.scores, pps.predictors(notebook["X"], notebook["y"]))
    assert_frame_equal(run(explorer.code)["scores_2"], explorer.scores)


def test_refresh_follows_renamed_columns_with_a_pair_open(run):
    explorer = run("explorer = PPSExplorer(scores, 'y', selected=('x', 'y'))")["explorer"]
    run("scores = scores.rename(columns=str.upper)")
    call(explorer, "renew")
    assert (explorer.error, explorer.target, explorer.selected) == ("", "Y", ("X", "Y"))


def test_the_show_menu_lists_tables_made_before_and_after(run):
    explorer = run("explorer = %pps scores")["explorer"]
    assert screen(explorer).other_tables == ["later", "fresh"]
    run("newest = later.head(50)")
    assert screen(explorer).other_tables == ["later", "fresh", "newest"]
