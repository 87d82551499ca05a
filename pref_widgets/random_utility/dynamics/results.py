"""A dynamic fit at one moment, in the form that every report of a `UtilityModel` reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._ragged import ForgetsCaches, chunks
from pref_widgets.base import Note
from pref_widgets.random_utility.dynamics.design import lineups
from pref_widgets.random_utility.dynamics.tempering import tempering
from pref_widgets.random_utility.dynamics.trajectories import Trajectories
from pref_widgets.random_utility.family import Family
from pref_widgets.random_utility.inference import Inference, Uncertainty
from pref_widgets.random_utility.likelihoods import random_signs
from pref_widgets.random_utility.results import FitResults
from pref_widgets.random_utility.solver import Estimate
from pref_widgets.task import DataCheck, PrefTask

_MOST_ENTITIES_FOR_A_FULL_ROOT, _COLUMNS_BEYOND = 400, 128
_RANKS_DRAWN = 300_000
_USUAL_PAUSES, _PAUSES_UNTIL_ABSENT = 0.95, 2


@dataclass
class MomentEstimate(Estimate):
    """Its strengths are those of one moment, but whole paths were fitted."""

    n_effective: float = 0.0

    @property
    def alpha(self) -> float:
        return 0.5 / self.prior_variance

    @property
    def n_identified(self) -> int:
        return round(self.n_effective)


@dataclass
class _MomentInference(Inference):
    root: Callable[[], np.ndarray]

    def kind(self, errors: str | None) -> str:
        if errors is not None:
            raise ValueError("Strengths that move have posterior errors only. Leave errors= out.")
        return "posterior"

    def uncertainty(self, errors: str | None) -> Uncertainty:
        self.kind(errors)
        return self._uncertainty

    def bootstrap(self, *_: Any) -> Any:
        raise ValueError("Strengths that move have posterior intervals, and take no bootstrap.")

    @cached_property
    def _uncertainty(self) -> Uncertainty:
        fit = replace(self.fit, posterior_root=self.root())
        return Inference(fit, self.task, self.family).uncertainty(None)


class DynamicResults(FitResults, ForgetsCaches):
    """`estimate` is of the static design. Its strengths are replaced by those at `moment`.

    The zero is the same at every moment: the mean of all entities at the last.
    """

    over_time = True

    def __init__(
        self,
        task: PrefTask,
        family: Family,
        estimate: Estimate,
        check: DataCheck,
        paths: Trajectories,
        moment: float = 1.0,
        absent: bool = True,
    ) -> None:
        self.paths, self.moment, self._all = paths, moment, np.arange(len(paths.debuts))
        self.origin = paths.forecast(self._all, np.ones(len(self._all)))[0].mean()
        means, self.variances = paths.forecast(self._all, np.full(len(self._all), moment))
        # Those who are not listed stand apart, where they take no rank from the others.
        components, self.has_played = estimate.components.copy(), paths.debuts <= moment
        self.is_listed = self.has_played if absent else self.has_played & ~self.is_absent
        components[~self.is_listed] = components.max() + 1
        params = np.append(means - self.origin, paths.rest)
        estimate = replace(
            estimate, params=params, components=np.unique(components, return_inverse=True)[1]
        )
        super().__init__(task, family, estimate, check)
        self.fitted_strengths = self.strengths  # `at` moves the others.
        self.inference = _MomentInference(estimate, task, family, self._root)

    def as_of(self, when: Any, absent: bool = True) -> "DynamicResults":
        if when is None and absent:
            return self
        moment = 1.0 if when is None else float(self.moments([when], end_of_day=True)[0])
        if moment < self.paths.debuts.min():
            raise ValueError(
                f"at={when!r} is before the first decision, at {self.labels_of(self.times[:1])[0]}."
            )
        return DynamicResults(
            self.task, self.family, self.estimate, self.check, self.paths, moment, absent
        )

    def require_listed(self, entities: Sequence[Any]) -> None:
        for name, code in zip(entities, self.entity_numbers(entities), strict=True):
            if not self.is_listed[code]:
                state = "is long absent" if self.has_played[code] else "has yet to play"
                raise ValueError(f"At that time {name!r} {state}.")

    def moments(self, times: Any, end_of_day: bool = False) -> np.ndarray:
        """Users' times on the clock. The `end_of_day` lets a date include its evening's games."""
        values = np.array([self.task.time_of(one) for one in times])
        if end_of_day and self.paths.clock.has_dates:
            day = np.timedelta64(1, "D")
            latest = self.times[(np.searchsorted(self.times, values + day) - 1).clip(0)]
            is_date = values == values.astype("datetime64[D]")
            values = np.where(is_date & (latest < values + day), np.maximum(values, latest), values)
        return self.paths.clock.read(values)

    @cached_property
    def times(self) -> np.ndarray:
        """The task's distinct times."""
        assert self.task.time is not None
        return np.unique(self.task.time)

    def labels_of(self, times: np.ndarray) -> pd.Index:
        """Times as users know them."""
        index, seasons = pd.Index(times), self.task.seasons
        if seasons:
            return pd.CategoricalIndex(index.map(seasons), list(seasons.values()), ordered=True)
        is_whole = times.dtype.kind == "f" and not (times % 1).any()
        return index.astype(np.int64) if is_whole else index

    def times_at(self, moments: np.ndarray) -> np.ndarray:
        """The task's time for each moment at which it has a decision."""
        return self.times[np.searchsorted(self.paths.clock.read(self.times), moments - 2.0**-32)]

    def centred(self, strengths: np.ndarray) -> np.ndarray:
        return strengths

    def leads(self, codes: np.ndarray) -> np.ndarray:
        variances = self.variances[codes]
        return super().leads(codes) * tempering(variances[:, None] + variances)

    def rank_ranges(
        self, root: np.ndarray, level: float, degrees: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """From the ranks in draws of the posterior. Those who never met are in no sure order."""
        components, n_present = self.estimate.components, np.count_nonzero(self.is_listed)
        count = int(np.clip(_RANKS_DRAWN // len(components), 200, 4000))
        normals = np.random.default_rng(0).standard_normal((count // 2, root.shape[1]))
        moves = normals @ root.T
        lags = np.vstack([moves, -moves]) - self.standings
        order = np.argsort(lags + components * 2 * np.ptp(lags) if components.any() else lags)
        places = np.empty(order.shape[::-1], dtype=np.int32)
        places[order, np.arange(len(order))[:, None]] = np.arange(len(components))
        places.sort()
        tail, sizes = int((1 - level) / 2 * len(order)), np.bincount(components)
        ends = np.cumsum(sizes)[components]
        above, below = places[:, tail] - ends + sizes[components], ends - 1 - places[:, -1 - tail]
        return 1 + above, n_present - below

    def finished_leaderboard(self, table: pd.DataFrame, order: np.ndarray) -> pd.DataFrame:
        careers, now = self.paths.design.careers, np.full(len(order), self.moment)
        played = careers.played_until(order, now)
        table = table.assign(
            comparisons=played if (played % 1).any() else played.astype(np.int64),
            last_played=self.labels_of(self.times_at(self._last_played[order].clip(0, 1))),
            absent=self.is_absent[order],
        )
        return table[self.is_listed[order]].reset_index(drop=True)

    @cached_property
    def _last_played(self) -> np.ndarray:
        careers = self.paths.design.careers
        counts = careers.count_until(self._all, np.full(len(self._all), self.moment))
        return careers.keys[counts - 1] - 2.0 * self._all

    @cached_property
    def is_absent(self) -> np.ndarray:
        """Whether each has been away far longer than a usual pause, or an off-season."""
        careers, clock = self.paths.design.careers, self.paths.clock
        pauses = np.diff(careers.keys)
        pauses[careers.starts[1:-1] - 1] = 0
        usual = np.quantile(pauses[pauses > 0], _USUAL_PAUSES) if pauses.any() else 0
        least = min(1 / clock.length, 1 / 3) if clock.has_dates else 0.1
        away = self._last_played[self.has_played].max() - self._last_played
        return self.has_played & (away > max(_PAUSES_UNTIL_ABSENT * usual, least))

    def notes(self) -> list[Note]:
        clock, motion = self.paths.clock, self.paths.motion
        unit = (
            "a year" if clock.has_dates else "a season" if self.task.seasons else "a unit of time"
        )
        text = f"Strengths drift by about {np.sqrt(motion.drift / clock.length):.2g} in {unit}."
        if self.paths.hidden_drift:
            text = "The results show no drift in strengths. The intervals allow for a little."
        if self.paths.design.is_newcomer.any():
            text += f" Newcomers start at {self.paths.newcomer_start - self.origin:.2f}."
        return [*super().notes(), Note(text, "prior", "info")]

    def strengths_at(self, codes: np.ndarray, moments: np.ndarray) -> np.ndarray:
        """The leaderboard's strength and standard error, for each entity at its moment."""
        paths, found = self.paths, np.empty((2, len(codes)))
        for part in chunks(len(codes), 1 << 13):
            reading, carried = paths.read(codes[part], moments[part]), self._carried[codes[part]]
            own, shared = paths.uncertainty(reading, moments[part])
            shared += carried @ self._rest_root
            means = paths.means(codes[part], reading) - self.origin + carried @ paths.rest
            found[:, part] = means, np.sqrt(own + np.vecdot(shared, shared))
        return found

    @cached_property
    def _rest_root(self) -> np.ndarray:
        """The terms', widened where the task's groups disagree on them."""
        root = self.paths.rest_root
        variances = wanted = np.vecdot(root, root)
        for groups in self.task.clusters.values():
            if groups is not self.task.twins:
                wanted = np.maximum(wanted, self.paths.clustered_variances(groups))
        return root * np.sqrt(wanted / variances)[:, None]

    def _root(self) -> np.ndarray:
        paths, n = self.paths, len(self._all)
        now = np.full(n, self.moment)
        own, shared = paths.uncertainty(paths.read(self._all, now), now)
        if n <= _MOST_ENTITIES_FOR_A_FULL_ROOT:
            # About their mean, one's gain is a little of every other's loss.
            apart = np.diag(np.sqrt(own)) - np.sqrt(own) * self.has_played / max(
                self.has_played.sum(), 2
            )
        else:
            apart = random_signs(np.random.default_rng(0), (n, _COLUMNS_BEYOND))
        apart *= np.sqrt(own / np.vecdot(apart, apart))[:, None]
        return np.block(
            [[shared, apart], [self._rest_root, np.zeros((len(paths.rest), apart.shape[1]))]]
        )


def forecast_utilities(
    results: DynamicResults, task: PrefTask, codes: np.ndarray, effects: np.ndarray
) -> np.ndarray:
    """For each row, drawn towards its rivals' as far as they are in doubt at the decision's time.

    `codes` are the numbers in training of the task's entities, and `effects` what features add.
    """
    segments, paths = task.truth.segments, results.paths
    rows, entities = lineups(task)
    moments = np.ones(len(task)) if task.time is None else paths.clock.read(task.time)
    means, variances = paths.forecast(codes[entities], moments[segments.owner[rows]])
    means += np.append(results.strengths - results.fitted_strengths, 0)[codes[entities]]
    means, variances = (np.bincount(rows, it, segments.n_rows) for it in (means, variances))
    if (changes := paths.home_changes(moments)).any():
        terms = results.scaling.terms.matrix(task, np.full(segments.n_rows, -1))
        means += paths.edge_weights @ terms * segments.spread(changes)
    doubt = segments.spread(2 * segments.sum(variances) / segments.sizes)
    return segments.centre(means + effects) * tempering(doubt)
