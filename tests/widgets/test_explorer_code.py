"""Copied code gives the screen: every view and option, run in a fresh namespace."""

import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.model_selection import KFold

from pref_widgets import PPSExplorer, pps
from pref_widgets.charts.pps import MEASURES, spelt
from pref_widgets.widgets.explorer.inputs import ExplorerInputs
from tests.widgets.pages import result_of
from tests.widgets.support import call, mixed_table, screen, unpack

SETTINGS = [
    {},
    {"sample": 100, "cross_validation": 3},
    {"sample": 100, "random_seed": None},
    {"cross_validation": KFold(3), "invalid_score": None, "catch_errors": False},
    {"cross_validation": "time"},
    {"split": "time"},
    {"groups": "day"},
    {"learner": "tree", "missing": "category"},
    {"metric": "roc_auc", "missing": "drop"},
    {"columns": ["noise", "side", "y", "x"], "types": {"noise": "categorical", "day": "numeric"}},
]


def assert_code_gives_the_screen(explorer, **tables):
    assert explorer.error == ""
    copied, measure = result_of(explorer.code, **tables), explorer.measure
    assert_frame_equal(copied, explorer.scores)

    shown = unpack(screen(explorer).cells)
    pairs = [[str(x), str(y)] for x, y in zip(copied["x"], copied["y"], strict=True)]
    assert shown[["feature", "target"]].to_numpy().tolist() == pairs
    scored = shown["state"] == "scored"
    assert scored.any()
    assert shown["text"][scored].tolist() == [spelt(v, measure) for v in copied[measure][scored]]
    if explorer.target is not None:  # The browser's own sort must leave the order as it is.
        assert shown["value"].abs().is_monotonic_decreasing

    downloaded = pd.read_csv(
        io.StringIO(call(explorer, "csv")["result"]), dtype={"x": str, "y": str}
    )
    assert list(downloaded) == list(copied)
    assert downloaded[["x", "y"]].to_numpy().tolist() == pairs
    np.testing.assert_allclose(downloaded[measure], copied[measure].astype(float), atol=1e-12)


def test_the_walk_leaves_out_no_option():
    assert set().union(*SETTINGS) >= set(ExplorerInputs.class_trait_names(option=True))


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda settings: " ".join(settings))
def test_every_view_and_option(settings):
    table, later = mixed_table(200), mixed_table(150, seed=1).drop(columns="noise").assign(new=1)
    table.loc[::7, "x"] = np.nan
    later["side"] = later["side"].where(later["y"] > 1)
    explorer = PPSExplorer(table, compare_with=later, **settings)
    for measure in MEASURES:
        for target in (None, "y"):
            explorer.set_state({"measure": measure, "target": target})
            assert_code_gives_the_screen(explorer, table=table, later=later)


@pytest.mark.parametrize("as_arrays", [False, True])
def test_a_target_may_be_a_series_or_an_array(as_arrays):
    table = mixed_table()
    features, outcome = table[["x", "noise"]], table["y"]
    if as_arrays:
        features, outcome = features.to_numpy(), outcome.to_numpy()
    explorer = PPSExplorer(features, outcome)
    assert_frame_equal(explorer.scores, pps.predictors(features, outcome))
    first = explorer.scores["x"][0]
    for explorer.target, explorer.measure in [
        ("y", "ppscore"),
        (first, "spearman"),
        (None, "ppscore"),
    ]:
        assert_code_gives_the_screen(explorer, features=features, outcome=outcome)
    assert features.shape[1] == 2


def test_a_series_that_is_a_column_goes_by_its_name():
    table = mixed_table()
    explorer = PPSExplorer(table, table["y"])
    assert 'scores = pps.predictors(table, "y")' in explorer.code


def test_a_target_of_another_length_is_refused():
    with pytest.raises(ValueError, match="3 values for 400 rows"):
        PPSExplorer(mixed_table(), np.arange(3))
