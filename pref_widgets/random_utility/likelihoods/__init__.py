"""Negative log-likelihoods and their derivatives. They see arrays only."""

from pref_widgets.random_utility.likelihoods.base import Design, Evaluation, Likelihood, Scores

__all__ = ["Design", "Evaluation", "Likelihood", "Scores"]
