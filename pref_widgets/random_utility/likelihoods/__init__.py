"""Negative log-likelihoods and their derivatives. They see arrays, and never a task."""

from pref_widgets.random_utility.likelihoods.base import Design, Evaluation, Likelihood, UnitScores
from pref_widgets.random_utility.likelihoods.curvature import Curvature, random_signs
from pref_widgets.random_utility.likelihoods.mixed import MixedLikelihood, Mixing, normal_draws
from pref_widgets.random_utility.likelihoods.nested import NestedLikelihood, Nesting
from pref_widgets.random_utility.likelihoods.pairs import (
    PairLikelihood,
    davidson,
    davidson_chances,
    logistic,
    probit,
)
from pref_widgets.random_utility.likelihoods.stages import StageLikelihood

__all__ = [
    "Curvature",
    "Design",
    "Evaluation",
    "Likelihood",
    "MixedLikelihood",
    "Mixing",
    "NestedLikelihood",
    "Nesting",
    "PairLikelihood",
    "StageLikelihood",
    "UnitScores",
    "davidson",
    "davidson_chances",
    "logistic",
    "normal_draws",
    "probit",
    "random_signs",
]
