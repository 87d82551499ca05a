"""What a fitted random utility model says about its entities and coefficients."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import positions_in
from pref_widgets._names import did_you_mean
from pref_widgets._problems import option
from pref_widgets.base.progress import Progress
from pref_widgets.random_utility.parameters import Parameters
from pref_widgets.random_utility.penalty import centred
from pref_widgets.random_utility.summary import Summary
from pref_widgets.random_utility.tables import (
    best_first,
    critical_value,
    estimates_table,
    normal_interval,
    percentiles,
    rank_ranges,
)
from pref_widgets.task import DataCheck
from pref_widgets.task.check import is_mirrored

MAX_WIN_MATRIX_ENTITIES = 5000
_ELO_CENTRE, _ELO_PER_LOG_ODDS = 1000, 400 / np.log(10)


class Reports(Parameters):
    """`errors` is "classical", "robust" (each decision on its own) or "clustered" (by the task's
    groups). The default is clustered where there are groups, robust where a decision became
    several pairs, and classical otherwise.
    """

    log_likelihood_: float
    notes_: list[str]
    _log_odds_per_strength = 1.0

    def leaderboard(
        self,
        level: float = 0.95,
        reference: Hashable = None,
        scale: str = "strength",
        errors: str | None = None,
        bootstrap: int = 0,
        *,
        random_state: int = 0,
        n_jobs: int | None = None,
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """Entities, best first, with an interval for each one's strength and for its rank.

        Strengths are centred within each component, or measured from the entity `reference`.
        `scale` is "strength", "elo", or "probability" of beating an entity at 0. With `bootstrap`
        rounds, intervals are percentiles of refits on resampled decisions, or groups.
        """
        self._require_fit()
        scale = option(scale, "scale", ("strength", "elo", "probability"))
        origin = None if reference is None else int(self._entity_numbers([reference])[0])
        critical_value(level)
        strengths, components = self._standings(), self._estimate.components
        if bootstrap:
            samples = self._inference.bootstrap(bootstrap, errors, random_state, n_jobs, progress)
            spread, interval = centred(self._total_strengths(samples), components), percentiles
        else:
            spread, interval = self._strength_root(errors, origin), normal_interval
        error, lower, upper = interval(strengths, spread, level)
        order, ranks = best_first(strengths)
        rank_best, rank_worst = rank_ranges(lower, upper, components)
        if origin is not None:
            strengths, spread = strengths - strengths[origin], spread - spread[origin]
            spread[components != components[origin]] = np.nan
            error, lower, upper = interval(strengths, spread, level)
        if scale != "strength":
            rescale = self._elo if scale == "elo" else self._win_chances
            error = error * (rescale(strengths + 1e-4) - rescale(strengths - 1e-4)) / 2e-4
            strengths, lower, upper = map(rescale, (strengths, lower, upper))
        table = {
            "entity": self.entities_,
            "strength": strengths,
            "std_error": error,
            "lower": lower,
            "upper": upper,
            "rank": ranks,
            "rank_best": np.minimum(rank_best, ranks),
            "rank_worst": np.maximum(rank_worst, ranks),
            "comparisons": self._comparisons(),
            "component": components,
        }
        return pd.DataFrame({name: values[order] for name, values in table.items()})

    def rank_entities(self, ascending: bool = True) -> np.ndarray:
        """The entities from the weakest to the strongest, or the reverse."""
        self._require_fit()
        order = best_first(self._standings())[0]
        return self.entities_.to_numpy()[order[::-1] if ascending else order]

    def coefficients(self, errors: str | None = None, level: float = 0.95) -> pd.DataFrame:
        """Every term but the strengths. One that the data cannot identify has no standard error."""
        self._require_fit()
        error = self._errors_of(self._estimates, errors)
        return estimates_table(self._term_names, self._values, error, level, self._no_effect)

    def willingness_to_pay(
        self, price: str, errors: str | None = None, level: float = 0.95
    ) -> pd.DataFrame:
        """What one unit of each other term is worth, in units of the term `price`.

        It is -coefficient / price coefficient, on the means of any that are random.
        """
        self._require_fit()
        names = self._scaling.terms.names
        if price not in names:
            raise ValueError(f"The model has no term {price!r}.{did_you_mean(price, names)}")
        cost = names.index(price)
        if not self._identified[cost]:
            raise ValueError(f"The data do not identify the coefficient of {price!r}.")

        def worth(rest: np.ndarray) -> np.ndarray:
            effects = self._mean_effects(rest)
            return -effects / effects[cost]

        error = self._errors_of(worth, errors)
        values = worth(self._estimate.params[self._scaling.n_strengths :, None])[:, 0]
        return estimates_table(names, values, error, level, np.zeros(len(names))).drop(price)

    def win_matrix(self, entities: Sequence[Any] | None = None) -> pd.DataFrame:
        """The probability that the row's entity beats the column's, all else being equal.

        Entities come best first, unless given. Those in separate components have NaN.
        """
        self._require_fit()
        strengths, components = self._standings(), self._estimate.components
        codes = best_first(strengths)[0] if entities is None else self._entity_numbers(entities)
        if len(codes) > MAX_WIN_MATRIX_ENTITIES:
            raise ValueError(
                f"A win matrix takes up to {MAX_WIN_MATRIX_ENTITIES:,} entities, not "
                f"{len(codes):,}. Name those to compare, with entities=."
            )
        chances = self._win_chances(self._gaps_between(strengths, codes))
        chances[components[codes, None] != components[codes]] = np.nan
        labels = self.entities_[codes]
        return pd.DataFrame(chances, labels.rename("entity"), labels.rename("opponent"))

    def summary(self, errors: str | None = None) -> Summary:
        """Fit statistics, notes on the data, the coefficients and the leaderboard."""
        self._require_fit()
        fit = self._estimate
        statistics = {
            "Decisions": _whole(self.task_.decision_weights.sum(keepdims=True)).item(),
            "Entities": len(self.entities_),
            "Log-likelihood": self.log_likelihood_,
            "Null log-likelihood": self.null_log_likelihood_,
            "McFadden's rho squared": self.rho_squared_,
            "AIC": self.aic_,
            "BIC": self.bic_,
            "alpha": fit.penalty.alpha,
            "Errors": self._inference.kind(errors),
            "Converged": fit.converged,
        }
        notes = self.notes_ + DataCheck(mirrored=is_mirrored(self.task_)).messages
        tables = self.coefficients(errors), self.leaderboard(errors=errors)
        return Summary(type(self).__name__, statistics, notes, *tables)

    @property
    def null_log_likelihood_(self) -> float:
        self._require_fit()
        return -float(self._estimate.likelihood.null_loss())

    @property
    def rho_squared_(self) -> float:
        null = self.null_log_likelihood_
        return 1 - self.log_likelihood_ / null if null else 0.0

    @property
    def aic_(self) -> float:
        self._require_fit()
        return 2 * self._estimate.n_identified - 2 * self.log_likelihood_

    @property
    def bic_(self) -> float:
        self._require_fit()
        per_parameter = float(np.log(self.task_.decision_weights.sum()))
        return per_parameter * self._estimate.n_identified - 2 * self.log_likelihood_

    def _elo(self, strengths: np.ndarray) -> np.ndarray:
        return _ELO_CENTRE + _ELO_PER_LOG_ODDS * self._log_odds_per_strength * strengths

    def _comparisons(self) -> np.ndarray:
        """The decisions in which each entity met another."""
        task = self.task_.merged()
        segments = task.truth.segments
        weights = segments.spread(task.decision_weights * (segments.sizes > 1))
        return _whole(np.bincount(task.truth.codes, weights, len(self.entities_)))

    def _entity_numbers(self, entities: Sequence[Any]) -> np.ndarray:
        codes = positions_in(self.entities_, list(entities))
        if (codes < 0).any():
            name = list(entities)[codes.argmin()]
            raise ValueError(
                f"The model has no entity {name!r}.{did_you_mean(name, self.entities_)}"
            )
        return codes


def _whole(counts: np.ndarray) -> np.ndarray:
    return counts if (counts % 1).any() else counts.astype(np.int64)
