"""The same cases and scores as ppscore on real tables."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import ppscore
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pref_widgets import ppscore as pps
from pref_widgets.pps import CASE_REASONS
from tests.pps import oracle, tables

pytestmark = pytest.mark.filterwarnings("ignore:::ppscore", "ignore:::sklearn")


def assert_agrees(df, step=1):
    """On every `step`th pair, since ppscore is slow."""
    np.random.seed(0)  # noqa: NPY002 (ppscore's trees draw from the global generator)
    pairs = list(product(df, df))[::step]
    ours = pps.matrix(df)[::step].reset_index(drop=True)
    with config_context(skip_parameter_validation=True):
        theirs = pd.DataFrame([ppscore.score(df, x, y) for x, y in pairs])
    assert list(ours) == [*theirs, "n_rows", "error"]
    for field in ("x", "y", "case", "is_valid_score"):
        assert ours[field].tolist() == theirs[field].tolist()
    assert ours["metric"].fillna("").tolist() == theirs["metric"].fillna("").tolist()
    np.testing.assert_allclose(ours["baseline_score"], theirs["baseline_score"], rtol=1e-9)
    gaps = (ours["ppscore"] - theirs["ppscore"]).abs()
    for row in ours[gaps > 1e-3].itertuples():
        rows = oracle.shuffled_rows(df, row.x, row.y)
        assert oracle.has_unseen(rows[row.x], oracle.default_splits(rows[row.y])), row
        assert gaps[row.Index] <= 0.02, row


@pytest.mark.reference
def test_titanic(shared):
    assert_agrees(pd.read_csv(shared / "data" / "titanic.csv"))


@pytest.mark.parametrize(
    "name",
    [
        "datasets/iris",
        "datasets/mtcars",
        "datasets/airquality",
        "palmerpenguins/penguins",
        "ggplot2/mpg",
        "ISLR/Default",
    ],
)
def test_real_tables(name):
    df = tables.real(*name.split("/"))
    assert_agrees(df, step=3 if df.shape[1] > 6 else 1)


def test_a_sampled_pair_with_missing_values_agrees_within_sampling_noise():
    df = tables.mixed(20_000, missing=0.1)
    for x, y in [("fine", "grid"), ("grid", "five")]:
        theirs = [ppscore.score(df, x, y, random_seed=seed)["ppscore"] for seed in range(5)]
        ours = [pps.score(df, x, y, random_seed=seed)["ppscore"] for seed in range(5)]
        assert np.mean(ours) == pytest.approx(np.mean(theirs), abs=0.02)


def test_special_and_invalid_cases():
    n = 24
    df = pd.DataFrame(
        {
            "number": np.arange(n) % 7,
            "id": [f"row {i}" for i in range(n)],
            "pairs": [f"pair {i // 2}" for i in range(n)],
            "halves": ["a", "b"] * (n // 2),
            "constant": 1.0,
            "empty": np.nan,
            "three rows": [1.0, 2.0, 4.0] + [np.nan] * (n - 3),
            "date": pd.date_range("2020-01-01", periods=n),
            "duration": pd.to_timedelta(np.arange(n) % 5, "D"),
            "interval": pd.interval_range(0, n),
            "period": pd.period_range("2020-01", periods=n, freq="M"),
            "lists": [[i % 3] for i in range(n)],
        }
    )
    pairs = [(x, y) for name in df for x, y in (("number", name), (name, "number"))]
    pairs.remove(("period", "number"))  # an error in ppscore, and a date here
    for x, y in pairs:
        theirs, ours = (module.score(df, x, y, invalid_score=7) for module in (ppscore, pps))
        fields = ["case", "is_valid_score", "metric"]
        if ours["metric"] is None:
            fields += ["ppscore", "baseline_score", "model_score", "model"]
        assert [ours[field] for field in fields] == [theirs[field] for field in fields], (x, y)
        assert bool(ours["error"]) != ours["is_valid_score"]
    assert set(pps.matrix(df)["case"]) == {"regression", "classification", *CASE_REASONS}


@pytest.mark.parametrize(
    "call",
    [
        lambda module, df: module.score(df.to_dict(), "x", "y"),
        lambda module, df: module.score(df, "z", "y"),
        lambda module, df: module.score(df, "x", ["y"]),
        lambda module, df: module.score(df, df["x"][:3], "y"),
        lambda module, df: module.score(df[["x", "x", "y"]], "x", "y"),
        lambda module, df: module.score(df, "x", "y", task="regression"),
        lambda module, df: module.score(df, "x", "y", samples=10),
        lambda module, df: module.score(df.head(3), "x", "y", catch_errors=False),
        lambda module, df: module.predictors(df, "z"),
        lambda module, df: module.predictors(df, "y", output="dict"),
        lambda module, df: module.predictors(df[["x", "y", "y"]], "y"),
        lambda module, df: module.matrix([1, 2]),
        lambda module, df: module.matrix(df, sorted="yes"),
    ],
)
def test_bad_arguments_raise_the_same_exceptions(call):
    df = tables.parabola(20)
    with pytest.raises((TypeError, ValueError, AssertionError, AttributeError)) as theirs:
        call(ppscore, df)
    with pytest.raises(theirs.type):
        call(pps, df)


def test_model_works_as_the_scikit_learn_tree():
    df = tables.mixed(40)
    regressor, classifier = (pps.score(df, "fine", y)["model"] for y in ("grid", "two"))
    assert isinstance(regressor, DecisionTreeRegressor)
    assert isinstance(classifier, DecisionTreeClassifier)
    assert repr(regressor) == repr(DecisionTreeRegressor())
    assert clone(regressor).fit([[0], [1]], [3, 5]).predict([[1]]) == [5]
    assert type(pickle.loads(pickle.dumps(classifier))) is DecisionTreeClassifier
