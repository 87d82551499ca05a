"""The batched rules against real scikit-learn trees."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn import model_selection
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from pref_widgets import pps, ppscore
from pref_widgets.pps.learners.folds import FoldMaker
from pref_widgets.pps.learners.tree.peeling import last_classes, last_means
from tests.pps import oracle, tables


def fitted(scores):
    return scores[scores["metric"].notna()].itertuples()


@pytest.mark.parametrize(
    ("n_rows", "missing", "sample", "n_folds", "metric"),
    [
        (37, 0, 5_000, 4, None),
        (150, 0.2, 5_000, 3, None),
        (3_300, 0, 3_200, 2, None),
        (900, 0.3, 100, 5, None),
        (4_000, 0.9, 60, 2, None),
        (120, 0.1, 5_000, 3, "roc_auc"),
    ],
)
def test_matrix_equals_one_tree_for_each_pair(n_rows, missing, sample, n_folds, metric):
    df = tables.mixed(n_rows, seed=n_rows, missing=missing)
    scores = ppscore.matrix(
        df, sample=sample, cross_validation=n_folds, random_seed=7, metric=metric
    )
    n_compared = 0
    for row in fitted(scores):
        expected, unseen = oracle.model_score(df, row.x, row.y, sample, n_folds, 7, metric)
        if not unseen:
            assert row.model_score == pytest.approx(expected, rel=1e-9), (row.x, row.y)
            assert row.n_rows == min(sample, len(df[[row.x, row.y]].dropna()))
            n_compared += 1
    assert n_compared >= 24


@pytest.mark.filterwarnings("ignore:The least populated class")
@pytest.mark.parametrize(
    "splitter",
    [
        model_selection.TimeSeriesSplit(3),
        model_selection.TimeSeriesSplit(3, gap=7, max_train_size=40),
        model_selection.KFold(3),
        model_selection.ShuffleSplit(3, test_size=0.4, random_state=1),
        model_selection.RepeatedKFold(n_splits=2, n_repeats=2, random_state=1),
        model_selection.GroupKFold(3, shuffle=True, random_state=1),
        model_selection.StratifiedKFold(3, shuffle=True, random_state=1),
    ],
    ids=lambda splitter: type(splitter).__name__,
)
def test_splitters_see_the_sample_in_table_order(splitter):
    df = tables.mixed(400, seed=1, missing=0.05).assign(person=np.arange(400) % 17)
    name = type(splitter).__name__
    groups = "person" if "Group" in name else None
    pairs = [("fine", "five"), ("grid", "two"), ("fine", "skewed"), ("two", "grid")]
    for x, y in pairs[: 2 if "Stratified" in name else 4]:
        rows = df.loc[oracle.shuffled_rows(df, x, y, sample=200).index].sort_index()
        splits = splitter.split(rows, rows[y], groups and rows[groups])
        expected = np.mean(oracle.fold_scores(rows[x], rows[y], splits))
        result = ppscore.score(df, x, y, sample=200, cross_validation=splitter, groups=groups)
        assert result["model_score"] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_grouped_folds_are_as_even_as_those_of_group_k_fold(seed):
    generator, _, person = categories(seed, 5 + 9 * seed)
    df = pd.DataFrame({"person": person, "x": generator.permutation(len(person)) / 4})
    table = pps.Scorer(df, groups="person", cross_validation=2 + seed % 4).table
    rows = table.rows(table.column("x"), table.column("x"))
    ours = FoldMaker(table, holdout=True).folds(rows, person, None).splits
    theirs = model_selection.GroupKFold(2 + seed % 4).split(df, groups=person)
    for (train, test), (_, expected) in zip(ours, theirs, strict=True):
        assert not set(person[train]) & set(person[test])
        # Which of two equal groups goes where depends on the version of scikit-learn.
        sizes = [
            sorted(np.unique(person[each], return_counts=True)[1]) for each in (test, expected)
        ]
        assert sizes[0] == sizes[1]


def test_predefined_folds_follow_their_rows_through_sampling():
    df = tables.mixed(300, missing=0.1)
    fold = np.arange(300) % 4 - 1
    rows = df.loc[oracle.shuffled_rows(df, "fine", "grid", sample=100).index].sort_index()
    splits = model_selection.PredefinedSplit(fold[rows.index]).split()
    result = ppscore.score(df, "fine", "grid", 100, model_selection.PredefinedSplit(fold))
    expected = np.mean(oracle.fold_scores(rows["fine"], rows["grid"], splits))
    assert result["model_score"] == pytest.approx(expected)


def categories(seed, n_categories):
    generator = np.random.default_rng(seed)
    sizes = np.minimum(generator.zipf(1.7, n_categories), 10 ** (1 + seed % 3))
    return generator, sizes, np.arange(n_categories).repeat(sizes)


def test_an_unseen_category_gets_the_mean_of_the_last_leaf():
    fits, sizes, means, allowed = [], [], [], []
    for seed in range(120):
        generator, size, category = categories(seed, 3 + seed)
        y = generator.lognormal(sigma=seed % 4 + 0.1, size=len(size))[category] * (-1) ** seed
        tree = DecisionTreeRegressor().fit(np.eye(len(size))[category], y).tree_
        node = parent = 0
        while tree.children_left[node] >= 0:
            parent, node = node, tree.children_left[node]
        # The last split is a coin toss between two categories, which the engine pools.
        allowed.append(tree.value[parent, 0, 0])
        fits += [seed] * len(size)
        sizes += list(size)
        means += list(np.bincount(category, y) / size)
    found = last_means(np.array(fits), np.array(sizes, float), np.array(means))
    np.testing.assert_allclose(found, allowed, rtol=1e-4)


@pytest.mark.parametrize(("n_categories", "least_agreement"), [(12, 1), (40, 1), (300, 0.85)])
def test_an_unseen_category_gets_the_class_of_the_last_leaf(n_categories, least_agreement):
    agreements = []
    for seed in range(30):
        generator, size, category = categories(seed, n_categories)
        shares = generator.dirichlet([1.5, 1.2, 1], len(size))
        y = (generator.random((len(category), 1)) > shares.cumsum(axis=1)[category]).sum(axis=1)
        one_hot = csr_array(np.eye(len(size), dtype=np.float32))[category]
        trees = [DecisionTreeClassifier(random_state=k).fit(one_hot, y) for k in range(4)]
        guesses = {tree.predict(np.zeros((1, len(size))))[0] for tree in trees}
        counts = csr_array((np.ones(len(y)), (category, y)), (len(size), 3))
        found = last_classes(np.zeros(len(size), int), counts).toarray().argmax()
        if len(guesses) == 1:  # otherwise the tree's own answer is a matter of luck
            agreements.append(found in guesses)
    assert len(agreements) >= 15
    assert np.mean(agreements) >= least_agreement


@pytest.mark.parametrize("y", ["skewed", "five"])
@pytest.mark.parametrize("x", ["grid", "two"])
def test_fit_predicts_as_a_tree_trained_on_every_row(x, y):
    df = tables.mixed(200, missing=0.1)
    rows = pps.Scorer(df, learner="tree").fit(x, y).rows
    expected = df[[x, y]].dropna()
    assert rows.index.tolist() == expected.index.tolist()
    assert rows[["x", "y"]].to_numpy().tolist() == expected.to_numpy().tolist()
    tree = DecisionTreeClassifier() if y == "five" else DecisionTreeRegressor()
    features = oracle.design(expected[x])
    predicted = tree.fit(features, expected[y]).predict(features).tolist()
    assert rows["prediction"].tolist() == (predicted if y == "five" else pytest.approx(predicted))
