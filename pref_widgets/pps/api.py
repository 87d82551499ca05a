"""The functions that ppscore has: `score`, `predictors` and `matrix`."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from pref_widgets._problems import option
from pref_widgets._progress import ProgressBar
from pref_widgets.pps.blocks import check_work, scored_blocks
from pref_widgets.pps.columns import Table, listed, open_table, with_columns
from pref_widgets.pps.pair import Pair
from pref_widgets.pps.results import Scores, as_dicts, as_frame


def score(
    df: Any,
    x: Any,
    y: Any,
    sample: int | None = 5_000,
    cross_validation: Any = 4,
    random_seed: int | None = 123,
    invalid_score: Any = 0,
    catch_errors: bool = True,
    *,
    learner: str = "binned",
    metric: str | None = None,
    missing: str | None = None,
    types: dict[Hashable, str] | None = None,
    groups: Hashable | None = None,
    **unknown: Any,
) -> dict[str, Any]:
    """How well column `x` predicts column `y`: from 0 (no better than naive) to 1 (perfectly).

    Parameters
    ----------
    df
        A pandas, Polars, Arrow or Dask frame, or a NumPy array. It is never changed.
    x, y
        The feature and the target: each a column's name, or a Series or array of its values.
    sample
        The most rows to use, or None for all of them.
    cross_validation
        A number of folds, a scikit-learn splitter, which sees the rows in table order, or "time"
        for `TimeSeriesSplit(4)`.
    random_seed
        Seeds sampling and shuffling. None draws a new seed.
    invalid_score
        What to report where no score can be calculated.
    catch_errors
        Whether an error in a pair becomes the case "unknown_error" or is raised.
    learner
        "binned" scores a probability forecast. "tree" is ppscore's recipe, with its numbers.
    metric
        None for the learner's own, or "roc_auc" to score classes and two-valued numbers by AUC.
    missing
        Treat a missing feature value as a "category" of its own, or "drop" its row. None is the
        first for the default learner, and the second for the tree.
    types
        Maps a column to "numeric" or "categorical". "numeric" reads numbers and dates from text.
    groups
        A column whose groups, such as patients, are never split between training and testing.
    **unknown
        Refused, with the name of the nearest option.

    Returns
    -------
    A dict of x, y, ppscore, case, is_valid_score, metric, baseline_score, model_score, model,
    n_rows (the rows used) and error (why the score is invalid, or None).
    """
    options = {
        "sample": sample,
        "cross_validation": cross_validation,
        "random_seed": random_seed,
        "invalid_score": invalid_score,
        "catch_errors": catch_errors,
        "learner": learner,
        "metric": metric,
        "missing": missing,
        "types": types,
        "groups": groups,
    }
    df, (x, y) = with_columns(df, x=x, y=y)
    return Pair(open_table(df, options | unknown, [x, y]), x, y).result


def predictors(
    df: Any,
    y: Any,
    output: str = "df",
    sorted: bool = True,
    *,
    columns: Iterable[Hashable] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Any:
    """Score every other column as a predictor of `y`, best first.

    Parameters
    ----------
    df, y
        The frame and the target, as for `score`.
    output, sorted, columns, n_jobs, progress
        As for `matrix`.
    **options
        As for `score`.

    Returns
    -------
    A row for each feature, with the fields that `score` gives.
    """
    columns = listed(columns)
    df, (y,) = with_columns(df, y=y)
    table = open_table(df, options, columns and [*columns, y])
    return score_all(table, table.others(columns, y), [y], output, sorted, n_jobs, progress)


def matrix(
    df: Any,
    output: str = "df",
    sorted: bool = False,
    *,
    columns: Iterable[Hashable] | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Any:
    """Score every column as a predictor of every column, with one row for each pair.

    Parameters
    ----------
    df
        A frame, as for `score`.
    output
        "df" for a pandas frame, or "list" for a list of dicts.
    sorted
        Whether the highest score comes first.
    columns
        The columns to score. The default is all of them.
    n_jobs
        The number of joblib workers; -1 is one for each core. It never changes a score.
    progress
        Whether to show a progress bar. By default one appears after two seconds.
    **options
        As for `score`.

    Returns
    -------
    A row for each pair, with the fields that `score` gives.
    """
    columns = listed(columns)
    table = open_table(df, options, columns)
    names = table.checked(columns, "columns")
    return score_all(table, names, names, output, sorted, n_jobs, progress)


def score_all(
    table: Table,
    features: Sequence[Hashable],
    targets: Sequence[Hashable],
    output: str,
    best_first: bool,
    n_jobs: int | None,
    progress: bool | None,
) -> Any:
    output = option(output, "output", ("df", "list"))
    best_first = option(best_first, "sorted", (True, False))
    progress = option(progress, "progress", (None, True, False))
    check_work(len(features), len(targets), n_jobs)
    n_pairs = len(features) * len(targets)
    scores = Scores.blank(n_pairs, table.options)
    with ProgressBar(progress, n_pairs, desc="PPS", unit=" pairs") as bar:
        for x, y, block in scored_blocks(table, features, targets, n_jobs):
            scores.put(x * len(targets) + y, block)
            bar.advance(len(x))
    order = np.arange(n_pairs)
    if best_first:
        invalid = table.options.invalid_score
        rank = invalid if isinstance(invalid, int | float) else np.nan  # NaN sorts last
        order = np.argsort(-np.nan_to_num(scores.ppscore, nan=rank), kind="stable")
        scores = scores.take(order)
    x, y = np.divmod(order, max(1, len(targets)))
    present = as_frame if output == "df" else as_dicts
    return present(scores, [*features, *targets], x, y + len(features), table.options)
