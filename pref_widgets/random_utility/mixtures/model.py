"""Each person's own tastes, and the forecasts that use them."""

from collections.abc import Callable
from typing import cast

import numpy as np
import pandas as pd

from pref_widgets._labels import positions_in
from pref_widgets._problems import TaskError
from pref_widgets._ragged import chunks
from pref_widgets.random_utility.mixtures.family import MixtureFamily
from pref_widgets.random_utility.model import UtilityModel
from pref_widgets.random_utility.tastes import Tastes
from pref_widgets.task import PrefTask


class MixtureModel(UtilityModel):
    """A utility model in which each of a task's `groups` has tastes of its own."""

    individual_forecasts: bool
    _takes_teams = False

    def individual_coefficients(self) -> pd.DataFrame:
        """Each person's expected coefficients, given the decisions that they made.

        Returns
        -------
        DataFrame
            A row for each group, and a column for each feature's term, in units of utility. Each
            entity whose strength varies between people has a column too.
        """
        people, results = self._people(self._results.task), self.results_
        numbers, tastes_of = np.arange(len(people)), self._individuals()
        means = np.vstack([tastes_of(numbers[part]).mean() for part in chunks(len(people), 32)])
        varying, n_terms = results.family.varying_entities, results.family.n_features
        means[:, n_terms:] += results.strengths[varying]
        names = results.scaling.terms.names + results.scaling.terms.constant_names(varying)
        return pd.DataFrame(means, people, pd.Index(names, name="term", dtype=object))

    def predict(self, task: PrefTask) -> np.ndarray:
        """The log probability of each offered alternative.

        Parameters
        ----------
        task : PrefTask
            The decisions. Their outcomes are not read. With `individual_forecasts`, a group that
            was seen in training is forecast from its own tastes.

        Returns
        -------
        ndarray
            A number for each row of `task.truth`.
        """
        if not self.individual_forecasts or task.groups is None or self.task_.groups is None:
            return super().predict(task)
        people = self._people(task)
        known = positions_in(self._people(self.task_), people)
        panels = known[np.unique(task.groups, return_inverse=True)[1]]
        seen, scores = panels >= 0, np.empty(len(task.truth.codes))
        rows = task.truth.segments.spread(seen)
        if not seen.all():
            scores[~rows] = super().predict(task.take(~seen))
        if seen.any():
            part, panels, tastes_of = task.take(seen), panels[seen], self._individuals()
            strengths, features = self._inputs(part)
            scores[rows] = cast(MixtureFamily, self.results_.family).log_chances(
                part, strengths, features, lambda decisions: tastes_of(panels[decisions])
            )
        return scores

    def _individuals(self) -> Callable[[np.ndarray], Tastes]:
        results = self.results_
        return cast(MixtureFamily, results.family).individuals(results.estimate, results.values)

    def _people(self, task: PrefTask) -> pd.Index:
        """The label of each panel."""
        if task.groups is None and task.kind == "ranking":  # Each ranking is then a person's.
            return pd.RangeIndex(len(task), name="decision")
        if task.groups is None:
            raise TaskError(
                "A person's tastes show in the decisions that they made, but the task does not say "
                "who made which.",
                "groups",
                in_code="Pass groups=, the column of respondents.",
            )
        numbers = np.unique(task.groups)
        return pd.Index(numbers) if task.group_labels is None else task.group_labels[numbers]
