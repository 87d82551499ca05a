"""`drift`: how well each column tells two frames apart."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import did_you_mean, findable
from pref_widgets._progress import fraction_bar
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.blocks import scored_blocks
from pref_widgets.pps.columns import Table, listed, open_table
from pref_widgets.pps.comparison.notes import change_of_form, change_of_values
from pref_widgets.pps.comparison.partners import changed_partners
from pref_widgets.pps.learners import luck_p_values
from pref_widgets.pps.options import Options

# How often two samples of one table show drift in any column.
_FALSE_ALARMS = 0.005
_FEWEST_ROWS = 4
# Of the largest value: with a narrower range, single precision would blur real differences.
_LEAST_SPREAD = 1e-4


def drift(
    train: Any,
    test: Any,
    *,
    columns: Iterable[Hashable] | None = None,
    progress: bool | Callable[[float], None] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Which columns differ between two frames. It needs no target.

    A column's score is its PPS for the frame that a row came from, on equally many rows of each.
    It is 0 where chance could explain it among so many columns, and 1 for a column that only one
    frame has, that is empty in one, or that has another type.

    Parameters
    ----------
    train, test
        The frames, as for `score`.
    columns : list, optional
        The columns to check. The default is those of either frame.
    progress : bool or callable, optional
        As for `select`.
    **options
        `sample` (of each frame), `random_seed`, `types`, `groups`, `catch_errors` and a number as
        `cross_validation`, as for `score`.

    Returns
    -------
    A row for each column, the most changed first: x, ppscore, and note (what changed, or None).
    """
    columns, settings = listed(columns), Options.from_keywords(options)
    settings.require_default_score("Drift is measured")
    if settings.has_splitter:
        raise ValueError("Drift takes a number of folds as cross_validation, not a splitter.")
    options |= {"random_seed": settings.random_seed}
    tables = [_opened(train, "train", options), _opened(test, "test", options)]
    names = _chosen(tables, columns, settings)
    notes = {name: change_of_form(name, *tables) for name in names}
    scores = {name: float(note is not None) for name, note in notes.items()}
    shared = [name for name in names if not notes[name] and _is_readable(tables[0], name)]
    samples = list(zip(tables, _equally_many(tables), strict=True))

    def values(name: Hashable) -> list[pd.Series]:
        return _stored_alike([table.column(name).shown(positions) for table, positions in samples])

    with fraction_bar(progress, "Drift") as report:
        found = _scores(tables[0], shared, values, len(samples[0][1]), report)
    scores |= dict(zip(shared, found.tolist(), strict=True))
    for name in filter(scores.get, shared):
        before, after = values(name)
        notes[name] = change_of_values(before, after, tables[0].column(name).kind, scores[name])
    ordered = [name for name in shared if tables[0].column(name).is_ordered]
    for name, note in changed_partners(samples, ordered, scores).items():
        notes[name] = f"{notes[name]} {note}" if notes[name] else note
    names.sort(key=lambda name: (-scores[name], notes[name] is None))
    return pd.DataFrame(
        {
            "x": pd.Series(np.fromiter(names, object, len(names)), dtype=object),
            "ppscore": np.array([scores[name] for name in names], float),
            "note": pd.Series([notes[name] for name in names], dtype=object),
        }
    )


def _opened(df: Any, argument: str, options: dict[str, Any]) -> Table:
    """A column in `types` need not be in both frames."""
    table = open_table(df, options | {"types": None})
    if table.sampling.n_rows < _FEWEST_ROWS:
        raise ValueError(
            f"Drift needs {_FEWEST_ROWS} rows of each frame, and {argument} has fewer."
        )
    types = {name: it for name, it in (options.get("types") or {}).items() if table.has(name)}
    filled = {name: it for name, it in types.items() if len(table.column(name).examples)}
    return open_table(df, options | {"types": filled}) if filled else table


def _chosen(
    tables: list[Table], columns: list[Hashable] | None, options: Options
) -> list[Hashable]:
    every = list(dict.fromkeys(name for table in tables for name in table.frame.names))
    for name in [*(columns or ()), *(options.types or ())]:
        if not any(table.has(name) for table in tables):
            raise ValueError(f"Neither frame has a column {name!r}.{did_you_mean(name, every)}")
    return every if columns is None else list(dict.fromkeys(map(findable, columns)))


def _is_readable(table: Table, name: Hashable) -> bool:
    return table.column(name).kind != "unsupported" and len(table.column(name).examples) > 0


def _equally_many(tables: list[Table]) -> list[Array]:
    """Positions in each table, so that a score does not depend on their sizes."""
    positions = [table.first_positions() for table in tables]
    size = min(map(len, positions))
    return [
        it.take(table.sampling.shuffle(len(it))[:size])
        for it, table in zip(positions, tables, strict=True)
    ]


def _stored_alike(samples: list[pd.Series]) -> list[pd.Series]:
    """Without the differences that only storage makes: time zones, and a float's last digits."""
    kinds = {it.dtype.kind for it in samples}
    if kinds == {"M"} and samples[0].dtype != samples[1].dtype:
        return [pd.to_datetime(it, utc=True) for it in samples]
    if kinds != {"f"}:
        return samples
    floats = [it.to_numpy(float, na_value=np.nan) for it in samples]
    pooled = np.concatenate(floats)
    pooled = pooled[np.isfinite(pooled)]
    if not len(pooled) or np.ptp(pooled) < _LEAST_SPREAD * np.abs(pooled).max():
        return samples
    return [
        pd.Series(np.ldexp(digits.astype(np.float32).astype(float), exponents))
        for digits, exponents in map(np.frexp, floats)
    ]


def _scores(
    first: Table,
    names: list[Hashable],
    values: Callable[[Hashable], list[pd.Series]],
    n_rows: int,
    report: Callable[[float], None],
) -> Array:
    """Those of a table of both samples, whose columns are numbered and end in the row's frame."""
    stacked, types = {}, {}
    for at, name in enumerate([*names, *([first.groups.name] if first.groups else [])]):
        report(0.5 * at / max(len(names), 1))
        before, after = values(name)
        if before.dtype != after.dtype and first.column(name).kind == "categorical":
            before, after = before.astype(object), after.astype(object)
        stacked[at] = pd.concat([before, after], ignore_index=True)
        if first.column(name).kind == "categorical":
            types[at] = "categorical"
    groups, frame = len(names) if first.groups else None, len(stacked)
    stacked[frame] = pd.Series(np.arange(2 * n_rows) < n_rows)
    options = vars(first.options) | {"sample": None, "types": types, "groups": groups}
    table, scores = open_table(pd.DataFrame(stacked, copy=False), options), np.zeros(len(names))
    for x, _, block in scored_blocks(table, range(len(names)), [frame], None):
        scores[x] = np.nan_to_num(block.ppscore)
        report(0.5 + 0.5 * x.max() / len(names))
    if scores.any():
        target = table.column(frame)
        p_values = luck_p_values(table, target, scores, len(table.rows(target, target)))
        scores[p_values > _FALSE_ALARMS / len(names)] = 0
    return scores
