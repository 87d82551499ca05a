"""Scoring one block of features against targets with the default learner."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import Coded, Table
from pref_widgets.pps.learners.binned.auc import fold_aucs
from pref_widgets.pps.learners.binned.bins import Feature
from pref_widgets.pps.learners.binned.chance import design_effects, lucky_auc, lucky_score
from pref_widgets.pps.learners.binned.outcomes import Outcome, OutcomeMaker
from pref_widgets.pps.learners.binned.refinement import Refinement
from pref_widgets.pps.learners.learner import Names, Region
from pref_widgets.pps.learners.ledger import Ledger, is_id, mean_of_folds
from pref_widgets.pps.results import Scores

# Sums differ in their last bits with the batch that a pair is in, and rounding removes that.
DECIMALS = 6
# A pair costs this many times less than one of the tree's, and a column as much as this many pairs.
_CHEAPNESS = 10
_COLUMN_COST = 12


def plan(table: Table, features: Names, targets: Names, n_pairs: int) -> list[Region]:
    shares_rows = table.options.keeps_missing
    thinness = _COLUMN_COST / max(1, min(len(features), len(targets)))
    n_pairs = max(1, int(n_pairs * (_CHEAPNESS if shares_rows else 1) / max(1, thinness)))
    return [(np.arange(len(features)), np.arange(len(targets)), n_pairs)]


def score_block(table: Table, features: Names, targets: Names) -> Scores:
    ledger = Ledger(table, features, targets)
    maker = OutcomeMaker(table)
    for x in _sharing_rows(table, ledger):
        places = np.add.outer(np.multiply(x, len(targets)), np.arange(len(targets)))
        outcomes = {}
        for j, target in enumerate(ledger.targets):
            rows = table.rows(ledger.features[x[0]], target)
            ledger.scores.n_rows[places[:, j]] = len(rows)
            outcome: Outcome | str | Exception = "empty_dataframe_after_dropping_na"
            if len(rows) and any(ledger.features[i] is not target for i in x):
                outcome = ledger.attempt(maker.outcome, target, rows)
            if isinstance(outcome, Outcome):
                outcomes[j] = outcome
            else:
                ledger.settle(places[:, j], outcome)
        if outcomes:
            _score(table, ledger, x, outcomes)
    for i, feature in enumerate(ledger.features):
        if feature in ledger.targets:
            ledger.settle(i * len(targets) + ledger.targets.index(feature), "predict_itself")
    return ledger.scores


def _sharing_rows(table: Table, ledger: Ledger) -> Iterator[list[int]]:
    """Sets of features that have the same rows for any one target."""
    sets = defaultdict(list)
    for i, feature in enumerate(ledger.features):
        sets[table.options.keeps_missing or feature.present_bits(table.sampling.n_rows)].append(i)
    return iter(sets.values())


def _score(table: Table, ledger: Ledger, x: list[int], outcomes: dict[int, Outcome]) -> None:
    refinement = Refinement(table, list(outcomes.values()))
    y = np.array(list(outcomes))
    features, places, wanted = [], [], []
    for i in x:
        feature = ledger.attempt(refinement.feature, ledger.features[i], refinement.rows)
        own_places = i * len(ledger.targets) + y
        if isinstance(feature, Exception):
            ledger.settle(own_places, feature)
            continue
        is_wanted = np.array([ledger.features[i] is not ledger.targets[j] for j in outcomes])
        if not feature.ordered:
            names_rows = _names_rows(feature, refinement)
            ledger.settle(own_places[names_rows], "feature_is_id")
            is_wanted &= ~names_rows
        if is_wanted.any():
            features.append(feature)
            places.append(own_places)
            wanted.append(is_wanted)
    if features:
        chosen, grid = np.array(wanted), np.array(places)
        models, baselines = _validate(table, refinement, features, chosen)
        baselines = np.broadcast_to(baselines, chosen.shape)
        is_ordered = np.array([outcome.ordered for outcome in outcomes.values()])
        for is_regression in (True, False):
            pairs = chosen & (is_ordered == is_regression)
            ledger.record(grid[pairs], is_regression, models[pairs], baselines[pairs])


def _names_rows(feature: Feature, refinement: Refinement) -> Array:
    """For each outcome, whether the feature is an id on its rows."""
    levels = np.empty(feature.n_values + 1)
    return np.array(
        [
            len(levels) >= len(rows) and is_id(Coded(feature.codes.take(rows), levels, False))
            for rows in refinement.rows_of
        ]
    )


def _validate(
    table: Table, refinement: Refinement, features: list[Feature], wanted: Array
) -> tuple[Array, Array]:
    """The model's score, as features by outcomes, and each outcome's baseline.

    A forecast that does no better than luck might is given up for the naive one.
    """
    outcomes = refinement.outcomes
    uses_auc = np.array([table.options.metric == "roc_auc" and not it.ordered for it in outcomes])
    losses, aucs = np.zeros((2, *wanted.shape))
    for x, y, forecast in refinement.batches(features, wanted):
        losses[np.ix_(x, y)] = forecast.losses().mean(axis=2)
        if uses_auc[y].any():
            aucs[np.ix_(x, y)] = mean_of_folds(fold_aucs(forecast))
    baselines = np.array([outcome.baselines.mean() for outcome in outcomes])
    effects = np.ones(wanted.shape)
    if table.groups is not None:
        for at, (outcome, rows) in enumerate(zip(outcomes, refinement.rows_of, strict=True)):
            effects[:, at] = design_effects(table.groups, features, outcome, rows)
    shares = np.divide(losses, baselines, out=np.ones(losses.shape), where=baselines > 0)
    is_real = 1 - shares > effects * [lucky_score(outcome) for outcome in outcomes]
    models = np.where(is_real, np.abs(shares).round(DECIMALS), 1) * baselines
    if uses_auc.any():
        is_real |= aucs - 0.5 > np.sqrt(effects) * [lucky_auc(outcome) for outcome in outcomes]
        aucs = np.where(is_real | np.isnan(aucs), aucs.round(DECIMALS), 0.5)
    return np.where(uses_auc, aucs, models), np.where(uses_auc, 0.5, baselines)
