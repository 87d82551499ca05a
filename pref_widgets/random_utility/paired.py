"""What the models of games share."""

from typing import ClassVar, Literal

from pref_widgets._problems import option
from pref_widgets.random_utility.bayesian import with_posterior
from pref_widgets.random_utility.estimation import Estimate
from pref_widgets.random_utility.likelihoods import Design, Likelihood
from pref_widgets.random_utility.likelihoods.pairs import PairLikelihood
from pref_widgets.random_utility.model import UtilityModel
from pref_widgets.random_utility.solver import Settings
from pref_widgets.task.graph import ComparisonGraph


class PairedModel(UtilityModel):
    """Other tasks are reduced to every pair that a decision placed apart, each with its weight.

    `method="EP"` fits a Bayesian posterior instead of its mode.
    """

    _methods = ("Newton-CG", "BFGS", "EP")
    _link: ClassVar[Literal["logit", "probit"]]

    def _graph(self, design: Design, likelihood: Likelihood) -> ComparisonGraph:
        assert isinstance(likelihood, PairLikelihood)
        return likelihood.graph()

    def _estimated(
        self,
        design: Design,
        likelihood: Likelihood,
        graph: ComparisonGraph | None,
        settings: Settings,
    ) -> Estimate:
        fit = super()._estimated(design, likelihood, graph, settings)
        if option(self.method, "method", self._methods) == "EP":
            return with_posterior(fit, self._link, self.max_iter)
        return fit
