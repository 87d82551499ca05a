"""Each judge against the consensus of the others."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from pref_widgets import random_utility
from pref_widgets._labels import as_list, positions_in
from pref_widgets._names import did_you_mean
from pref_widgets._problems import TaskError, quiet
from pref_widgets.evaluation.judge_curves import Curves, Votes, design_effects, fit_curves
from pref_widgets.task import Features, PrefTask, require_task

MOST_FOLDS = 10
# Judges differ a little, and with many decisions any difference is significant. So a flag also
# needs this much: under 0.4 of the usual reliability, or a side that wins 62% of even games.
LEAST_RELIABILITY = 0.4
MOST_BIAS = 0.5
# Among honest judges, the chance that any is flagged. It leaves room for the tests' approximation.
FALSE_ALARMS = 0.04


class _Verdicts(NamedTuple):
    votes: Votes
    curves: Curves
    design_effect: np.ndarray  # Of each judge's slope.
    usual_slope: float  # NaN where the judges share no opinion.
    unreliable: np.ndarray
    biased: np.ndarray

    @property
    def flagged(self) -> np.ndarray:
        return self.unreliable | self.biased


def judges(task: PrefTask, by: Any, level: float = 0.95) -> pd.DataFrame:
    """Hold each judge against the consensus of the other judges.

    The consensus is a Bradley-Terry fit to the others, without any who are flagged. A judge's
    log-odds of picking the first side are then `position_bias` plus a multiple of the consensus
    gap. Draws count towards the consensus, but not for or against their judge. Intervals and
    flags allow for the task's groups, such as prompts.

    Parameters
    ----------
    task : PrefTask
        Decisions with their outcomes. Choices and rankings count as the pairs that they order.
    by : column name or array-like
        Each decision's judge: one of the task's `groups`, a column of its table, or the labels
        themselves. Decisions with no judge only add to the consensus.
    level : float, default=0.95
        The coverage of the intervals.

    Returns
    -------
    DataFrame
        A row per judge, the flagged first, then by decisions.

        - `judge`, `decisions`.
        - `agreement`: the share of its picks that went to the side which the others rate higher.
        - `position_bias`: in log-odds; positive favours the first side. NaN without sides.
        - `reliability`: how sharply it follows the consensus. 1 is usual here, and 0 is guessing.
        - `flagged`, and the `reason`: a reliability under 0.4 or a bias over 0.5, beyond chance
          for this many judges.
        - An interval for each of the three, such as `agreement_lower` and `agreement_upper`.
    """
    from pref_widgets.random_utility.inference import critical_value

    labels = judge_labels(require_task(task), by)
    task.answered()  # It refuses outcomes that are missing by mistake.
    kept = (task.decision_weights > 0) & task.first_listings
    kept[task.truth.unknown_decisions()] = False
    task, labels = task.take(kept), labels[kept].remove_unused_categories()
    if (count := len(labels.categories)) < 2:
        raise TaskError(f"It takes two judges or more to compare them, not {count}.", "by")
    codes = labels.codes.astype(np.intp)
    found = _verdicts(task, codes, np.zeros(count, bool))
    if found.flagged.any() and (~found.flagged).sum() > 1:
        found = _verdicts(task, codes, found.flagged)

    votes, curves, z = found.votes, found.curves, float(critical_value(level))
    cast = np.where(votes.total(1) > 0, 1, np.nan)
    telling = np.where(votes.total(votes.gap != 0) > 0, 1 / found.usual_slope, np.nan)
    sided = cast if task.has_sides else np.nan
    estimates = {
        "agreement": _agreement(votes, found.design_effect, z),
        "position_bias": [(curves.bias + step * curves.bias_error) * sided for step in (0, -z, z)],
        "reliability": [(curves.slope + k * curves.slope_error) * telling for k in (0, -z, z)],
    }
    counts = np.bincount(codes + 1, task.counts, count + 1)[1:].round().astype(np.int64)
    table = pd.DataFrame({"judge": labels.categories, "decisions": counts})
    table = table.assign(**{name: values[0] for name, values in estimates.items()})
    table["flagged"], table["reason"] = found.flagged, _reasons(task, found)
    for name, (_, lower, upper) in estimates.items():
        table[f"{name}_lower"], table[f"{name}_upper"] = lower, upper
    order = ["flagged", "decisions"]
    return table.sort_values(order, ascending=False, kind="stable", ignore_index=True)


def without_judges(task: PrefTask, by: Any, judges: Iterable[Hashable]) -> PrefTask:
    """Leave out the decisions of some judges.

    Parameters
    ----------
    task : PrefTask
        The decisions.
    by : column name or array-like
        Each decision's judge, as for `judges`.
    judges : list
        The judges to leave out.

    Returns
    -------
    PrefTask
        The other decisions.
    """
    labels, unwanted = judge_labels(require_task(task), by), as_list(judges)
    codes = positions_in(labels.categories, unwanted)
    if (codes < 0).any():
        name = unwanted[codes.argmin()]
        raise TaskError(f"There is no judge {name!r}.{did_you_mean(name, labels.categories)}", "by")
    kept = ~np.isin(labels.codes, codes)
    if not kept.any():
        raise TaskError("Without those judges no decision is left.", "by")
    return task.take(kept)


def judge_labels(task: PrefTask, by: Any) -> pd.Categorical:
    """Each decision's judge."""
    labels = _labels(task, by).remove_unused_categories()
    names = labels.categories
    # Blanks turn a column of whole numbers into floats.
    if names.dtype.kind == "f" and (np.abs(names) < 2**53).all() and not (names % 1).any():
        return labels.rename_categories(names.astype(np.int64))
    return labels


def _labels(task: PrefTask, by: Any) -> pd.Categorical:
    groups, table = task.column_names.get("groups", []), task.primary_table
    if not isinstance(by, Hashable):
        if len(by) != len(task):
            raise TaskError(f"by has {len(by):,} labels for {len(task):,} decisions.", "by")
        return pd.Categorical(by)
    if table is not None and by in table.columns:
        if len(table) != len(task):  # A long table, with a row for each alternative.
            table = task.take(slice(None)).primary_table
            assert table is not None
            table = table.iloc[task.truth.segments.starts]
        return pd.Categorical(table[by])
    if by in groups:
        return task.grouping(by)
    if table is None:
        raise TaskError(
            f"The task has no groups {by!r}, and no table: a model's task_ keeps none. Pass the "
            "task that it was fitted to.",
            "by",
        )
    raise TaskError(f"There is no column {by!r}.{did_you_mean(by, table.columns)}", "by", by)


def _verdicts(task: PrefTask, codes: np.ndarray, suspects: np.ndarray) -> _Verdicts:
    votes, count, sided = _votes(task, codes, suspects), len(suspects), task.has_sides
    trusted = votes.weight * ~suspects[votes.judge]
    pooled = votes._replace(judge=np.zeros_like(votes.judge), weight=trusted, n_judges=1)
    usual = fit_curves(pooled, (1, 0), fit_bias=sided)
    slope, bias = float(usual.slope[0]), float(usual.bias[0])
    curves = fit_curves(votes, (slope, bias), fit_bias=sided)
    of_slope, of_bias = design_effects(votes, curves)
    curves = curves._replace(
        slope_error=curves.slope_error * of_slope**0.5, bias_error=curves.bias_error * of_bias**0.5
    )

    def beyond_chance(fewer: Curves, design_effect: np.ndarray, tests: int) -> np.ndarray:
        """By the likelihood ratio, which also holds for a judge who never picks one side."""
        bar = ndtri(FALSE_ALARMS / (tests * count)) ** 2
        return 2 * (fewer.loss - curves.loss) > bar * design_effect

    unreliable = biased = np.zeros(count, bool)
    if is_shared := slope > 3 * usual.slope_error[0]:
        as_usual = fit_curves(votes, (slope, bias), fit_slope=False, fit_bias=sided)
        unreliable = (curves.slope < LEAST_RELIABILITY * slope) & beyond_chance(
            as_usual, of_slope, 2
        )
    if sided:
        # What all judges share, such as an edge for the home side, is no fault of one.
        biased = np.ones(count, bool)
        for fair in (0, bias):
            unbiased = fit_curves(votes, (slope, fair), fit_bias=False)
            biased &= (np.abs(curves.bias - fair) > MOST_BIAS) & beyond_chance(unbiased, of_bias, 4)
    return _Verdicts(votes, curves, of_slope, slope if is_shared else np.nan, unreliable, biased)


def _votes(task: PrefTask, codes: np.ndarray, suspects: np.ndarray) -> Votes:
    """Each judge's picks, beside the gaps of a fit that saw none of them."""
    weights = np.ones(len(task)) if task.counts is None else task.counts
    plain = PrefTask(task.truth, Features(task.features.alternative), task.counts)
    plain = plain.replace(teams=task.teams)
    # Dealt out by size, so that each fold leaves about as much to fit.
    by_size = np.argsort(-np.bincount(codes + 1, weights, len(suspects) + 1)[1:], kind="stable")
    folds = np.append(np.argsort(by_size) % MOST_FOLDS, -1)[codes]
    trusted = np.append(~suspects, True)[codes]
    first, second, decision, share = task.truth.decided_pairs()
    assert share is not None
    gap = np.zeros(len(share))
    for fold in range(folds.max() + 1):
        if (others := trusted & (folds != fold)).any():
            with quiet():
                model = random_utility.BradleyTerry(position_effect=False)
                utilities = model.fit_task(plain.take(others), progress=False).predict(plain)
            # Judges who draw often make a flatter consensus, so each is brought to one size.
            gaps, own = utilities[first] - utilities[second], folds[decision] == fold
            size = np.sqrt(np.average(gaps**2, weights=weights[decision]))
            gap[own] = gaps[own] / size if size > 1e-6 else 0
    # The pairs of one decision say much the same, so together they count as its size, less one.
    sizes = task.truth.segments.sizes[decision]
    weight = weights[decision] * (sizes - 1) / np.bincount(decision)[decision]
    weight /= np.where(task.kind == "ranking", 1, sizes - 1)
    cast = (share != 0.5) & (codes[decision] >= 0)
    groupings = [groups[decision[cast]] for groups in task.clusters.values()]
    picks = codes[decision][cast], gap[cast], share[cast], weight[cast]
    return Votes(*picks, len(suspects), groupings)


def _agreement(votes: Votes, design_effect: np.ndarray, z: float) -> list[np.ndarray]:
    """The share, and Wilson's interval."""
    count = votes.total(votes.gap != 0)
    agreed = votes.total((votes.gap != 0) * ((votes.gap > 0) == (votes.share > 0.5)))
    agreed, count = agreed / design_effect, np.where(count > 0, count, np.nan) / design_effect
    centre = (agreed + z**2 / 2) / (count + z**2)
    reach = z * np.sqrt(agreed * (count - agreed).clip(0) / count + z**2 / 4) / (count + z**2)
    return [agreed / count, centre - reach, centre + reach]


def _reasons(task: PrefTask, found: _Verdicts) -> np.ndarray:
    first, second = (task.truth.columns or ("the first side", "the second side"))[:2]
    curves, reasons = found.curves, np.full(len(found.biased), "", dtype=object)
    reasons[found.unreliable] = "near guessing"
    reasons[found.unreliable & (curves.slope < -found.usual_slope / 2)] = "contrary"
    reasons[found.biased & (curves.bias > 0)] = f"favours {first}"
    reasons[found.biased & (curves.bias < 0)] = f"favours {second}"
    return reasons
