"""The PPS computed the slow, plain way: one scikit-learn fit for each pair and fold."""

import warnings

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


def is_categorical(column):
    return column.dtype.kind not in "iuf"


def design(column):
    if is_categorical(column):
        return pd.get_dummies(column).to_numpy(float)
    return column.to_numpy(float)[:, None]


def weighted_auc(truth, tree, features):
    probabilities = dict(zip(tree.classes_, tree.predict_proba(features).T, strict=True))
    labels, support = np.unique(truth, return_counts=True)
    if len(labels) < 2:
        return np.nan
    nothing = np.zeros(len(truth))
    scores = [roc_auc_score(truth == label, probabilities.get(label, nothing)) for label in labels]
    return np.average(scores, weights=support)


def fold_scores(x, y, splits, metric=None, tree_seed=0):
    # scikit-learn sorts the labels in every call, which is slow for text.
    features = design(x)
    truth = pd.factorize(y, sort=True)[0] if is_categorical(y) else y.to_numpy()
    scores = []
    for train, test in splits:
        model = DecisionTreeClassifier if is_categorical(y) else DecisionTreeRegressor
        tree = model(random_state=tree_seed).fit(features[train], truth[train])
        if not is_categorical(y):
            scores.append(np.abs(truth[test] - tree.predict(features[test])).mean())
        elif metric == "roc_auc":
            scores.append(weighted_auc(truth[test], tree, features[test]))
        else:
            scores.append(f1_score(truth[test], tree.predict(features[test]), average="weighted"))
    return scores


def shuffled_rows(df, x, y, sample=5_000, seed=123):
    rows = df[[x, y]].dropna()
    if len(rows) > sample:
        rows = df[[x, y]].sample(frac=1, random_state=seed).dropna().head(sample)
    return rows.sample(frac=1, random_state=seed)


def default_splits(y, n_folds=4):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about rare classes
        return list((StratifiedKFold if is_categorical(y) else KFold)(n_folds).split(y, y))


def model_score(df, x, y, sample=5_000, n_folds=4, seed=123, metric=None, tree_seed=0):
    """The model's score, and whether a test fold held a category that its training rows lack."""
    rows = shuffled_rows(df, x, y, sample, seed)
    splits = default_splits(rows[y], n_folds)
    scores = fold_scores(rows[x], rows[y], splits, metric, tree_seed)
    return np.nanmean(scores), has_unseen(rows[x], splits)


def has_unseen(x, splits):
    return is_categorical(x) and any(
        not x.iloc[test].isin(x.iloc[train]).all() for train, test in splits
    )
