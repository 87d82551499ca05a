"""A model from outside the package: Colley's ratings, which solve one linear system."""

import numpy as np
import pandas as pd

from pref_widgets.base import Model
from pref_widgets.catalogue import ModelEntry, ModelMenu


class Colley(Model):
    pairwise = True

    def __init__(self, prior_games=2):
        self.prior_games = prior_games

    def fit(self, pairs):
        first, second = map(self.entities_.get_indexer, (pairs.first, pairs.second))
        sides = np.eye(len(self.entities_))[first] - np.eye(len(self.entities_))[second]
        meetings = sides.T @ (sides * pairs.weights[:, None])
        leads = sides.T @ (pairs.weights * (pairs.first_wins - 0.5))
        ratings = np.linalg.solve(meetings + self.prior_games * np.eye(len(leads)), leads)
        self.ratings_ = pd.Series(ratings, self.entities_)

    def predict(self, pairs):
        first, second = (
            self.ratings_.reindex(side, fill_value=0).to_numpy()
            for side in (pairs.first, pairs.second)
        )
        return (0.5 + first - second).clip(0.01, 0.99)

    def leaderboard(self):
        best_first = self.ratings_.sort_values(ascending=False)
        return pd.DataFrame({"entity": best_first.index, "strength": best_first.to_numpy()})


COLLEY = ModelEntry(
    "colley",
    "Colley",
    "Win rates, adjusted for the opponents",
    Colley,
    suits=lambda task: task.kind == "pairwise",
    controls=[ModelMenu("prior_games", "Prior", "Imagined draws", {2: "Two", 10: "Ten"})],
)
