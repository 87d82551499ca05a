"""A Series or an array serves wherever a name or a frame does."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pref_widgets import pps
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")

DF = tables.mixed(300)
X, Y = DF.drop(columns="fine"), DF["fine"]


def scores(*arguments):
    return pps.predictors(*arguments, sorted=False)["ppscore"].tolist()


def test_a_target_may_be_given_by_its_values():
    before, expected = X.copy(), scores(DF, "fine")
    shuffled = Y.sample(frac=1, random_state=0)
    for y in (Y, shuffled, Y.to_numpy(), Y.to_numpy()[:, None], Y.to_frame(), pl.from_pandas(Y)):
        assert scores(X, y) == expected
    assert scores(pl.from_pandas(X), Y.to_numpy()) == scores(DF, Y) == expected
    assert pps.predictors(X, Y)["y"][0] == "fine"
    assert pps.find(X, Y) == pps.find(DF, "fine")
    assert pps.explain(X, X["grid"], Y) == pps.explain(DF, "grid", "fine")
    pd.testing.assert_frame_equal(X, before)


def test_an_array_is_a_table_of_numbered_columns():
    numbers = DF.select_dtypes("number")
    array = numbers.to_numpy()
    assert pps.matrix(array)["ppscore"].tolist() == pps.matrix(numbers)["ppscore"].tolist()
    assert scores(array[:, 1:], array[:, 0]) == scores(array, 0) == scores(numbers, "fine")
    assert pps.score(array, 1, 0)["ppscore"] == pps.score(DF, "grid", "fine")["ppscore"]


def test_groups_categoricals_and_masks_keep_their_meaning():
    person = pd.Series(np.arange(300) // 10)
    expected = pps.score(DF.assign(person=person), "grid", "fine", groups="person")
    assert pps.score(DF, "grid", "fine", groups=person) == expected
    assert pps.score(X, "grid", pd.Categorical(DF["few"]))["case"] == "classification"
    assert pps.score(X, "grid", np.ma.masked_less(Y.to_numpy(), 0))["n_rows"] == (Y >= 0).sum()


def test_a_changed_column_does_not_replace_the_one_of_its_name():
    result = pps.score(DF, "fine", np.abs(Y))
    assert (result["y"], result["case"]) == ("fine (given)", "regression")


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (Y[:-1], "'y' has 299 values for 300 rows"),
        (Y.set_axis(Y.index + 1), "another index"),
        (np.zeros((300, 2)), r"one column, but its shape is \(300, 2\)"),
    ],
)
def test_values_that_do_not_fit_the_rows_are_refused(y, message):
    with pytest.raises(ValueError, match=message):
        pps.predictors(X, y)
