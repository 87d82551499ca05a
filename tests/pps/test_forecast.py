"""The default learner: against a plain oracle, and on relationships whose truth is known."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from pref_widgets import pps
from pref_widgets.pps.learners.binned import chance, detail
from tests.pps import forecast_oracle as oracle
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")


def score(x, y, **options):
    df = pd.DataFrame({"x": x, "y": y})
    return pps.score(df, "x", "y", catch_errors=False, **options)["ppscore"]


@pytest.fixture
def coarse_and_ungated(monkeypatch):
    monkeypatch.setattr(detail.DetailScreen, "unfinished", lambda *arguments: [])
    monkeypatch.setattr(chance, "_LUCKY_ROWS", -np.inf)


@pytest.mark.parametrize(("n_rows", "missing", "n_folds"), [(41, 0, 4), (400, 0.25, 3)])
def test_the_matrix_equals_a_plain_forecast(n_rows, missing, n_folds, coarse_and_ungated):
    df = tables.mixed(n_rows, seed=n_rows, missing=missing)
    df["amount"] = (df["fine"] - 0.7).clip(lower=0)
    df["sparse labels"] = df["grid"].map(str, na_action="ignore").where(df.index % 2 == 0)
    scores = pps.matrix(df, cross_validation=n_folds).set_index(["x", "y"])
    for x, y in permutations(df, 2):
        if y != "sparse labels":
            _, fold, z, naive, fitted = oracle.held_out(df, x, y, 4, 32, n_folds)
            expected = [oracle.mean_loss(z, each, fold) for each in (naive, fitted)]
            found = scores.loc[(x, y), ["baseline_score", "model_score"]].tolist()
            assert found == pytest.approx(expected, rel=1e-4, abs=1e-6), (x, y)


def test_fine_bins_equal_a_plain_forecast():
    generator = np.random.default_rng(0)
    code = generator.integers(0, 200, 1_000)
    df = pd.DataFrame({"x": code, "y": generator.normal(size=200)[code] + generator.random(1_000)})
    _, fold, z, _, fitted = oracle.held_out(df, "x", "y", 7, 200)
    expected = oracle.mean_loss(z, fitted, fold)
    assert pps.score(df, "x", "y")["model_score"] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("y", ["two", "five"])
def test_auc_equals_scikit_learns_on_the_plain_forecast(y, coarse_and_ungated):
    df = tables.mixed(500, missing=0.1)
    _, fold, z, _, fitted = oracle.held_out(df, "few", y, 4, 32)
    aucs = [
        roc_auc_score(z[fold == k] > 0, fitted[fold == k].round(9), average="weighted")
        for k in range(4)
    ]
    assert pps.score(df, "few", y, metric="roc_auc")["model_score"] == pytest.approx(
        np.mean(aucs), abs=1e-5
    )


@pytest.mark.parametrize("r", [0.2, 0.4, 0.7, 0.9, 0.99])
def test_a_line_scores_chatterjees_xi(r):
    xi = 3 / np.pi * np.arcsin((1 + r**2) / 2) - 0.5
    found = [score(**tables.line(r, seed=seed)) for seed in range(4)]
    assert np.mean(found) == pytest.approx(xi, abs=0.02)


@pytest.mark.parametrize("n_rows", [1_000, 5_000, 30_000])
def test_exact_relationships_score_nearly_1(n_rows):
    x = np.random.default_rng(0).normal(size=n_rows)
    for y in (x, -np.exp(x), np.abs(x), np.abs(x - 0.4), x > 0.37, x > 1.5, np.maximum(x - 1.5, 0)):
        assert score(x, y) >= 0.95


@pytest.mark.parametrize("n_rows", [5_000, 30_000])
def test_a_lookup_over_1000_codes_scores_nearly_1(n_rows):
    generator = np.random.default_rng(0)
    code = generator.integers(0, 1_000, n_rows)
    town, price = generator.integers(0, 30, 1_000).astype(str), generator.normal(size=1_000)
    for x in (code, np.log1p(code), code.astype(str)):
        for y in (town[code], price[code], price[code] > 0, code % 7, (7 * code).astype(str)):
            assert score(x, y) >= 0.95


def test_weak_effects_of_codes_score_as_those_of_labels():
    generator = np.random.default_rng(0)
    code = generator.integers(0, 50, 5_000)
    y = generator.random(5_000) < generator.uniform(0.35, 0.65, 50)[code]
    assert score(code, y) == pytest.approx(score(code.astype(str), y), abs=0.005)
    assert score(code, y) > 0.015


def test_a_target_that_covers_little_of_the_feature_gets_bins_of_its_own():
    x = np.random.default_rng(0).random(400_000)
    assert score(x, np.where(x > 0.995, np.abs(x - 0.998), np.nan)) > 0.95


@pytest.mark.parametrize("n_rows", [45, 600, 7_000])
def test_no_monotone_change_moves_a_score(n_rows):
    df = tables.mixed(n_rows, missing=0.1)
    df = df.assign(amount=(df["fine"] - 1).clip(lower=0), thirds=np.arange(n_rows) % 3)
    numbers, expected = df.select_dtypes("number"), pps.matrix(df)["ppscore"]
    for change in (np.negative, np.arcsinh, lambda it: 5 - it**3, lambda it: it.rank()):
        for names in (numbers.columns[::2], numbers.columns[1::2]):
            changed = pps.matrix(df.assign(**change(numbers[names])))["ppscore"]
            np.testing.assert_array_equal(changed, expected)


def test_two_values_score_alike_however_they_are_stored():
    df = tables.rare_class()
    y, expected = df["y"], pps.score(df, "x", "y")
    assert expected["ppscore"] > 0.1
    for stored in (y.astype(int), 1.0 - y, y.map({True: "a", False: "b"}), y.astype("category")):
        assert pps.score(df.assign(y=stored), "x", "y") == expected
        assert score(stored, df["x"]) == score(y, df["x"])


def test_useless_columns_score_exactly_0():
    scores = pd.concat(pps.matrix(tables.noise(n, seed)) for n in (100, 2_000) for seed in range(8))
    assert (scores.query("x != y")["ppscore"] == 0).mean() > 0.97
    df = tables.mixed(500).assign(constant=0.1, nothing=np.nan, label="a")
    constants = pps.matrix(df).query("x in ['constant', 'nothing', 'label'] and x != y")
    assert (constants["ppscore"] == 0).all()


def test_labels_that_do_not_repeat_are_pooled():
    generator = np.random.default_rng(0)
    is_rare = generator.random(1_000) < 0.4
    x = np.where(is_rare, np.arange(1_000).astype(str), generator.choice(["a", "b"], 1_000))
    assert score(x, is_rare) == 1


@pytest.mark.parametrize("n_classes", [50, 1_000])
def test_many_classes_keep_their_brier_skill(n_classes):
    y = np.random.default_rng(0).integers(0, n_classes, 40_000)
    best = (1 / 5 - 1 / n_classes) / (1 - 1 / n_classes)
    found = score((y // 5).astype(str), y.astype(str), sample=None)
    assert found == pytest.approx(best, abs=0.02)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_fit_gives_the_median_and_a_band_that_holds_four_rows_in_five(sign):
    df = tables.line(0.8)
    fit = pps.Scorer(df.assign(y=sign * np.exp(df["y"]))).fit("x", "y")
    rows = fit.rows
    assert rows["y"].between(rows["lower"], rows["upper"]).mean() == pytest.approx(0.8, abs=0.02)
    assert np.median(np.abs(np.log(sign * rows["prediction"]) - 0.8 * rows["x"])) < 0.08
    error = float(fit.sentence.split("off by ")[1].split()[0])
    assert error == pytest.approx((np.exp(df["y"]) - np.exp(0.8 * df["x"])).abs().mean(), rel=0.05)
    assert fit.rates is None


def test_a_fit_gives_each_class_its_rate_and_names_the_likeliest_of_many():
    df = tables.real("modeldata", "wa_churn")
    fit = pps.Scorer(df).fit("contract", "churn")
    rates = fit.rates["Yes"].groupby(fit.rows["x"]).mean()
    assert rates.tolist() == pytest.approx([0.43, 0.11, 0.03], abs=0.01)
    assert "AUC of 0.74" in fit.sentence
    code = np.arange(2_000) % 200
    rows = (
        pps.Scorer(pd.DataFrame({"x": code, "y": (code * 7 % 100).astype(str)})).fit("x", "y").rows
    )
    assert (rows["prediction"] == rows["y"]).all()
