"""Bradley-Terry, with draws as half wins or by Davidson's model."""

from typing import Any

import numpy as np

from pref_widgets._problems import option
from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.likelihoods.pairs import (
    PairLikelihood,
    davidson,
    davidson_chances,
    logistic,
)
from pref_widgets.random_utility.paired import PairedModel
from pref_widgets.task import PrefTask


class BradleyTerry(PairedModel):
    """P(a beats b) = 1 / (1 + exp(u_b - u_a)).

    ties: "half" counts a draw as half a win for each side. "davidson" fits the term `tie` and
    predicts draws, so that the two sides' probabilities sum to less than 1.

    See `UtilityModel` for the other parameters. `method` may also be "EP".
    """

    _link = "logit"

    def __init__(
        self,
        alpha: float | None = None,
        method: str = "Newton-CG",
        initial_params: Any = None,
        max_iter: int | None = None,
        tol: float = 1e-5,
        *,
        ties: str = "half",
        position_effect: bool | str = "auto",
    ) -> None:
        self.alpha = alpha
        self.method = method
        self.initial_params = initial_params
        self.max_iter = max_iter
        self.tol = tol
        self.position_effect = position_effect
        self.ties = ties

    def predict_draw_proba(self, task: PrefTask) -> np.ndarray:
        """The probability that each game is drawn."""
        self._require_fit()
        if not (self._extra_terms and task.truth.paired):
            raise ValueError("Predicting draws needs ties='davidson' and a pairwise task.")
        utilities = self.predict_scores(task)
        return davidson_chances(utilities[::2] - utilities[1::2], self._values[-1])[0][2]

    def _likelihood(self, design: Design) -> Likelihood:
        ties = option(self.ties, "ties", ("half", "davidson"))
        return PairLikelihood(design, davidson if ties == "davidson" else logistic)

    @property
    def _extra_terms(self) -> list[str]:
        return ["tie"] * self._estimate.likelihood.n_extra

    def _win_chances(self, gaps: np.ndarray) -> np.ndarray:
        if self._extra_terms:
            return davidson_chances(gaps, self._values[-1])[0][0]
        return super()._win_chances(gaps)

    def _probabilities(self, scores: np.ndarray, task: PrefTask) -> np.ndarray:
        if self._extra_terms and task.truth.paired:
            gaps = scores[::2] - scores[1::2]
            return davidson_chances(gaps, self._values[-1])[0][:2].T.ravel()
        return super()._probabilities(scores, task)
