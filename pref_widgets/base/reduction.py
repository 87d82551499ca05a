"""Any task as pairs or as single alternatives, and predictions on pairs as scores again."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pref_widgets._problems import TaskError, option
from pref_widgets.data_processing import PosetVector, RowPairs
from pref_widgets.task import Encoding, PrefTask, require_room

LUCE, INDEPENDENT_TRANSITIVE = "Luce", "independent transitive"


@dataclass
class Alternatives:
    """A row for each offered alternative.

    Parameters
    ----------
    decision : ndarray
        The number of the row's decision.
    alternative : ndarray
        Its entity.
    chosen : ndarray or None
        1 or 0, or 0.5 in a drawn pair. None in prediction.
    weights : ndarray
        Its decision's weight.
    features : DataFrame
        The features, as numbers.
    """

    decision: np.ndarray
    alternative: np.ndarray
    chosen: np.ndarray | None
    weights: np.ndarray
    features: pd.DataFrame


@dataclass
class Pairs:
    """A row per pair: those that a decision placed apart, or in prediction all of them.

    Parameters
    ----------
    decision : ndarray
        The number of the pair's decision.
    first : ndarray
        The entity that was listed first.
    second : ndarray
        The other.
    first_wins : ndarray or None
        1 or 0, or the first's share of the win. None in prediction.
    weights : ndarray
        The decision's weight.
    features : DataFrame
        The decision's features, then each other feature for both sides.
    """

    decision: np.ndarray
    first: np.ndarray
    second: np.ndarray
    first_wins: np.ndarray | None
    weights: np.ndarray
    features: pd.DataFrame


def as_alternatives(task: PrefTask, encoding: Encoding) -> Alternatives:
    truth = task.truth
    owner = truth.segments.owner
    columns = [(name, values[owner]) for name, values in encoding.decision_columns(task).items()]
    columns += encoding.alternative_columns(task).items()
    chosen = None if len(truth.unknown_decisions()) else truth.wins
    features = _frame(columns, len(owner))
    return Alternatives(owner, truth.labels, chosen, task.decision_weights[owner], features)


def as_pairs(
    task: PrefTask, encoding: Encoding, sides: Sequence[Hashable], differences: bool = False
) -> Pairs:
    truth = task.truth
    known = not len(truth.unknown_decisions())
    first, second, decision, share = truth.decided_pairs() if known else truth.all_pairs()
    alternative = encoding.alternative_columns(task)
    require_room(2 * len(alternative), len(first))
    columns = [(name, values[decision]) for name, values in encoding.decision_columns(task).items()]
    if differences:
        columns += [(f"{name}_diff", x[first] - x[second]) for name, x in alternative.items()]
    else:
        for side, rows in zip(sides, (first, second), strict=True):
            columns += [(f"{name}_{side}", values[rows]) for name, values in alternative.items()]
    labels, weights = truth.labels, task.decision_weights[decision]
    return Pairs(
        decision, labels[first], labels[second], share, weights, _frame(columns, len(first))
    )


def _frame(columns: list[tuple[str, np.ndarray]], n_rows: int) -> pd.DataFrame:
    names = pd.Index([name for name, _ in columns])
    if names.has_duplicates:
        name = names[names.duplicated()][0]
        raise TaskError(f"Two features would both be named {name!r}. Rename one.", "features", name)
    return pd.DataFrame(dict(columns), index=pd.RangeIndex(n_rows))


def aggregation(method: str) -> str:
    return option(method, "aggregation_method", (LUCE, INDEPENDENT_TRANSITIVE))


def aggregate(
    offers: PosetVector, blocks: Iterable[tuple[RowPairs, np.ndarray]], method: str
) -> np.ndarray:
    """A log score per row, from blocks of pairs with the log-odds that the first of each wins.

    Independent transitive: an alternative's score is the product of its chances against each other.
    Luce: 1 / (1 + the sum of the odds against it), which for Bradley-Terry is exp(u) / sum(exp(u)).
    """
    losses = np.zeros(len(offers.codes))
    for pairs, log_odds in blocks:
        rows = np.concatenate([pairs.first, pairs.second])
        against = np.concatenate([-log_odds, log_odds])
        low = rows.min(initial=len(losses))
        rows, part = rows - low, losses[low : rows.max(initial=0) + 1]
        if method == INDEPENDENT_TRANSITIVE or offers.segments.width == 2:
            part += np.bincount(rows, np.logaddexp(0, against), len(part))
        else:
            largest = part.copy()
            np.maximum.at(largest, rows, against)
            odds = np.bincount(rows, np.exp(against - largest[rows]), len(part))
            part[:] = largest + np.log(np.exp(part - largest) + odds)
    return -losses
