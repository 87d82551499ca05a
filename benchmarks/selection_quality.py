"""Whether the columns that `pps.select` keeps are enough, beside mRMR and mutual information.

python -m benchmarks.selection_quality [first] [second] [alarms]

Each method chooses on the training rows of a fold, and a boosted model on its columns is tested on
the rest: by AUC for two classes, and R² for numbers. The peers get as many columns as `pps.select`
kept. "alarms" counts the interactions, drift and leaks that are reported where none is planted.
Exits with 1 if it misses a bound.
"""

import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold, StratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.pps_quality import SETS, as_numbers, load, mutual_information
from benchmarks.timing import TOY, installed, named_or_all, print_table, sized
from pref_widgets import pps

FEWEST_FEATURES = 10
FOLDS = sized(4, 2)
BOOSTING = {"max_iter": sized(100, 2), "max_depth": 4, "early_stopping": False}
MOST_LOSS, MOST_KEPT, MOST_ALARMS = 0.01, 0.5, 0.05


def boosted(df: pd.DataFrame, target: str, columns: list[str], test: np.ndarray) -> float:
    """The AUC or R² on the `test` rows of a model that learns from the others."""
    is_binary = df[target].nunique() == 2
    if not columns:
        return 0.5 if is_binary else 0.0
    values, has_labels = zip(*(as_numbers(df[name]) for name in columns), strict=True)
    x, y = np.column_stack(values), pd.factorize(df[target])[0] if is_binary else df[target].array
    learner = HistGradientBoostingClassifier if is_binary else HistGradientBoostingRegressor
    model = learner(**BOOSTING, categorical_features=list(has_labels)).fit(x[~test], y[~test])
    if is_binary:
        return roc_auc_score(y[test], model.predict_proba(x[test])[:, 1])
    return r2_score(y[test], model.predict(x[test]))


def by_mrmr(df: pd.DataFrame, target: str, k: int, n_jobs: int = 1) -> list[str]:
    import mrmr

    features, is_binary = df.drop(columns=target), df[target].nunique() == 2
    labels = [name for name in features if features[name].dtype.kind not in "iuf"]
    y = pd.Series(pd.factorize(df[target])[0], df.index) if is_binary else df[target]
    return (mrmr.mrmr_classif if is_binary else mrmr.mrmr_regression)(
        features.astype(dict.fromkeys(labels, object)),
        y,
        K=k,
        cat_features=labels,
        cat_encoding="target",  # Its default, leave-one-out, gives a label's rows away.
        n_jobs=n_jobs,
        show_progress=False,
    )


def by_mutual_information(df: pd.DataFrame, target: str, k: int) -> list[str]:
    return list(mutual_information(df, target).sort_values(ascending=False).index[:k])


def measure(df: pd.DataFrame, target: str) -> pd.Series:
    """Means over the folds: the share of columns kept, and each method's AUC or R²."""
    features = list(df.columns.drop(target))
    splitter = StratifiedKFold if df[target].nunique() == 2 else KFold
    peers = {"Mutual information": by_mutual_information}
    if installed("mrmr"):
        peers["mRMR"] = by_mrmr
    folds = []
    for train, test in splitter(FOLDS, shuffle=True, random_state=0).split(df, df[target]):
        known, is_tested = df.iloc[train], df.index.isin(test)
        kept = pps.select(known, target).query("selected")["x"].tolist()
        choices = {"All": features, "pps.select": kept}
        choices |= {name: kept and best(known, target, len(kept)) for name, best in peers.items()}
        skills = {name: boosted(df, target, sorted(it), is_tested) for name, it in choices.items()}
        folds.append({"Features": len(features), "Kept": len(kept) / len(features), **skills})
    return pd.DataFrame(folds).mean()


def additive(seed: int) -> pd.DataFrame:
    """Lines, curves and steps, of correlated features or not, for numbers or log odds."""
    random = np.random.default_rng(seed)
    n_rows = sized(random.choice([500, 2_000, 5_000]), 100)
    x = random.normal(size=(n_rows, 10)) + random.integers(2) * random.normal(size=(n_rows, 1))
    shapes = [np.positive, np.sin, np.square, np.sign, np.abs]
    total = sum(random.uniform(0.3, 2) * shapes[random.integers(5)](it) for it in x.T[:4])
    y = total + random.uniform(0.2, 2) * random.normal(size=n_rows)
    if seed % 2:
        y = total + random.logistic(size=n_rows) > np.median(total)
    return pd.DataFrame(x).assign(y=y)


def alarms() -> bool:
    runs = range(sized(200, 2))
    n_interacting = sum(not pps.interactions(additive(seed), "y").empty for seed in runs)
    print(f"{n_interacting} of {len(runs)} additive targets have an interaction.")
    every, n_drifting = sized([*SETS["first"], *SETS["second"]], SETS["first"][-1:]), 0
    for package, item, target in every:
        df = load(package, item, target)  # shuffled
        n_drifting += pps.drift(df[::2], df[1::2])["note"].notna().any()
        if leaks := [x for it in pps.find(df, target) if "leak" in it.kind for x, _ in it.pairs]:
            print(f"In {item}, {target} is leaked by {leaks}.")
    print(f"{n_drifting} of {len(every)} tables drift between two random halves.")
    return n_interacting <= MOST_ALARMS * len(runs) and not n_drifting


def main() -> int:
    warnings.simplefilter("ignore")
    parts = named_or_all([*SETS, "alarms"])
    passes = "alarms" not in parts or alarms()
    for name in filter(SETS.get, parts):
        tables = {
            item: (load(at, item, y), y) for at, item, y in sized(SETS[name], SETS[name][-1:])
        }
        wide = {item: it for item, it in tables.items() if it[0].shape[1] > FEWEST_FEATURES}
        with threadpool_limits(1):
            found = pd.DataFrame({item: measure(*it) for item, it in wide.items()}).T
        means, kept = found.mean(), found["Kept"].median()
        found.loc["Mean"] = means
        print_table([name, *found], list(found.round(3).itertuples()))
        print(f"At the median, {kept:.0%} of the columns are kept.\n")
        passes &= means["All"] - means["pps.select"] < MOST_LOSS and kept <= MOST_KEPT
        passes &= means["pps.select"] >= means.drop(["Features", "Kept", "All"]).max()
    return 0 if passes or TOY else 1


if __name__ == "__main__":
    sys.exit(main())
