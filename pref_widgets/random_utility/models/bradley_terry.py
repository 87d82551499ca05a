"""Bradley-Terry, with draws as half wins or by Davidson's model."""

from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from pref_widgets._problems import option
from pref_widgets.base import Tags
from pref_widgets.data_processing import PosetVector
from pref_widgets.random_utility.family import Family, PairFamily
from pref_widgets.random_utility.likelihoods import (
    davidson,
    davidson_chances,
    has_ties,
)
from pref_widgets.random_utility.model import UtilityModel
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.random_utility.terms import Term
from pref_widgets.task import PrefTask


class GamesModel(UtilityModel):
    """A logistic model of games, whose `ties` says how it counts draws."""

    ties: str

    @property
    def tags(self) -> Tags:
        """What the model can do, as `Tags`."""
        games = not self.__sklearn_is_fitted__() or self.task_.truth.paired
        if games and str(self.ties).casefold() == "davidson":
            return replace(super().tags, title="Davidson", draws=True)
        return super().tags

    def predict_draw_proba(self, task: PrefTask) -> np.ndarray:
        """The probability that each game is drawn, with `ties="davidson"`.

        Parameters
        ----------
        task : PairwiseComparisonTask
            The games.

        Returns
        -------
        ndarray
            A probability for each game.
        """
        family = self._results.family
        if not (isinstance(family, DavidsonFamily) and task.truth.paired):
            raise ValueError("Predicting draws needs ties='davidson' and a pairwise task.")
        scores = self.predict_scores(task)
        return family.chances(scores[::2] - scores[1::2], self.results_.values)[2]

    def _family(self, scaling: Scaling) -> Family:
        ties = option(self.ties, "ties", ("half", "davidson"))
        return DavidsonFamily(scaling) if ties == "davidson" else PairFamily(scaling)


@dataclass(repr=False, eq=False)
class BradleyTerry(GamesModel):
    """P(a beats b) = 1 / (1 + exp(u_b - u_a)).

    Other tasks are reduced to every pair that a decision placed apart. Subsets and tied rankings
    are fitted by their exact probability under the same strengths, unless `alpha` is a number.

    Parameters
    ----------
    alpha : float or "learn", optional
        By default, maximum likelihood where that is sound, and elsewhere a prior that is learnt
        from the data. "learn" puts that prior on every strength. A number adds the penalty
        `alpha * sum(w**2)` on strengths and coefficients in raw units.
    method : {"Newton-CG", "BFGS", "EP"}, default="Newton-CG"
        The solver. "EP" fits a Bayesian posterior instead of its mode.
    initial_params : array-like, optional
        The strengths in sorted order of entity, then optionally the coefficients.
    max_iter : int, optional
        The most steps that the solver takes.
    tol : float, default=1e-5
        The solver stops when no scaled parameter moves by more than this.
    ties : {"half", "davidson"}, default="half"
        "half" counts a draw as half a win for each side. "davidson" fits the term `tie` and
        predicts draws, so that the two sides' probabilities sum to less than 1.
    position_effect : bool or "auto", default="auto"
        Whether a game's first side has an advantage. "auto" fits one if the task has decision
        features and can identify it. Otherwise the fit warns if the games clearly show one.
    """

    alpha: float | str | None = None
    method: str = "Newton-CG"
    initial_params: Any = None
    max_iter: int | None = None
    tol: float = 1e-5
    _: KW_ONLY
    ties: str = "half"
    position_effect: bool | str = "auto"

    _methods = ("Newton-CG", "BFGS", "EP")

    def _family(self, scaling: Scaling) -> Family:
        family = super()._family(scaling)
        # Pairs taken from a tied set overstate its lead, so there Luce's whole model is fitted.
        by_pairs = self.method.casefold() == "ep" or isinstance(self.alpha, Real)
        is_exact = not (by_pairs or family.extra_terms) and has_ties(self.task_.truth)
        return Family(scaling) if is_exact else family


class DavidsonFamily(PairFamily):
    """A win, a loss and a draw are as exp(gap / 2), exp(-gap / 2) and exp(tie)."""

    derivatives = staticmethod(davidson)

    def __init__(self, scaling: Scaling) -> None:
        super().__init__(scaling)
        self.extra_terms = [Term("tie", kind="draws")]

    def chances(self, gaps: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Of a win, a loss and a draw."""
        return davidson_chances(gaps, values[self.n_features])[0]

    def win_chances(self, gaps: np.ndarray, values: np.ndarray) -> np.ndarray:
        return self.chances(gaps, values)[0]

    def expected_shares(self, gaps: np.ndarray, values: np.ndarray) -> np.ndarray:
        win, _, draw = self.chances(gaps, values)
        return win + draw / 2

    def probabilities(
        self, scores: np.ndarray, offers: PosetVector, values: np.ndarray
    ) -> np.ndarray:
        if offers.paired:
            return self.chances(scores[::2] - scores[1::2], values)[:2].T.ravel()
        return super().probabilities(scores, offers, values)

    def describe(self, values: np.ndarray) -> list[str]:
        drawn = self.chances(np.zeros(1), values)[2, 0]
        return [f"Two equal sides draw {drawn:.0%} of their games."]
