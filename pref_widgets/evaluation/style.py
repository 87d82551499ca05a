"""Style control: strengths net of what a longer or better formatted answer wins by itself."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import as_list
from pref_widgets._names import did_you_mean
from pref_widgets._problems import TaskError, listing
from pref_widgets._values import column_kind
from pref_widgets.task import Features, PrefTask, require_task


def with_style(task: PrefTask, style: Mapping[Any, Any]) -> PrefTask:
    """Add each pair of columns, such as the two answers' lengths, as a relative difference.

    The first side leads by (a - b) / (a + b), which lies between -1 and 1 whatever the unit, so a
    few very long answers do not decide the coefficient.

    Parameters
    ----------
    task : PairwiseComparisonTask
        The games.
    style : dict
        For each new feature's name, its two columns in the order of the sides, as in
        ``{"length": ["len_a", "len_b"]}``; or the name of one of the task's `paired_features`.
        A feature of the same name is replaced.

    Returns
    -------
    PairwiseComparisonTask
        The same games, with those features.
    """
    if not require_task(task).truth.paired:
        raise TaskError("Style control needs games between two sides.", "style")
    if not isinstance(style, Mapping):
        example = '{"length": ["len_a", "len_b"]}'
        raise TypeError(f"style must be a dictionary such as {example}, not {style!r}.")
    shares = {}
    for name, source in style.items():
        sizes = _sizes(task, as_list(source))
        total = sizes.sum(axis=1, keepdims=True)
        shares[name] = np.divide(sizes, total, out=np.full(sizes.shape, 0.5), where=total > 0)
    kept = _without_style(task, style).features
    added = {name: values.ravel() for name, values in shares.items()}
    return task.replace(features=Features(kept.alternative | added, kept.decision))


def style_control(model: Any, task: PrefTask, style: Mapping[Any, Any]) -> pd.DataFrame:
    """Rank the entities with and without style control.

    Parameters
    ----------
    model : Model
        A model with a leaderboard. Copies of it are fitted.
    task : PairwiseComparisonTask
        The games.
    style : dict
        Pairs of columns by name, as for `with_style`.

    Returns
    -------
    DataFrame
        A row per entity, best first under control: `entity`, `rank` and `strength` with control,
        `plain_rank` and `plain_strength` without, and the places that control makes it `rise`.
    """
    return ranks_side_by_side(*style_fits(model, task, style))


def style_fits(model: Any, task: PrefTask, style: Mapping[Any, Any]) -> list[Any]:
    """Copies of the model, with style control and without."""
    from sklearn.base import clone

    tasks = with_style(task, style), _without_style(task, style)
    return [clone(model).fit_task(one) for one in tasks]


def ranks_side_by_side(controlled: Any, plain: Any) -> pd.DataFrame:
    columns = ["entity", "rank", "strength"]
    table, before = controlled.leaderboard()[columns], plain.leaderboard()[columns]
    before = before.rename(columns={"rank": "plain_rank", "strength": "plain_strength"})
    table = table.merge(before, on="entity", how="left")
    return table.assign(rise=table["plain_rank"] - table["rank"])


def _without_style(task: PrefTask, style: Mapping[Any, Any]) -> PrefTask:
    used = {*style, *(column for source in style.values() for column in as_list(source))}
    alternative, decision = (
        {name: values for name, values in features.items() if name not in used}
        for features in (task.features.alternative, task.features.decision)
    )
    return task.replace(features=Features(alternative, decision))


def _sizes(task: PrefTask, source: list[Hashable]) -> np.ndarray:
    """Games x sides."""
    features = task.features.alternative
    if len(source) == 1 and isinstance(features.get(source[0]), np.ndarray):
        sizes = features[source[0]].reshape(-1, 2)
    elif len(source) == 2:
        sizes = np.column_stack([_numbers(task, name) for name in source])
    else:
        message = f"A style is two columns or a numeric paired feature, not {listing(source)}."
        raise TaskError(message, "style")
    if (bad := ~(np.isfinite(sizes) & (sizes >= 0))).any():
        name, table = source[bad.any(axis=0).argmax() % len(source)], task.primary_table
        rows = np.flatnonzero(bad.any(axis=1))
        where = listing(rows if table is None else table.index[rows])
        raise TaskError(f"Column {name!r} is missing or negative in rows {where}.", "style", name)
    return sizes


def _numbers(task: PrefTask, name: Hashable) -> np.ndarray:
    if (table := task.primary_table) is None:
        raise TaskError(f"The task has no table to read {name!r} from.", "style", name)
    if name not in table.columns:
        raise TaskError(f"There is no column {name!r}.{did_you_mean(name, table.columns)}", "style")
    if column_kind(table[name], booleans="numeric") != "numeric":
        raise TaskError(f"Column {name!r} does not hold numbers.", "style", name)
    return table[name].to_numpy(float, na_value=np.nan)
