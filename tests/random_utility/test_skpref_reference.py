"""Every number that skpref and pylogit recorded."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, train_test_split

from pref_widgets import metrics
from pref_widgets.base import ClassificationReducer
from pref_widgets.model_selection import GridSearchCV
from pref_widgets.random_utility import BradleyTerry, ConditionalLogit, NestedLogit
from pref_widgets.task import ChoiceTask, PairwiseComparisonTask
from tests.preferences import choices, strengths

pytestmark = [
    pytest.mark.reference,
    pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning"),
]

MODES = {"Train": "TRAIN", "Car": "CAR", "Swiss Metro": "SM"}
METHODS = ["BFGS", "Newton-CG"]


@pytest.fixture(scope="module")
def recorded(shared):
    return json.loads((shared / "reference/skpref.json").read_text())


@pytest.fixture(scope="module")
def nba(shared):
    matches = pd.read_csv(shared / "data/NBA_matches.csv")
    budgets = pd.read_csv(shared / "data/team_salary_budgets.csv")

    def season(year, features=None, salary_unit=1):
        return PairwiseComparisonTask(
            matches[matches.season_start == year],
            ["team1", "team2"],
            "team1_wins",
            target_column_correspondence="team1",
            secondary_table=budgets.assign(salary=budgets.salary / salary_unit),
            secondary_to_primary_link={"team": ["team1", "team2"], "season_start": "season_start"},
            features_to_use=features,
        )

    return season


@pytest.fixture(scope="module")
def swissmetro(shared):
    table = pd.read_csv(shared / "data/swissmetro.dat", sep="\t").query("CHOICE != 0")
    table["chosen"] = table.CHOICE.map({1: "Train", 2: "Swiss Metro", 3: "Car"})
    return table


def assert_strengths(model, expected):
    assert_allclose(strengths(model)[list(expected)], list(expected.values()), atol=1e-5)


def assert_first20(predicted, expected):
    assert list(predicted) == list(expected)
    for key, values in expected.items():
        assert_allclose(predicted[key][:20], values, atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["nba_alpha_1e-05", "nba_alpha_2"])
def test_nba(recorded, nba, name, method):
    case, test = recorded[name], nba(2017)
    model = BradleyTerry(alpha=case["alpha"], method=method).fit_task(nba(2016))
    assert_strengths(model, case["strengths"])
    assert list(model.rank_entities(ascending=False)) == case["rank_descending"]
    by_column = model.predict_proba_task(test, column=["team1", "team2"])
    assert_first20(by_column, case["first20_2017_proba_column"])
    by_name = model.predict_proba_task(test, ["Atlanta Hawks", "Dallas Mavericks"])
    assert_first20(by_name, case["first20_2017_proba_outcome"])
    predicted = model.predict_task(test)
    assert list(predicted.top_input_data[:20]) == case["first20_2017_top"]
    assert metrics.accuracy(test.subset_vec, predicted) == pytest.approx(case["accuracy_2017"])


@pytest.mark.parametrize("method", METHODS)
def test_nba_salary_in_millions(recorded, nba, method):
    case = recorded["nba_salary_millions_alpha_2"]
    model = BradleyTerry(alpha=2, method=method).fit_task(nba(2016, ["salary"], 1e6))
    assert_strengths(model, case["strengths"])
    salary = model.coefficients().loc["salary"]
    assert salary.estimate == pytest.approx(case["salary"], abs=1e-7)
    assert np.isnan(salary.std_error)
    predicted = model.predict_proba_task(nba(2017, ["salary"], 1e6), column="team1")
    assert_allclose(predicted["team1 is preferred"][:20], case["first20_2017_team1"], atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_nba_salary_in_dollars(nba, method):
    model = BradleyTerry(alpha=1e-5, method=method).fit_task(nba(2016, "salary"))
    plain = BradleyTerry(alpha=1e-5).fit_task(nba(2016))
    assert -model.log_likelihood_ == pytest.approx(1522.98, abs=0.01)
    assert list(model.rank_entities()) == list(plain.rank_entities())
    assert_allclose(model.leaderboard().std_error, plain.leaderboard().std_error, atol=1e-5)


@pytest.mark.parametrize("features", [["team_1_home"], "team_1_home"])
def test_nba_home_flag(nba, features):
    model = BradleyTerry().fit_task(nba(2016, features))
    estimates = model.coefficients().estimate.to_dict()
    assert estimates == pytest.approx({"position": -0.396, "team_1_home": 0.792}, abs=1e-3)
    test = nba(2017, features)
    losses = metrics.log_loss(test.subset_vec, model.predict_proba_task(test, column="team1"), 3)
    assert losses == {"team1 is preferred_log_loss": 0.658}


def test_nba_is_named_as_mirrored(nba):
    task = nba(2016)
    assert task.check.mirrored
    assert np.bincount(task.twins).tolist() == [2] * 1230
    assert "listed twice" in BradleyTerry().fit_task(task).notes_[-1]


@pytest.mark.parametrize("name", ["default", "neg_log_loss", "f1"])
def test_nba_grid_search(recorded, nba, name):
    case, grid = recorded["nba_grid_no_features"][name], {"alpha": [1, 2, 4], "method": ["BFGS"]}
    scoring = None if name == "default" else name
    search = GridSearchCV(BradleyTerry(), grid, cv=KFold(3), scoring=scoring).fit_task(nba(2016))
    assert search.best_params_ == case["best_params"]
    assert search.best_score_ == pytest.approx(case["best_score"], abs=1e-7)
    for key in case.keys() - {"best_params", "best_score"}:
        assert_allclose(search.cv_results_[key], case[key], atol=1e-7)


def test_the_documented_examples(nba):
    reducer = ClassificationReducer(LogisticRegression(solver="lbfgs"))
    reducer.fit_task(nba(2016, ["team_1_home"]))
    assert list(reducer.model_input) == ["team1_wins", "team_1_home"]
    assert reducer.model.coef_[0, 0] == pytest.approx(0.67, abs=0.01)
    search = GridSearchCV(BradleyTerry(), {"alpha": [1, 2, 4], "method": ["BFGS"]}, cv=3)
    search.fit_task(nba(2016, ["salary"]))
    assert search.rank_entities()[-1] == "Golden State Warriors"


@pytest.mark.parametrize("name", ["metrics_single", "metrics_subset"])
def test_counts(recorded, name):
    case = recorded[name]
    truth, guess = (
        choices(case["alternatives"], case[key]).subset_vec for key in ("chosen", "predicted")
    )
    assert {key: getattr(metrics, key)(truth, guess) for key in case["values"]} == pytest.approx(
        case["values"]
    )


def test_log_losses(recorded):
    case = recorded["metrics_single"]
    truth = choices(case["alternatives"], case["chosen"]).subset_vec
    both = truth, case["proba1"], case["proba2"]
    assert metrics.log_loss(*both[:2]) == case["log_loss_proba1"]
    assert metrics.log_loss(*both[:2], dp=10) == pytest.approx(case["log_loss_proba1_dp10"])
    assert metrics.log_loss_compare_with_t_test(*both) == case["t_test"]
    assert metrics.log_loss_compare_with_t_test(*both, dp=10) == pytest.approx(case["t_test_dp10"])


def test_subset_fit(recorded):
    case = recorded["metrics_subset"]
    model = BradleyTerry(0.1, "BFGS").fit_task(choices(case["alternatives"], case["chosen"]))
    assert_strengths(model, recorded["subset_fit"]["strengths"])


@pytest.mark.parametrize(
    ("name", "rows", "alpha", "features"),
    [
        ("swissmetro_no_features", None, 1e-5, None),
        ("swissmetro_features_2000", 2000, 100, ["Travel Time", "Cost"]),
    ],
)
def test_swissmetro(recorded, swissmetro, name, rows, alpha, features):
    case, table = recorded[name], swissmetro.assign(merge_index=swissmetro.index)
    available = table[[f"{code}_AV" for code in MODES.values()]].to_numpy(bool)
    table["alternatives"] = [np.array(list(MODES))[row] for row in available]
    secondary = pd.concat(
        pd.DataFrame(
            {
                "merge_index": table.index,
                "alternative": mode,
                "Travel Time": table[f"{code}_TT"],
                "Cost": table[f"{code}_CO"],
            }
        )
        for mode, code in MODES.items()
    )
    link = {"merge_index": "merge_index", "alternative": "alternatives"}
    train, test = (
        ChoiceTask(part, "alternatives", "chosen", secondary, link, features_to_use=features)
        for part in train_test_split(table, random_state=1, test_size=0.1)
    )
    model = BradleyTerry(alpha, "BFGS").fit_task(train.take(slice(rows)))
    assert_strengths(model, case["strengths"])
    assert model.coefficients().estimate.to_dict() == pytest.approx(
        case.get("coefficients", {}), abs=1e-8
    )
    predictions = []
    for method in ("luce", "independent_transitive"):
        predicted = model.predict_proba_task(test, ["Swiss Metro", "Train", "Car"], None, method)
        assert_first20(predicted, case[f"first20_{method}"])
        losses = metrics.log_loss(test.subset_vec, predicted, dp=8)
        assert losses == pytest.approx(case[f"log_loss_{method}"], abs=1e-6)
        predictions.append(predicted)
    p_values = metrics.log_loss_compare_with_t_test(test.subset_vec, *predictions, dp=8)
    assert p_values == pytest.approx(case["t_test_luce_vs_it"], abs=1e-5)
    for key, value in case["metrics_test"].items():
        assert getattr(metrics, key)(test.subset_vec, model.predict_task(test)) == pytest.approx(
            value
        )


@pytest.fixture(scope="module")
def commuters(swissmetro):
    table = swissmetro[swissmetro.PURPOSE.isin([1, 3])].copy()
    table.loc[table.GA == 1, ["TRAIN_CO", "SM_CO"]] = 0
    table = table.assign(**table.filter(regex="_(TT|CO)$") / 100)

    def columns(suffix):
        return {mode: f"{code}_{suffix}" for mode, code in MODES.items()}

    features = {"cost": columns("CO"), "time": columns("TT")}
    return ChoiceTask.from_wide(table, "chosen", features, availability=columns("AV"))


def with_intercepts(model, errors=None):
    board = model.leaderboard(reference="Swiss Metro", errors=errors).set_index("entity")
    board = board.rename(
        index={"Train": "asc_train", "Car": "asc_car"}, columns={"strength": "estimate"}
    )
    return pd.concat([board.drop("Swiss Metro"), model.coefficients(errors)])


def test_pylogit(recorded, commuters):
    case, model = recorded["pylogit_swissmetro"], ConditionalLogit().fit_task(commuters)
    assert (len(commuters), len(commuters.truth.codes)) == (
        case["n_decisions"],
        case["n_long_rows"],
    )
    classical, robust = with_intercepts(model), with_intercepts(model, "robust")
    assert classical.estimate.to_dict() == pytest.approx(case["coefficients"], abs=1e-6)
    assert classical.std_error.to_dict() == pytest.approx(case["standard_errors"], abs=1e-6)
    assert robust.std_error.to_dict() == pytest.approx(case["robust_standard_errors"], abs=1e-6)
    for key in ("log_likelihood", "null_log_likelihood", "aic", "bic", "rho_squared"):
        assert getattr(model, f"{key}_") == pytest.approx(case[key])


def test_biogeme_nested_logit(commuters):
    model = NestedLogit(nests={"existing": ["Train", "Car"]}).fit_task(commuters)
    table = with_intercepts(model)
    nest, linear = table.loc["nest:existing"], table.estimate.drop("nest:existing").to_dict()
    assert (1 / nest.estimate, nest.std_error / nest.estimate**2) == pytest.approx(
        (2.054, 0.118), abs=5e-4
    )
    published = {"time": -0.8987, "cost": -0.8567, "asc_train": -0.5119, "asc_car": -0.1672}
    assert linear == pytest.approx(published, abs=1e-4)
    assert model.log_likelihood_ == pytest.approx(-5236.900, abs=1e-3)
