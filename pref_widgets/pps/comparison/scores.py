"""Whether scores hold in a second table."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._frames import column_names, is_vector
from pref_widgets.pps.api import score_all
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import listed, open_table, with_columns
from pref_widgets.pps.results import numbered


def compare(
    train: Any,
    test: Any,
    y: Any,
    *,
    columns: Iterable[Hashable] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Each feature's score for `y` in two frames, largest change first.

    See `differences` for a feature that has no score in one of them.

    Parameters
    ----------
    train, test
        The frames, as for `score`.
    y
        The target's name, or a pair of Series or arrays: its values in `train` and in `test`.
    columns
        The features. The default is all the columns that both frames have.
    n_jobs, progress, **options
        As for `matrix`.

    Returns
    -------
    A row for each feature: x, train, test and difference (train minus test).
    """
    columns = listed(columns)
    train, test, y = _with_targets(train, test, y)
    wanted = columns and [*columns, y]
    first = open_table(train, options, wanted)
    second = open_table(test, options | {"random_seed": first.options.random_seed}, wanted)
    if columns is None:
        in_test = set(second.frame.names)
        columns = [name for name in first.frame.names if name in in_test]
    for table in (first, second):
        features = table.others(columns, y)
    kinds = [table.column(y).kind for table in (first, second)]
    if kinds[0] != kinds[1]:
        raise ValueError(
            f"{y!r} is {kinds[0]} in train and {kinds[1]} in test, so the scores would not be "
            "comparable. Give it one type with types=."
        )
    before, after = (
        score_all(table, features, [y], "df", False, n_jobs, progress) for table in (first, second)
    )
    both = differences(before.assign(test=after["ppscore"]), after)
    return both.rename(columns={"ppscore": "train"})[["x", "train", "test", "difference"]]


def _with_targets(train: Any, test: Any, y: Any) -> tuple[Any, Any, Hashable]:
    """Both frames with the target as a column, and its name."""
    if is_vector(y):
        raise TypeError(
            "Two frames need two targets: pass y=(y_train, y_test), or a column's name."
        )
    if not (isinstance(y, tuple | list) and len(y) == 2 and all(map(is_vector, y))):
        return train, test, y
    train, (name,) = with_columns(train, y=y[0])
    return train, with_target(test, y[1], name)[0], name


def with_target(df: Any, values: Any, name: Hashable) -> tuple[Any, Hashable]:
    """A second frame with the target's values under the first frame's name, and their own name."""
    df, (own_name,) = with_columns(df, y=values)
    if own_name != name and name in column_names(df):
        raise ValueError(f"The second frame already has a column {name!r}, the target's name.")
    return df if own_name == name else df.rename(columns={own_name: name}), own_name


def differences(scores: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """Set each score beside the same pair's in another table.

    A pair that only one table can score, such as a feature that is all missing in the other, has
    no power in that other. The difference is NaN where neither can, where `other` lacks the pair,
    and where the target is numbers in one and classes in the other.

    Parameters
    ----------
    scores, other
        Results of `matrix` or `predictors`.

    Returns
    -------
    `scores` with the columns other and difference. One target's rows come largest change first.
    """
    at = _matches(scores, other)
    second = other.reset_index(drop=True).reindex(at)
    ours, theirs = _valid_scores(scores), _valid_scores(second)
    cases = scores["case"].to_numpy(object), second["case"].to_numpy(object)
    both_fitted = scores["metric"].notna().to_numpy() & second["metric"].notna().to_numpy()
    unlike = both_fitted & (cases[0] != cases[1])
    unknown = (at < 0) | unlike | (np.isnan(ours) & np.isnan(theirs))
    difference = np.where(unknown, np.nan, np.nan_to_num(ours) - np.nan_to_num(theirs))
    both = scores.assign(other=theirs, difference=difference)
    if both["y"].nunique(dropna=False) > 1:
        return both
    return both.sort_values(
        "difference", key=abs, ascending=False, kind="stable", ignore_index=True
    )


def _matches(scores: pd.DataFrame, other: pd.DataFrame) -> Array:
    """For each row of `scores`, the position of its pair in `other`, or -1."""
    (x, _), (y, targets) = (
        numbered(np.concatenate([frame[axis].to_numpy(object) for frame in (scores, other)]))
        for axis in "xy"
    )
    pairs = x * len(targets) + y
    theirs = pd.Index(pairs[len(scores) :])
    if not theirs.is_unique:
        raise ValueError("The other scores hold a pair more than once.")
    return theirs.get_indexer(pairs[: len(scores)])


def _valid_scores(scores: pd.DataFrame) -> Array:
    return scores["ppscore"].where(scores["is_valid_score"].eq(True)).to_numpy(float)
