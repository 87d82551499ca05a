"""Whether the default PPS sees real predictors, beside ppscore and mutual information.

python -m benchmarks.pps_quality [first] [second]

The yardstick is the held-out skill of a small boosted model on one feature: log-loss skill for
two classes and R² for numbers. Exits with 1 if the default misses a bound.
"""

import sys
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
import ppscore
from scipy.stats import spearmanr
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.feature_selection import mutual_info_classif, mutual_info_regression
from sklearn.model_selection import KFold, StratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.pps_tables import real
from benchmarks.timing import TOY, named_or_all, print_table, sized
from pref_widgets import pps

ROWS = sized(5_000, 300)
REAL_SKILL, REAL_STANDARD_ERRORS = 0.01, 3
ZERO, VISIBLE = 0.005, 0.02
MOST_ZEROS, MOST_FALSE = 0.02, 0.005
BOOSTING = {"max_iter": 50, "max_depth": 3, "early_stopping": False}

# The learner was designed on the first set. The second was picked afterwards.
SETS = {
    "first": [
        ("modeldata", "mlc_churn", "churn"),
        ("modeldata", "wa_churn", "churn"),
        ("modeldata", "credit_data", "Status"),
        ("modeldata", "attrition", "Attrition"),
        ("modeldata", "lending_club", "Class"),
        ("modeldata", "ames", "Sale_Price"),
        ("ISLR", "Default", "default"),
        ("ISLR", "Caravan", "Purchase"),
        ("AER", "HMDA", "deny"),
        ("AER", "CreditCard", "card"),
        ("AER", "PSID7682", "wage"),
        ("AER", "Affairs", "affairs"),
        ("AER", "DoctorVisits", "visits"),
        ("AER", "NMES1988", "hospital"),
        ("DAAG", "nassCDS", "dead"),
        ("openintro", "email", "spam"),
        ("survival", "flchain", "death"),
        ("wooldridge", "mroz", "inlf"),
        ("nycflights13", "flights", "arr_delay"),
        ("stevedata", "gss_wages", "realrinc"),
        ("Ecdat", "MedExp", "med"),
        ("sklearn", "breast_cancer", "target"),
        ("sklearn", "diabetes", "target"),
    ],
    "second": [
        ("ISLR", "Wage", "wage"),
        ("ISLR", "OJ", "Purchase"),
        ("MASS", "Boston", "medv"),
        ("modeldata", "stackoverflow", "Remote"),
        ("modeldata", "cells", "class"),
        ("AER", "RecreationDemand", "trips"),
        ("wooldridge", "loanapp", "approve"),
        ("ggplot2", "diamonds", "price"),
        ("Ecdat", "Computers", "price"),
        ("openintro", "ncbirths", "weight"),
    ],
}
LEAST_SPEARMAN = {"first": 0.92, "second": 0.87}


def load(package: str, item: str, target: str) -> pd.DataFrame:
    if package == "sklearn":
        df = getattr(datasets, f"load_{item}")(as_frame=True).frame
    else:
        df = real(package, item)
    df = df.dropna(subset=target)
    return df.sample(min(ROWS, len(df)), random_state=0).reset_index(drop=True)


def as_numbers(column: pd.Series) -> tuple[np.ndarray, bool]:
    """The column for scikit-learn, and whether it holds labels. The rarest labels are pooled."""
    if column.dtype.kind in "iuf":
        return column.to_numpy(float), False
    ranks = {label: min(rank, 250) for rank, label in enumerate(column.value_counts().index)}
    return column.map(ranks).to_numpy(float), True


def yardstick(feature: pd.Series, target: pd.Series) -> tuple[float, float]:
    """The feature's held-out skill, and its standard error."""
    x, has_labels = as_numbers(feature)
    x, is_binary = x[:, None], target.nunique() == 2
    y = pd.factorize(target)[0] if is_binary else target.to_numpy(float)
    learner = HistGradientBoostingClassifier if is_binary else HistGradientBoostingRegressor
    splitter = (StratifiedKFold if is_binary else KFold)(4, shuffle=True, random_state=0)
    forecasts = np.empty((2, len(y)))
    for train, test in splitter.split(x, y):
        model = learner(**BOOSTING, categorical_features=[has_labels]).fit(x[train], y[train])
        forecasts[0, test] = y[train].mean()
        forecasts[1, test] = (
            model.predict_proba(x[test])[:, 1] if is_binary else model.predict(x[test])
        )
    naive, fitted = -np.log(np.abs(1 - y - forecasts)) if is_binary else (y - forecasts) ** 2
    gains = (naive - fitted) / naive.mean()
    return gains.mean(), gains.std() / np.sqrt(len(y))


def mutual_information(df: pd.DataFrame, target: str) -> pd.Series:
    is_binary = df[target].nunique() == 2
    estimate = mutual_info_classif if is_binary else mutual_info_regression
    y = pd.factorize(df[target])[0] if is_binary else df[target]
    found = {}
    for name in df.columns.drop(target):
        x, has_labels = as_numbers(df[name])
        x = np.nan_to_num(x, nan=np.nanmin(x) - 1)[:, None]
        found[name] = estimate(x, y, discrete_features=has_labels, random_state=0)[0]
    return pd.Series(found)


def scores_of(predictors: Callable[..., pd.DataFrame]) -> Callable[[pd.DataFrame, str], pd.Series]:
    return lambda df, target: predictors(df, target).set_index("x")["ppscore"]


METHODS = {
    "pref_widgets": scores_of(pps.predictors),
    "ppscore": scores_of(ppscore.predictors),
    "Mutual information": mutual_information,
}


def measure(package: str, item: str, target: str) -> pd.DataFrame:
    """A row for each feature: its yardstick, and each method's score, true and shuffled."""
    df = load(package, item, target)
    skills = {name: yardstick(df[name], df[target]) for name in df.columns.drop(target)}
    found = pd.DataFrame(skills, index=["skill", "error"]).T.assign(table=item)
    shuffled = df.assign(**{target: df[target].sample(frac=1, random_state=1).to_numpy()})
    for method, score in METHODS.items():
        found[method], found[f"{method}, shuffled"] = score(df, target), score(shuffled, target)
    return found


def summarise(found: pd.DataFrame, method: str) -> tuple[pd.Series, float, pd.Series]:
    """Which real predictors score zero, the median Spearman, and which shuffled features show."""
    is_real = found["skill"] >= np.maximum(REAL_SKILL, REAL_STANDARD_ERRORS * found["error"])
    # Skills below 0 all mean "useless", and their order is noise.
    by_table = [
        spearmanr(table["skill"].clip(lower=0), table[method]).statistic
        for _, table in found.groupby("table")
    ]
    median = float(np.median(np.nan_to_num(by_table)))
    return found[method][is_real] < ZERO, median, found[f"{method}, shuffled"] >= VISIBLE


def main() -> int:
    warnings.simplefilter("ignore")
    rows, passes = [], True
    for name in named_or_all(SETS, toy=1):
        with threadpool_limits(1):
            found = pd.concat([measure(*table) for table in sized(SETS[name], SETS[name][6:7])])
        for method in METHODS:
            zeros, median, false = summarise(found, method)
            missed, invented = (f"{each.sum()} of {len(each)}" for each in (zeros, false))
            rows.append([name, method, missed, f"{median:.3f}", invented])
            if method == "pref_widgets":
                passes &= zeros.mean() <= MOST_ZEROS and false.mean() < MOST_FALSE
                passes &= median >= LEAST_SPEARMAN[name]
    header = ["Tables", "Method", "Real predictors at zero", "Median Spearman", "Shuffled at 0.02"]
    print_table(header, rows)
    return 0 if passes or TOY else 1


if __name__ == "__main__":
    sys.exit(main())
