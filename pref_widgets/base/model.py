"""The base of every model: unpack a task, fit or predict, and pack the result."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import signature
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from pref_widgets._labels import positions_in
from pref_widgets._problems import TaskError, listing, warn
from pref_widgets.base.cutoff import Cutoff
from pref_widgets.base.outcomes import by_column, by_outcome
from pref_widgets.base.progress import Progress
from pref_widgets.base.reduction import LUCE, aggregate, aggregation, as_alternatives, as_pairs
from pref_widgets.base.tags import Note, Tags
from pref_widgets.data_processing import PosetVector, RankingPosetVec, SubsetPosetVec
from pref_widgets.task import Encoding, PrefTask, require_task


class Model(BaseEstimator):
    """Subclass this, and write `fit` and `predict`.

    By default `fit` and `predict` get `Alternatives`, and `predict` returns a utility for each.
    With `pairwise = True` they get `Pairs`, and `predict` returns the probability that the first
    of each pair wins. Either kind then runs on every task.
    """

    pairwise = False
    task_kinds: ClassVar[Collection[str]] = ("pairwise", "choice", "subset", "ranking")

    @classmethod
    def suits(cls, task: PrefTask) -> bool:
        """Whether the model is a natural one for the task. Other tasks still run, by reduction.

        Parameters
        ----------
        task : PrefTask
            The decisions.

        Returns
        -------
        bool
            By default, whether the task's kind is one of `task_kinds`.
        """
        return task.kind in cls.task_kinds

    @property
    def tags(self) -> Tags:
        """What the model can do, as `Tags`. By default its methods tell."""
        return Tags(
            title=type(self).__name__,
            leaderboard=hasattr(self, "leaderboard"),
            coefficients=hasattr(self, "coefficients"),
            unlabelled=hasattr(self, "task_") and bool(self.task_.unlabelled),
            progress="progress" in signature(self.fit).parameters,
        )

    def entity_marks(self) -> dict[str, list[Any]]:
        """The entities that a leaderboard should mark.

        Returns
        -------
        dict
            Lists of entities by mark, such as "unbeaten".
        """
        return {}

    def fit(self, data: Any) -> Any:
        """Learn from the data. With a parameter `progress`, it is handed that of `fit_task`.

        Parameters
        ----------
        data : Alternatives or Pairs
            What `task_unpacker` made of the task.

        Returns
        -------
        object
            It is ignored.
        """
        raise NotImplementedError(f"{type(self).__name__} must define fit(data).")

    def predict(self, data: Any) -> np.ndarray:
        """Predict from the data, which hold no outcomes.

        Parameters
        ----------
        data : Alternatives or Pairs
            What `task_unpacker` made of the task.

        Returns
        -------
        ndarray
            A utility for each alternative, or for each pair the chance that the first wins.
        """
        raise NotImplementedError(f"{type(self).__name__} must define predict(data).")

    def task_unpacker(self, task: PrefTask) -> Any:
        """The task in the form that `fit` and `predict` take.

        Parameters
        ----------
        task : PrefTask
            The decisions.

        Returns
        -------
        Alternatives or Pairs
            Pairs if the model is `pairwise`.
        """
        if self.pairwise:
            return as_pairs(task, self.encoding_, self._sides)
        return as_alternatives(task, self.encoding_)

    def task_packer(
        self, predictions: np.ndarray, task: PrefTask, aggregation_method: str = LUCE
    ) -> PosetVector:
        """What `predict` returned, as rankings, subsets or single choices.

        Parameters
        ----------
        predictions : ndarray
            What `predict` returned.
        task : PrefTask
            The decisions.
        aggregation_method : {"Luce", "independent transitive"}, default="Luce"
            How predictions on pairs become a choice among several.

        Returns
        -------
        PosetVector
            The predicted outcome of each decision.
        """
        scores = self._row_scores(predictions, task, aggregation(aggregation_method))
        truth = task.truth
        if isinstance(truth, RankingPosetVec):
            return truth.with_levels(truth.segments.ranks(-scores))
        if self.cutoff_ is None or truth.paired:
            chosen = np.zeros(len(scores), dtype=bool)
            chosen[truth.segments.argmax(scores)] = True
        else:
            chosen = self.cutoff_.apply(scores, truth.segments)
        return truth.with_levels((~chosen).view(np.int8), SubsetPosetVec)

    def fit_task(self, task: PrefTask, progress: Progress | bool | None = None) -> Self:
        """Fit the model to a task.

        Parameters
        ----------
        task : PrefTask
            The decisions.
        progress : callable or bool, optional
            A long fit calls `progress(done, total)`, which may raise to cancel it. Otherwise a
            bar appears after two seconds: True shows it at once, and False never.

        Returns
        -------
        self
            The fitted model.
        """
        with self._fitting(task) as task:
            options: dict[str, Any] = {"progress": progress} if self.tags.progress else {}
            self.fit(self.task_unpacker(task), **options)
        return self

    @contextmanager
    def _fitting(self, task: PrefTask) -> Iterator[PrefTask]:
        """What comes before and after any model's own fit. It yields the decisions that count."""
        task = require_task(task).answered().counted()
        truth = task.truth
        orders = truth.paired or truth.segments.split_by(truth.levels).count > len(task)
        if len(task) == 0 or not orders:
            raise TaskError("No decision puts any alternative above another.", "target")
        self._fitted = False
        self.task_ = task = task.without_tables()
        self.entities_: pd.Index = task.entities
        self.encoding_ = Encoding(task)
        self.cutoff_: Cutoff | None = None
        self.notes_: list[Note] = [Note(text, severity="info") for text in task.notes]
        yield task
        if task.kind == "subset" and type(self).task_packer is Model.task_packer:
            scores = self._row_scores(self._predict(task), task, LUCE)
            self.cutoff_ = Cutoff.learn(scores, task)
        self._fitted = True

    def predict_task(self, task: PrefTask, aggregation_method: str | None = None) -> PosetVector:
        """Predict rankings for a ranking task, subsets if trained on them, or else one winner.

        Parameters
        ----------
        task : PrefTask
            The decisions.
        aggregation_method : {"Luce", "independent transitive"}, default="Luce"
            How predictions on pairs become a choice among several.

        Returns
        -------
        PosetVector
            The predicted outcome of each decision, for the metrics.
        """
        self._require_fit()
        options = () if aggregation_method is None else (aggregation_method,)
        return self.task_packer(self._predict(task), task, *options)

    def predict_choice_task(self, task: PrefTask, aggregation_method: str = LUCE) -> np.ndarray:
        """The most likely winner of each decision.

        Parameters
        ----------
        task : PrefTask
            The decisions.
        aggregation_method : {"Luce", "independent transitive"}, default="Luce"
            How predictions on pairs become a choice among several.

        Returns
        -------
        ndarray
            An entity for each decision.
        """
        scores = self.predict_scores(task, aggregation_method)
        return task.entities.to_numpy()[task.truth.codes[task.truth.segments.argmax(scores)]]

    def predict_ranking_task(
        self, task: PrefTask, aggregation_method: str = LUCE
    ) -> RankingPosetVec:
        """Each decision's alternatives, from the most to the least likely to win.

        Parameters
        ----------
        task : PrefTask
            The decisions.
        aggregation_method : {"Luce", "independent transitive"}, default="Luce"
            How predictions on pairs become a choice among several.

        Returns
        -------
        RankingPosetVec
            A ranking for each decision.
        """
        scores = self.predict_scores(task, aggregation_method)
        return task.truth.with_levels(task.truth.segments.ranks(-scores), RankingPosetVec)

    def predict_scores(self, task: PrefTask, aggregation_method: str = LUCE) -> np.ndarray:
        """Scores on the scale of log probabilities.

        Parameters
        ----------
        task : PrefTask
            The decisions.
        aggregation_method : {"Luce", "independent transitive"}, default="Luce"
            How predictions on pairs become a choice among several.

        Returns
        -------
        ndarray
            A score for each row of `task.truth`.
        """
        self._require_fit()
        return self._row_scores(self._predict(task), task, aggregation(aggregation_method))

    def predict_proba_rows(self, task: PrefTask, aggregation_method: str = LUCE) -> np.ndarray:
        """The probability that each offered alternative is chosen.

        Parameters
        ----------
        task : PrefTask
            The decisions.
        aggregation_method : {"Luce", "independent transitive"}, default="Luce"
            How predictions on pairs become a choice among several.

        Returns
        -------
        ndarray
            A probability for each row of `task.truth`.
        """
        return self._probabilities(self.predict_scores(task, aggregation_method), task)

    def predict_proba_task(
        self,
        task: PrefTask,
        outcome: Any = None,
        column: Hashable | Sequence[Hashable] = None,
        aggregation_method: str = LUCE,
    ) -> dict[Any, np.ndarray]:
        """Probabilities by entity, or by column of alternatives.

        Parameters
        ----------
        task : PrefTask
            The decisions.
        outcome : entity or list of entities, optional
            Those to give probabilities for, with 0 where they are not offered. By default all.
        column : name or list of names, optional
            In place of `outcome`, columns of alternatives. They give keys such as "team1 is
            preferred".
        aggregation_method : {"Luce", "independent transitive"}, default="Luce"
            How predictions on pairs become a choice among several.

        Returns
        -------
        dict
            For each name, an array with a probability for each decision.
        """
        if outcome is not None and column is not None:
            raise ValueError("Give outcome or column, not both.")
        probabilities = self.predict_proba_rows(task, aggregation_method)
        if column is not None:
            return by_column(task.truth, probabilities, column)
        return by_outcome(task.truth, probabilities, outcome, self.entities_)

    def predict_shares(self, task: PrefTask) -> pd.Series:
        """The share of all decisions that each entity is expected to win.

        Compare it with the shares on a scenario, such as `task.with_feature(...)`.

        Parameters
        ----------
        task : PrefTask
            The decisions.

        Returns
        -------
        Series
            A share for each entity.
        """
        truth, weights = task.truth, task.decision_weights
        expected = self.predict_proba_rows(task) * truth.segments.spread(weights / weights.sum())
        shares = np.bincount(truth.codes, expected, len(truth.entities))
        return pd.Series(shares, index=truth.entities.rename("entity"), name="share")

    def what_if(
        self, entities: Sequence[Any], features: Mapping[Hashable, Any] | None = None
    ) -> pd.Series:
        """Each entity's probability of winning one imagined decision.

        Parameters
        ----------
        entities : sequence
            Those on offer. In a game, the first takes the first column's side.
        features : mapping, optional
            By feature, a value or a value for each entity. The others take their typical
            values.

        Returns
        -------
        Series
            A probability for each of `entities`.
        """
        self._require_fit()
        offer = self.task_.offer(entities, features)
        index = offer.entities[offer.truth.codes].rename("entity")
        return pd.Series(self.predict_proba_rows(offer), index=index, name="probability")

    def __sklearn_is_fitted__(self) -> bool:
        return getattr(self, "_fitted", False)

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted. Call fit_task first.")

    @property
    def _sides(self) -> Sequence[Hashable]:
        return self.task_.truth.columns if self.task_.truth.paired else ("alt1", "alt2")

    def _predict(self, task: PrefTask) -> np.ndarray:
        offers = require_task(task).replace(truth=task.truth.with_levels(None))
        return self.predict(self.task_unpacker(offers))

    def _row_scores(self, predictions: np.ndarray, task: PrefTask, method: str) -> np.ndarray:
        pairs = task.truth.all_pairs() if self.pairwise else None
        predictions = np.asarray(predictions, dtype=float)
        expected = len(task.truth.codes if pairs is None else pairs.first)
        if predictions.shape != (expected,) or np.isnan(predictions).any():
            raise ValueError(
                f"{type(self).__name__}.predict must return {expected:,} numbers, one per row of "
                f"its data, with no NaN. It returned the shape {predictions.shape}."
            )
        if pairs is None:
            return np.nan_to_num(predictions, posinf=1e100, neginf=-1e100)
        return aggregate(task.truth, [(pairs, logit(predictions.clip(1e-15, 1 - 1e-15)))], method)

    def _probabilities(self, scores: np.ndarray, task: PrefTask) -> np.ndarray:
        return task.truth.segments.softmax(scores)

    def _known_entities(self, labels: Any) -> np.ndarray:
        """Each label's number in training, or -1, with one warning for all that are new."""
        known = positions_in(self.entities_, labels)
        if (known < 0).any():
            warn(f"Unseen in training, so taken as average: {listing(labels[known < 0], 10)}.")
        return known
