"""Data that leave something open, and arguments that are wrong."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from pref_widgets.random_utility import (
    BradleyTerry,
    ConditionalLogit,
    MixedLogit,
    NestedLogit,
    Thurstone,
)
from pref_widgets.task import DataWarning, PairwiseComparisonTask
from tests.preferences import (
    choice_task,
    choices,
    game_task,
    games,
    simulated_games,
    simulated_long,
    strengths,
)

pytestmark = pytest.mark.filterwarnings("error")

LONG = simulated_long()
GAMES = simulated_games(effect=1)[0]


@pytest.mark.parametrize("model", [BradleyTerry(), BradleyTerry(method="EP"), ConditionalLogit()])
def test_an_unbeaten_entity(model):
    with pytest.warns(DataWarning, match="Unbeaten: 'A'"):
        model.fit_task(games([("A", "B", 1), ("A", "C", 1), ("B", "C", 1), ("C", "B", 1)]))
    for errors in (None, "robust"):
        best = model.leaderboard(errors=errors).iloc[0]
        assert best.entity == "A" and 0.5 < best.strength < 2 and best.lower < 0
    assert "Unbeaten: 'A'" in str(model.summary())


def test_groups_that_never_meet():
    rows = [("A", "B", 1)] * 90 + [("A", "B", 0)] * 10 + [("X", "Y", 0.5)] * 100
    with pytest.warns(DataWarning, match="never meet"):
        model = BradleyTerry().fit_task(games(rows))
    board = model.leaderboard().set_index("entity").sort_index()
    assert board.component.tolist() == [0, 0, 1, 1]
    assert board[["rank_best", "rank_worst"]].values.tolist() == [[1, 3], [2, 4], [1, 4], [1, 4]]
    assert np.isnan(model.win_matrix().loc["A", "X"])
    assert model.leaderboard(reference="A").std_error.isna().sum() == 2


@pytest.mark.parametrize("model", [BradleyTerry, Thurstone, ConditionalLogit])
def test_one_row(model):
    with pytest.warns(DataWarning, match="Never won: 'B'"):
        fitted = model().fit_task(games([("A", "B", 1)]))
    assert fitted.leaderboard()[["rank_best", "rank_worst"]].values.tolist() == [[1, 2], [1, 2]]


@pytest.mark.parametrize(
    "model",
    [
        BradleyTerry(),
        BradleyTerry(method="BFGS"),
        ConditionalLogit(),
        MixedLogit({"price": "normal"}, 16),
    ],
)
def test_a_feature_that_separates(model):
    table = LONG.assign(leak=LONG.chosen & (LONG.id < 30))
    with pytest.warns(DataWarning, match=r"no maximum in 'leak' \(separation\)"):
        model.fit_task(choice_task(table, ["price", "leak"]))
    assert 2 < model.coefficients().estimate["leak"] < 12
    assert model.coefficients().estimate["price"] == pytest.approx(-1, abs=0.3)


@pytest.mark.parametrize("alpha", [None, 0, 1e-3])
@pytest.mark.parametrize("model", [BradleyTerry, ConditionalLogit])
def test_collinear_features_are_named_and_spoil_nothing_else(model, alpha):
    table = LONG.assign(cents=100 * LONG.price, size=LONG.alt.map(ord) * 1e6, one=1)
    with pytest.warns(
        DataWarning, match=r"Held at 0.*'one:B'.*collinear.*'price', 'cents', 'size'\.$"
    ):
        tangled = model(alpha).fit_task(
            choice_task(table, ["price", "cents", "size", "quality", "one"])
        )
    plain = model(alpha).fit_task(choice_task(table))
    assert tangled.coefficients().std_error.dropna().index.tolist() == ["quality"]
    assert_allclose(
        tangled.coefficients().loc["quality"], plain.coefficients().loc["quality"], atol=1e-4
    )
    pd.testing.assert_frame_equal(tangled.leaderboard(), plain.leaderboard(), atol=1e-4)
    assert tangled.aic_ == pytest.approx(plain.aic_)


def test_a_rare_flag_is_separation_and_near_collinearity_is_not():
    table = simulated_games(50_000)[0]
    table["rare"] = table.index == table.y.idxmax()
    with pytest.warns(DataWarning, match="no maximum in 'rare'"):
        BradleyTerry().fit_task(game_task(table, features_to_use="rare"))
    close = choice_task(LONG.eval("quality = price + quality / 200"))
    assert ConditionalLogit().fit_task(close).alpha_ == 1e-6


def test_a_nest_of_everything_is_not_identified():
    with pytest.warns(DataWarning, match="Not identified.*'nest:all'"):
        model = NestedLogit({"all": list("ABCD")}).fit_task(choice_task(LONG))
    assert np.isnan(model.coefficients().std_error["nest:all"])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("groups", [None, "person"])
def test_mixed_logit_converges_where_there_is_no_spread(seed, groups):
    task = choice_task(simulated_long(seed=seed), groups=groups)
    model = MixedLogit({"price": "normal", "quality": "normal"}, 64).fit_task(task)
    assert model.log_likelihood_ >= ConditionalLogit().fit_task(task).log_likelihood_ - 1e-3
    assert model.coefficients().std_error.notna().all()


def test_huge_utilities():
    huge = choice_task(LONG.assign(price=LONG.price * 1e6))
    for model in (
        BradleyTerry(),
        Thurstone(),
        NestedLogit({"one": "A"}),
        MixedLogit({"price": "normal"}, 8),
    ):
        model.fit_task(choice_task(LONG))
        for method in ("Luce", "independent transitive"):
            assert_allclose(huge.truth.segments.sum(model.predict_proba_rows(huge, method)), 1)


def test_a_long_chain_of_many_entities():
    first = np.arange(1000).repeat(3)
    model = BradleyTerry(alpha=0).fit_task(
        game_task(pd.DataFrame({"a": first, "b": first + 1, "y": [1, 1, 0] * 1000}))
    )
    assert_allclose(-np.diff(strengths(model)), np.log(2), atol=1e-5)


def test_an_unseen_entity_has_average_strength_on_every_route():
    model = BradleyTerry().fit_task(games([("A", "B", 1)] * 3 + [("A", "B", 0)]))
    expected = 1 / (1 + 3**0.5)
    with pytest.warns(DataWarning, match="'Z'"):
        assert model.predict_proba_task(games([("Z", "A", 1)]), "Z")["Z"] == pytest.approx(
            expected, abs=1e-5
        )
        for method in ("Luce", "independent transitive"):
            chances = model.predict_proba_task(choices(["AZ"], "A"), "Z", None, method)
            assert chances["Z"] == pytest.approx(expected, abs=1e-5)


def test_a_weight_of_zero_is_no_row():
    table = pd.concat([GAMES.assign(w=1), GAMES[:1].assign(a=99, w=0)])
    weighted = BradleyTerry().fit_task(game_task(table, weights="w"))
    pd.testing.assert_frame_equal(
        weighted.leaderboard(), BradleyTerry().fit_task(game_task(GAMES)).leaderboard()
    )


@pytest.mark.parametrize("method", ["Newton-CG", "bfgs"])
def test_the_solvers_parameters_are_honoured(method):
    task = game_task(GAMES, features_to_use="x_a")
    exact = BradleyTerry(method=method).fit_task(task)
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        assert not BradleyTerry(method=method, max_iter=1).fit_task(task).converged_
    assert BradleyTerry(method=method, tol=0.5).fit_task(task).n_iter_ < exact.n_iter_
    start = [*strengths(exact), *exact.coefficients().estimate]
    assert BradleyTerry(None, method, start).fit_task(task).n_iter_ == 1
    far = BradleyTerry(None, method, [50, -80, 0, 200, 3, 9]).fit_task(task)
    assert_allclose(strengths(far), strengths(exact), atol=1e-5)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (BradleyTerry(alpha=-1), "alpha.*-1"),
        (BradleyTerry(method="BFSG"), "mean 'BFGS'"),
        (BradleyTerry(ties="davison"), "mean 'davidson'"),
        (BradleyTerry(initial_params=[0]), "needs 4"),
        (BradleyTerry(max_iter=0), "max_iter"),
        (BradleyTerry(position_effect=True), "pairwise task"),
        (ConditionalLogit(method="EP"), "method"),
        (ConditionalLogit(per_alternative=["prize"]), "mean 'price'"),
        (NestedLogit({"n": ["A", "Z"]}), "'Z'"),
        (NestedLogit({"n": ["A", "B"], "m": ["B", "C"]}), "'B'.*more than once"),
        (MixedLogit({"prize": "normal"}), "mean 'price'"),
        (MixedLogit({"price": "uniform"}), "'uniform'"),
    ],
)
def test_bad_parameters(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit_task(choice_task(LONG))
    with pytest.raises(NotFittedError):
        model.rank_entities()


def test_names_stay_text_in_the_summary():
    html = BradleyTerry().fit_task(games([("<b>A", "B", 0.5)])).summary()._repr_html_()
    assert "&lt;b&gt;A" in html and "<b>A" not in html


def test_a_feature_of_the_game_cannot_be_per_alternative():
    games = pd.DataFrame(
        {"a": list("ABAB"), "b": list("BABA"), "won": list("AABB"), "rain": range(4)}
    )
    task = PairwiseComparisonTask(games, ["a", "b"], "won", features_to_use="rain")
    with pytest.raises(ValueError, match="'rain', which describes the game"):
        ConditionalLogit(per_alternative="rain").fit_task(task)
