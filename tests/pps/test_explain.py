import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import LeaveOneOut, TimeSeriesSplit

from pref_widgets import pps
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")


def test_explain_gives_the_evidence_for_a_score():
    df = tables.parabola(500)
    explanation = pps.explain(df, "x", "y")
    assert explanation.ppscore == pps.score(df, "x", "y")["ppscore"]
    assert np.mean(explanation.fold_scores) == pytest.approx(explanation.ppscore)
    assert (explanation.n_rows, len(explanation.fold_scores), explanation.p_value) == (
        500,
        4,
        0.005,
    )
    assert explanation.pearson == pytest.approx(df.corr().iloc[0, 1])
    assert explanation.spearman == pytest.approx(df.corr("spearman").iloc[0, 1])
    assert explanation.sentence.startswith(
        "x predicts y almost perfectly (PPS 0.91, p = 0.005, 500 rows)"
    )
    assert explanation == pps.explain(df, "x", "y")


def test_explain_says_when_a_score_misleads_or_is_undefined():
    by_tree = pps.explain(tables.line(0.5, 500), "x", "y", learner="tree")
    assert "related to y, but not in a way" in by_tree.sentence
    walk = pps.explain(tables.random_walk(), "x", "y", cross_validation=TimeSeriesSplit(4))
    assert "no power" in walk.sentence
    constant = pps.explain(tables.parabola(50).assign(y="a"), "x", "y")
    assert "single value" in constant.sentence
    assert np.isnan([constant.p_value, constant.pearson, constant.spearman]).all()


def test_p_values_are_calibrated_on_noise():
    p_values = []
    for seed in range(400):
        generator = np.random.default_rng(seed)
        x = generator.normal(size=100) if seed % 4 < 2 else generator.choice(list("abcd"), 100)
        y = generator.normal(size=100) if seed % 2 else generator.choice(list("abc"), 100)
        p_values.append(pps.explain(pd.DataFrame({"x": x, "y": y}), "x", "y").p_value)
    assert 0.02 < np.mean(np.array(p_values) < 0.05) <= 0.07


def test_correlations_equal_those_of_pandas():
    df = tables.mixed(300, missing=0.2).assign(flag=np.arange(300) % 3 == 0, constant=0.1)
    found = pps.Scorer(df, missing="category").correlations(df, df)
    for method in ("pearson", "spearman"):
        ours = found.pivot(index="x", columns="y", values=method).loc[list(df), list(df)]
        numbers = df.drop(columns=["two", "five", "constant"])
        theirs = numbers.corr(method).reindex(index=list(df), columns=list(df))
        np.testing.assert_allclose(ours, theirs, atol=1e-12)


def test_compare_puts_the_changed_feature_first():
    train, test = tables.parabola(600, seed=1), tables.parabola(400, seed=2)
    train = train.assign(leak=train["y"] * 2, only_here=1)
    test = test.assign(leak=np.roll(test["y"], 1))
    result = pps.compare(train, test, "y", cross_validation=3)
    assert list(result) == ["x", "train", "test", "difference"]
    assert result["x"].tolist() == ["leak", "x"]
    assert result["test"][1] == pps.score(test, "x", "y", cross_validation=3)["ppscore"]
    assert result["difference"][0] > 0.95 > 0.02 > abs(result["difference"][1])
    with pytest.raises(ValueError, match="numeric in train and categorical in test"):
        pps.compare(train, test.astype({"y": str}), "y")


@pytest.mark.parametrize("learner", ["binned", "tree"])
def test_explain_never_denies_a_real_relationship(learner):
    generator = np.random.default_rng(0)
    x, noise = generator.normal(size=(2, 3_000))
    code = generator.integers(0, 600, 3_000)
    related = {
        "a faint trend": (x, 0.08 * x + noise),
        "the spread alone": (x, noise * (1 + 0.3 * (x > 0))),
        "a rare class": (x, generator.random(3_000) < 0.01 + 0.03 * (x > 1)),
        "a count": (x, generator.poisson(0.1 * np.exp(0.4 * x))),
        "the size of a rare amount": (x, (noise > 1.7) * np.exp(x)),
        "codes": (code, 0.5 * generator.normal(size=600)[code] + noise),
        "missing values": (np.where(noise + x > 2, np.nan, x), noise),
    }
    for name, (feature, target) in related.items():
        df = pd.DataFrame({"x": feature, "y": target})
        explanation = pps.explain(df, "x", "y", learner=learner, missing="category")
        assert explanation.p_value <= 0.02, name
        assert "no power" not in explanation.sentence


def test_a_sentence_quotes_the_loss_where_familiar_terms_are_silent():
    visits = pps.explain(tables.real("AER", "DoctorVisits"), "illness", "visits").sentence
    assert "has a ranked probability score of" in visits
    df = tables.mixed(60)
    assert (
        "has a Brier score of"
        in pps.explain(df, "fine", "two", cross_validation=LeaveOneOut()).sentence
    )


def test_with_groups_the_p_value_counts_people_not_rows():
    person, p_values = np.arange(30).repeat(10), []
    for seed in range(60):
        generator = np.random.default_rng(seed)
        x, y = generator.normal(size=(2, 30))[:, person] + generator.normal(size=(2, 300)) / 2
        df = pd.DataFrame({"person": person, "x": x, "y": y})
        p_values.append(pps.explain(df, "x", "y", groups="person").p_value)
    assert np.mean(np.array(p_values) < 0.05) <= 0.1
    within = df.assign(x=np.tile(np.arange(10), 30)).eval("y = y + x / 5")
    assert pps.explain(within, "x", "y", groups="person").p_value == 0.005


def test_errors_in_a_date_are_told_in_units_of_time():
    df = pd.DataFrame({"n": range(200), "day": pd.date_range("2020", periods=200, freq="W")})
    sentence = pps.explain(df, "n", "day", types={"day": "numeric"}).sentence
    assert "days on average, against 350 days for guessing the median" in sentence
