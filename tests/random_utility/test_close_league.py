import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from pref_widgets.random_utility import BradleyTerry
from pref_widgets.task import PairwiseComparisonTask


def expected_log_loss(seed, **options):
    """Of forecasts for 20 nearly equal teams, after about 15 games each."""
    rng = np.random.default_rng(seed)
    truth, first = rng.normal(0, 0.3, 20), rng.integers(20, size=150)
    second = (first + rng.integers(1, 20, 150)) % 20
    winner = np.where(rng.random(150) < expit(truth[first] - truth[second]), "a", "b")
    games = pd.DataFrame({"a": first, "b": second, "winner": winner})
    model = BradleyTerry(**options).fit_task(PairwiseComparisonTask(games, ["a", "b"], "winner"))
    fitted = model.leaderboard().sort_values("entity")["strength"].to_numpy()
    losses = -2 * expit(truth[:, None] - truth) * np.log(expit(fitted[:, None] - fitted))
    return losses[~np.eye(20, dtype=bool)].mean()


@pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")
def test_nearly_equal_teams_are_not_ranked_by_their_luck():
    default = np.mean([expected_log_loss(seed) for seed in range(20)])
    unsteadied = np.mean([expected_log_loss(seed, alpha=1e-6) for seed in range(20)])
    assert default < np.log(2) + 0.015 < unsteadied - 0.02
