"""Part-worths: what each level of each attribute adds to a utility, and how much each matters."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pref_widgets._labels import positions_in
from pref_widgets.random_utility.results import FitResults

MOST_BRANDS = 100
BRAND = "alternative"
_MOST_DESIGNED_LEVELS = 12


class Attribute(NamedTuple):
    """Its part-worths are `contrasts @ [effects; entities' total strengths]`, and sum to 0."""

    name: Hashable
    levels: list[Any]
    contrasts: np.ndarray


def brands_of(results: FitResults) -> np.ndarray:
    """The entities whose strengths are part-worths: not positions on a screen, nor none."""
    if (
        results.unlabelled
        or results.task.teams
        or not 0 < results.scaling.n_strengths <= MOST_BRANDS
    ):
        return np.empty(0, np.intp)
    return np.flatnonzero(results.scaling.terms.newcomer)


def _features_of(results: FitResults) -> dict[Hashable, list[int]]:
    """The terms of each feature of the alternatives that has an identified effect of its own."""
    terms = results.scaling.terms
    usable = {
        term.column: number
        for number, term in enumerate(terms.terms)
        if term.level == "alternative" and term.entity is None and results.identified[number]
    }
    columns = {name: terms.encoding.column_names(name) for name in terms.encoding.alternative}
    return {
        name: [usable[column] for column in own]
        for name, own in columns.items()
        if own and all(column in usable for column in own)
    }


def attribute_names(results: FitResults) -> list[Hashable]:
    brand = f"{BRAND} (constant)" if BRAND in results.task.features.names else BRAND
    return [*([brand] if len(brands_of(results)) > 1 else []), *_features_of(results)]


def attributes_of(results: FitResults) -> list[Attribute]:
    task, terms, brands = results.task, results.scaling.terms, brands_of(results)
    n_terms, attributes = len(terms.names), []
    width = n_terms + (len(results.entities) if len(brands) else 0)
    if len(brands) > 1:
        name, levels = attribute_names(results)[0], results.entities[brands].tolist()
        attributes.append(Attribute(name, levels, np.eye(width)[n_terms + brands]))
    products = task.truth.codes != positions_in(task.entities, [task.no_choice])
    for name, numbers in _features_of(results).items():
        frequencies = terms.encoding.alternative[name]
        if frequencies is None:
            levels = _levels(task.features.alternative[name][products])
            amounts = np.array(levels, dtype=float)[:, None]
        else:
            levels, amounts = frequencies.index.tolist(), np.eye(len(frequencies))[:, 1:]
        contrasts = np.zeros((len(levels), width))
        contrasts[:, numbers] = amounts
        attributes.append(Attribute(name, levels, contrasts))
    return [one._replace(contrasts=one.contrasts - one.contrasts.mean(0)) for one in attributes]


def _levels(values: np.ndarray) -> list[Any]:
    """A design's own levels or, for a measured quantity, the ends and middle of its usual range."""
    levels = pd.unique(values)
    if len(levels) > _MOST_DESIGNED_LEVELS:
        usual = np.unique(np.quantile(values, [0.05, 0.5, 0.95], method="nearest"))
        levels = usual if len(usual) > 1 else np.array([values.min(), values.max()])
    return [int(level) if level.is_integer() else level for level in np.sort(levels).tolist()]


def worths(results: FitResults, with_brands: bool) -> tuple[np.ndarray, np.ndarray]:
    """[Effects; total strengths] x points of taste, and each point's share of the people."""
    family = results.family
    effects, departures, weights = family.population(results.values)
    if not with_brands:
        return effects, weights[0]
    totals = results.strengths[:, None] + results.scaling.profiles @ effects
    totals[family.varying_entities] += departures
    return np.vstack([effects, totals]), weights[0]


def part_worths(results: FitResults, attributes: list[Attribute]) -> np.ndarray:
    """The population's mean, for each level of each attribute."""
    points, weights = worths(results, len(brands_of(results)) > 0)
    return np.concatenate([one.contrasts @ (points @ weights) for one in attributes])


def importances(results: FitResults, attributes: list[Attribute]) -> np.ndarray:
    """Each person's own, averaged: where people disagree, the mean part-worths would hide it."""
    points, weights = worths(results, len(brands_of(results)) > 0)
    ranges = np.array([np.ptp(one.contrasts @ points, axis=0) for one in attributes])
    return (ranges / ranges.sum(axis=0).clip(1e-300)) @ weights
