"""Each option finds what the default misses, or stops it from inventing something."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GroupKFold, TimeSeriesSplit, cross_val_score

from pref_widgets import pps
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")


def score(df, **options):
    return pps.score(df, "x", "y", catch_errors=False, **options)["ppscore"]


@pytest.mark.parametrize("r", np.arange(10) / 10)
def test_binned_is_near_the_best_possible_score_on_a_line(r):
    for seed in range(5):
        found = score(tables.line(r, seed=seed), learner="binned")
        assert found == pytest.approx(1 - np.sqrt(1 - r**2), abs=0.03)


def test_binned_keeps_up_with_the_tree_on_clean_shapes():
    for noise in (0, 0.1):
        df = tables.parabola(5_000, noise)
        assert score(df, learner="binned") > score(df) - 0.05
    assert score(df.assign(y=np.sin(10 * np.pi * df["x"])), learner="binned") > 0.8


def test_binned_aims_at_the_median_of_a_skewed_target():
    df = tables.line(0.7)
    y, best = np.exp(2 * df["y"]), np.exp(2 * 0.7 * df["x"])
    ideal = 1 - (y - best).abs().mean() / (y - y.median()).abs().mean()
    assert score(df.assign(y=y), learner="binned") == pytest.approx(ideal, abs=0.03)


def test_binned_does_not_fit_noise():
    scores = pd.concat(pps.matrix(tables.noise(seed=seed), learner="binned") for seed in range(10))
    plain = pd.concat(pps.matrix(tables.noise(seed=seed)) for seed in range(10))
    binned, tree = (it.loc[it["x"] != it["y"], "ppscore"] for it in (scores, plain))
    assert binned.mean() < tree.mean() / 3
    assert (binned > 0.1).mean() < 0.01


def test_binned_pools_rare_categories():
    generator = np.random.default_rng(0)
    is_rare = generator.random(1_000) < 0.4
    x = np.where(is_rare, np.arange(1_000).astype(str), generator.choice(["a", "b"], 1_000))
    assert score(pd.DataFrame({"x": x, "y": is_rare}), learner="binned") == 1


@pytest.mark.parametrize("seed", range(3))
def test_auc_finds_a_rare_class(seed):
    df = tables.rare_class(seed=seed)
    assert score(df) < 0.25
    assert score(df, learner="binned", metric="roc_auc") > 0.65
    shuffled = df.assign(x=np.roll(df["x"], 1))
    assert score(shuffled, learner="binned", metric="roc_auc") < 0.15


@pytest.mark.parametrize("learner", ["tree", "binned"])
def test_missing_values_can_be_information(learner):
    df = tables.missing_leak()
    labelled = df.assign(x=df["x"].map(lambda x: "ab"[x > 0], na_action="ignore"))
    for frame in (df, df.astype({"y": int}), labelled):
        assert score(frame, learner=learner) == 0
        assert score(frame, learner=learner, missing="category") > 0.95


@pytest.mark.parametrize("folds", [4, GroupKFold(4)], ids=str)
@pytest.mark.parametrize("learner", ["tree", "binned"])
def test_grouped_folds_expose_a_feature_that_only_identifies_the_person(folds, learner):
    generator = np.random.default_rng(0)
    person = np.arange(150).repeat(20)
    height, trait = generator.normal(size=(2, 150))
    df = pd.DataFrame({"person": person, "x": height[person], "y": trait[person]})
    for frame in (df, df.assign(x=person.astype(str))):
        assert score(frame, learner=learner) > 0.8
        assert score(frame, learner=learner, cross_validation=folds, groups="person") < 0.05
    real = df.assign(y=df["x"] ** 2)
    assert score(real, learner=learner, cross_validation=folds, groups="person") > 0.7


@pytest.mark.parametrize("n_rows", [2_000, 20_000])
@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_collapses_on_later_rows(seed, n_rows):
    df = tables.random_walk(n_rows, seed)
    assert score(df) > 0.85
    assert score(df, cross_validation=TimeSeriesSplit(4)) < 0.01


def test_a_splitter_also_scores_the_baseline():
    df = tables.parabola(500)
    splitter = TimeSeriesSplit(4)
    naive = DummyRegressor(strategy="median")
    errors = cross_val_score(naive, df, df["y"], cv=splitter, scoring="neg_mean_absolute_error")
    result = pps.score(df, "x", "y", cross_validation=splitter)
    assert result["baseline_score"] == pytest.approx(-errors.mean())
    assert result["ppscore"] > 0.85


def test_nothing_beats_a_perfect_baseline():
    df = pd.DataFrame({"x": np.arange(80) % 5, "y": np.arange(80) < 19})
    for frame in (df, df.astype({"y": float})):
        result = pps.score(frame, "x", "y", cross_validation=TimeSeriesSplit(3))
        assert result["baseline_score"] == (result["case"] == "classification")
        assert result["ppscore"] == 0
