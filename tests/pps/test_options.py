"""Each option changes the score as it says, with either learner."""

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


@pytest.mark.parametrize("seed", range(3))
def test_auc_finds_a_rare_class(seed):
    df = tables.rare_class(seed=seed)
    assert score(df, metric="roc_auc") > 0.75
    shuffled = df.assign(x=np.roll(df["x"], 1))
    assert score(shuffled, metric="roc_auc") < 0.15


def test_auc_counts_where_a_class_is_too_rare_for_the_brier_score():
    generator = np.random.default_rng(4)
    y = generator.random(5_000) < 0.004
    assert (
        score(pd.DataFrame({"x": generator.normal(size=5_000) + 1.2 * y, "y": y}), metric="roc_auc")
        > 0.45
    )
    noise = pd.concat(pps.matrix(tables.noise(500, seed), metric="roc_auc") for seed in range(8))
    assert (noise.query("x != y and metric == 'ROC AUC'")["ppscore"] == 0).mean() > 0.95


@pytest.mark.parametrize("learner", ["tree", "binned"])
def test_auc_applies_to_any_two_values(learner):
    df = tables.rare_class()
    expected = pps.score(df, "x", "y", learner=learner, metric="roc_auc")
    assert expected["metric"] == "ROC AUC"
    for y in (df["y"].astype(int), df["y"] * 2.5 + 1):
        assert pps.score(df.assign(y=y), "x", "y", learner=learner, metric="roc_auc") == expected


@pytest.mark.parametrize("learner", ["tree", "binned"])
def test_missing_values_can_be_information(learner):
    df = tables.missing_leak()
    labelled = df.assign(x=df["x"].map(lambda x: "ab"[x > 0], na_action="ignore"))
    for frame in (df, df.astype({"y": int}), labelled):
        assert score(frame, learner=learner, missing="drop") == 0
        assert (score(frame, learner=learner) > 0.95) == (learner == "binned")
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
@pytest.mark.parametrize("learner", ["tree", "binned"])
def test_a_random_walk_collapses_on_later_rows(seed, n_rows, learner):
    df = tables.random_walk(n_rows, seed)
    assert score(df, learner=learner) > 0.8
    assert score(df, learner=learner, cross_validation=TimeSeriesSplit(4)) < 0.01


def test_a_trait_of_each_person_keeps_its_real_score_under_groups():
    generator = np.random.default_rng(0)
    person = np.arange(400).repeat(10)
    people = tables.line(0.7, 400)
    df = people.iloc[person].assign(person=person, day=generator.random(4_000))
    assert score(df, groups="person") == pytest.approx(score(people), abs=0.04)


def test_options_are_read_in_any_case_and_a_findings_fix_is_an_option():
    df = tables.mixed(300, missing=0.1)
    spelt = {
        "learner": "Tree",
        "metric": "ROC-AUC",
        "missing": "Category",
        "types": {"few": "Categorical"},
    }
    plain = {
        "learner": "tree",
        "metric": "roc_auc",
        "missing": "category",
        "types": {"few": "categorical"},
    }
    assert pps.matrix(df, "list", **spelt) == pps.matrix(df, "list", **plain)
    assert pps.matrix(df, "list", learner="Binned") == pps.matrix(df, "list")
    in_time = pps.predictors(df, "fine", "list", cross_validation=TimeSeriesSplit(4))
    assert pps.predictors(df, "fine", "list", cross_validation="time") == in_time


def test_a_splitter_also_scores_the_baseline():
    df = tables.parabola(500)
    splitter = TimeSeriesSplit(4)
    naive = DummyRegressor(strategy="median")
    errors = cross_val_score(naive, df, df["y"], cv=splitter, scoring="neg_mean_absolute_error")
    result = pps.score(df, "x", "y", cross_validation=splitter, learner="tree")
    assert result["baseline_score"] == pytest.approx(-errors.mean())
    assert result["ppscore"] > 0.85


def test_nothing_beats_a_perfect_baseline():
    df = pd.DataFrame({"x": np.arange(80) % 5, "y": np.arange(80) < 19})
    for frame in (df, df.astype({"y": float})):
        result = pps.score(frame, "x", "y", cross_validation=TimeSeriesSplit(3), learner="tree")
        assert result["baseline_score"] == (result["case"] == "classification")
        assert result["ppscore"] == 0
        result = pps.score(frame, "x", "y", cross_validation=TimeSeriesSplit(3))
        assert (result["baseline_score"], result["ppscore"]) == (0, 0)
