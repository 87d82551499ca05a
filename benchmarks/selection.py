"""The speed of `pps.select` and `pps.interactions` beside their peers, and on a wide table.

python -m benchmarks.selection [mrmr] [sequential] [interpret] [wide]

The peers cannot tell where to stop, so they are given the number that `pps.select` kept.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from inspect import getsource
from statistics import median

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.feature_selection import SequentialFeatureSelector

from benchmarks.pps_quality import BOOSTING, SETS, as_numbers, load
from benchmarks.selection_quality import FEWEST_FEATURES, by_mrmr
from benchmarks.timing import (
    best_seconds,
    installed,
    named_or_all,
    peak_megabytes,
    print_table,
    sized,
)
from pref_widgets import pps

# The sequential selector takes many minutes on the others.
SMALL_TABLES = ("CreditCard", "diabetes")
Peer = Callable[[pd.DataFrame, str, int], object]


def planted(n_rows: int, n_features: int) -> pd.DataFrame:
    """Ten columns with effects of their own, two that act as a product, and noise."""
    random = np.random.default_rng(0)
    x = random.normal(size=(n_rows, n_features))
    y = x[:, 0] * x[:, 1] + x[:, 2:12] @ np.linspace(0.2, 0.6, 10) + random.normal(size=n_rows)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def tables() -> Iterator[tuple[str, pd.DataFrame, str]]:
    for package, item, target in sized(SETS["first"], SETS["first"][-1:]):
        if (df := load(package, item, target)).shape[1] > FEWEST_FEATURES:
            yield item, df, target
    yield "planted", planted(*sized((5_000, 100), (200, 12))), "y"


def encoded(df: pd.DataFrame, target: str) -> tuple[np.ndarray, np.ndarray]:
    x = np.column_stack([as_numbers(df[name])[0] for name in df.columns.drop(target)])
    return x, pd.factorize(df[target])[0] if df[target].nunique() == 2 else df[target].to_numpy(
        float
    )


def sequential(df: pd.DataFrame, target: str, k: int) -> object:
    is_binary = df[target].nunique() == 2
    learner = HistGradientBoostingClassifier if is_binary else HistGradientBoostingRegressor
    model = learner(**sized(BOOSTING, {"max_iter": 1}))
    selector = SequentialFeatureSelector(model, n_features_to_select=k, cv=sized(4, 2))
    return selector.fit(*encoded(df, target))


def interpret(df: pd.DataFrame, target: str, _k: int) -> object:
    from interpret.utils import measure_interactions

    features = df.drop(columns=target)
    labels = [name for name in features if features[name].dtype.kind not in "iuf"]
    objective = "log_loss" if df[target].nunique() == 2 else "rmse"
    return measure_interactions(
        features.astype(dict.fromkeys(labels, "category")),
        df[target].to_numpy(),
        objective=objective,
    )


def race(ours: Callable[..., object], peers: dict[str, Peer], only: tuple[str, ...] = ()) -> None:
    rows, ratios = [], []
    for name, df, target in tables():
        if only and name not in only:
            continue
        k = max(1, int(pps.select(df, target)["selected"].sum()))
        own = best_seconds(partial(ours, df, target))
        theirs = [best_seconds(partial(peer, df, target, k), 1) for peer in peers.values()]
        ratios.append([seconds / own for seconds in theirs])
        cells = (f"{seconds * 1000:,.0f} ms, {seconds / own:.1f}x" for seconds in theirs)
        rows.append([name, "{:,} x {}".format(*df.shape), f"{own * 1000:.0f} ms", *cells])
    rows.append(["Median", "", "", *(f"{median(it):.1f}x" for it in zip(*ratios, strict=True))])
    print_table(["Table", "Size", f"pps.{ours.__name__}", *peers], rows)


def wide() -> None:
    shape = sized((5_000, 1_000), (200, 12))
    df, rows = planted(*shape), []
    for function in (pps.select, pps.interactions):
        seconds = best_seconds(partial(function, df, "y", progress=False), 1)
        code = (
            "import numpy as np, pandas as pd\nfrom pref_widgets import pps\n"
            f"{getsource(planted)}\n"
            f"pps.{function.__name__}(planted{shape}, 'y', progress=False)"
        )
        rows.append([function.__name__, f"{seconds:.1f} s", f"{peak_megabytes(code):.0f} MB"])
    print_table(["{:,} x {:,}".format(*shape), "Time", "Peak of the process"], rows)


def main() -> None:
    warnings.simplefilter("ignore")
    parts = named_or_all(["mrmr", "sequential", "interpret", "wide"])
    if "mrmr" in parts and installed("mrmr"):
        default = partial(by_mrmr, n_jobs=sized(-1, 1))
        default(planted(50, 12), "y", 2)  # starts its workers
        race(pps.select, {"mrmr-selection": default, "with n_jobs=1": by_mrmr})
    if "sequential" in parts:
        race(pps.select, {"SequentialFeatureSelector": sequential}, SMALL_TABLES)
    if "interpret" in parts and installed("interpret"):
        race(pps.interactions, {"measure_interactions": interpret})
    if "wide" in parts:
        wide()


if __name__ == "__main__":
    main()
