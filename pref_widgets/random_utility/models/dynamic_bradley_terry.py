"""Bradley-Terry with strengths that move through time."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import as_list, positions_in
from pref_widgets._problems import TaskError, listing, option, warn
from pref_widgets.base import Tags
from pref_widgets.random_utility import dynamics
from pref_widgets.random_utility.family import PairFamily
from pref_widgets.random_utility.fitting import FitOptions
from pref_widgets.random_utility.leaderboard import SCALES
from pref_widgets.random_utility.models.bradley_terry import GamesModel
from pref_widgets.random_utility.position import is_identified
from pref_widgets.random_utility.scaling import Scaling
from pref_widgets.random_utility.solver import Steps
from pref_widgets.random_utility.terms import Terms
from pref_widgets.task import PrefTask

_CLEAR = 2.6  # Standard errors.


@dataclass(repr=False, eq=False)
class DynamicBradleyTerry(GamesModel):
    """Bradley-Terry in which each strength wanders through time, as does a home advantage.

    The task needs `time=`. Reports are of the last time, and predictions of each decision's own
    time, nearer to even odds the less is known of the strengths then.

    Parameters
    ----------
    ties : {"half", "davidson"}, default="half"
        "half" counts a draw as half a win for each side. "davidson" fits the term `tie` and
        predicts draws, so that the two sides' probabilities sum to less than 1.
    position_effect : bool or "auto", default="auto"
        Whether a game's first side has an advantage. "auto" fits one if the task has decision
        features, or if one side wins more often than chance explains.
    drift : float, optional
        The standard deviation of a strength's change in a year, or in one unit of times that are
        not dates. By default it is learnt.
    half_life : float, optional
        The years, or units, in which half of a lead over the average is expected to be lost. By
        default it is learnt with `drift`, and is infinite if that is given.
    newcomer_start : float, optional
        Where those who join later start, if the first entities started around 0. By default it is
        learnt, with how much of it they make up in their first games.
    max_iter : int, optional
        The most steps that the solver takes.
    tol : float, default=0.03
        The solver stops after a step in which no scaled parameter moves by more than this.

    Attributes
    ----------
    drift_, half_life_, newcomer_start_ : float
        As given, or as learnt.
    times_ : Index
        The distinct times of the decisions, in order.
    """

    ties: str = "half"
    position_effect: bool | str = "auto"
    _: KW_ONLY
    drift: float | None = None
    half_life: float | None = None
    newcomer_start: float | None = None
    max_iter: int | None = None
    tol: float = 0.03

    alpha, method, initial_params = None, "Newton-CG", None

    @classmethod
    def suits(cls, task: PrefTask) -> bool:
        """Whether the model is a natural one for a task.

        Parameters
        ----------
        task : PrefTask
            The decisions.

        Returns
        -------
        bool
            Whether they have two or more times.
        """
        return task.time is not None and bool((task.time != task.time[:1]).any())

    @property
    def tags(self) -> Tags:
        """What the model can do, as `Tags`."""
        tags = super().tags
        return replace(tags, title="DynamicDavidson" if tags.draws else tags.title, over_time=True)

    def history(
        self,
        entities: Sequence[Any] | None = None,
        times: Sequence[Any] | int | None = None,
        level: float = 0.95,
        scale: str = "strength",
    ) -> pd.DataFrame:
        """Strengths through time. Each rests on all the games, later ones too.

        Parameters
        ----------
        entities : sequence, optional
            Those to follow. By default all.
        times : sequence or int, optional
            The times, or a number of evenly spaced ones. By default, those at which each entity
            played, and the last of all. No entity has a row before its first decision.
        level : float, default=0.95
            The intervals' coverage.
        scale : {"strength", "elo", "probability"}, default="strength"
            As in `leaderboard`.

        Returns
        -------
        DataFrame
            `entity`, `time`, `strength`, `lower` and `upper`.
        """
        entities = None if entities is None else list(dict.fromkeys(as_list(entities)))
        if not (times is None or isinstance(times, int | np.integer)):
            times = as_list(times)
        scale = option(scale, "scale", SCALES)
        return dynamics.history_table(self._dynamics, entities, times, level, scale)

    def predict(self, task: PrefTask) -> np.ndarray:
        """The utility of each offered alternative, allowing for the doubt in it.

        Parameters
        ----------
        task : PrefTask
            The decisions. Their outcomes are not read. With no times, they follow the last fitted.

        Returns
        -------
        ndarray
            A number for each row of `task.truth`.
        """
        results, labels = self._dynamics, task.teams.players if task.teams else task.entities
        codes = positions_in(results.entities, labels)
        if (codes < 0).any():
            warn(f"Unseen in training, so taken as newcomers: {listing(labels[codes < 0], 10)}.")
        rows = positions_in(self.task_.entities, task.entities)[task.truth.codes]
        effects = results.values[: results.family.n_features] @ results.scaling.terms.matrix(
            task, rows
        )
        return dynamics.forecast_utilities(results, task, codes, effects)

    def absent_entities(self) -> list[Any]:
        """Those that the latest leaderboard marks as long absent.

        Returns
        -------
        list
            Their labels.
        """
        return self._dynamics.entities[self._dynamics.is_absent].tolist()

    @property
    def drift_(self) -> float:
        paths = self._dynamics.paths
        return float(np.sqrt(paths.motion.drift / paths.clock.length))

    @property
    def half_life_(self) -> float:
        paths = self._dynamics.paths
        rate = paths.motion.reversion / paths.clock.length
        return float(np.log(2) / rate) if rate else np.inf

    @property
    def newcomer_start_(self) -> float:
        return self._dynamics.paths.newcomer_start

    @property
    def times_(self) -> pd.Index:
        return self._dynamics.labels_of(self._dynamics.times)

    @property
    def _dynamics(self) -> dynamics.DynamicResults:
        results = (
            self._results
            if self.__sklearn_is_fitted__() or not hasattr(self, "results_")
            else self.results_
        )
        assert isinstance(results, dynamics.DynamicResults)
        return results

    def _estimate(
        self, task: PrefTask, options: FitOptions, report: Callable[[float], None]
    ) -> dynamics.DynamicResults:
        if task.time is None:
            raise TaskError(
                f"{type(self).__name__} needs times. Name their column with time=.", "time"
            )
        position = self.position_effect
        if isinstance(position, str) and position == "auto" and _favours_a_side(task):
            position = True
        self.entities_ = task.teams.players if task.teams else task.entities
        scaling = Scaling(Terms(task, self.encoding_, position, []), len(self.entities_))
        design = scaling.learn(task)
        family = self._family(scaling)
        assert isinstance(family, PairFamily)
        steps = Steps(True, options.max_iter, options.tol, report, accuracy=0.1)
        return dynamics.fit_dynamics(task, family, design, self._given(), steps)

    def _given(self) -> dynamics.Dynamics:
        rules: dict[str, tuple[str, Callable[[Any], Any]]] = {
            "drift": ("a number, 0 or more", lambda value: 0 <= value < np.inf),
            "half_life": ("a number above 0", lambda value: value > 0),
            "newcomer_start": ("a number", np.isfinite),
        }
        for name, (expected, holds) in rules.items():
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Real) and holds(value)):
                raise ValueError(f"{name} must be None or {expected}, not {value!r}.")
        return dynamics.Dynamics(self.drift, self.half_life, self.newcomer_start)


def _favours_a_side(task: PrefTask) -> bool:
    if not task.has_sides:
        return False
    leads, weights = task.truth.first_share - 0.5, task.decision_weights
    return (weights @ leads) ** 2 > _CLEAR**2 * (weights @ leads**2) and is_identified(task)
