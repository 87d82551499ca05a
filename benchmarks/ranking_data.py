"""Seeded games, choices and rankings for the model benchmarks."""

import numpy as np
import pandas as pd

from benchmarks.timing import sized


def entity_names(count: int) -> np.ndarray:
    return np.array([f"model-{number}" for number in range(count)], dtype=object)


def arena(n_games: int, n_entities: int, labels: str = "str", seed: int = 1) -> pd.DataFrame:
    """An arena log with one tie in ten. `labels` is a dtype: str, object, category or int."""
    n_games, n_entities = sized((n_games, n_entities), (2_000, 10))
    rng = np.random.default_rng(seed)
    strengths = rng.normal(size=n_entities)
    first = rng.integers(n_entities, size=n_games)
    second = (first + rng.integers(1, n_entities, size=n_games)) % n_entities
    lost = rng.logistic(size=n_games) > strengths[first] - strengths[second]
    outcome = np.where(rng.random(n_games) < 0.1, 2, lost)
    names = np.arange(n_entities) if labels == "int" else entity_names(n_entities)
    words = np.array(["model_a", "model_b", "tie"], dtype=object)
    return pd.DataFrame(
        {
            "model_a": pd.Series(names[first], dtype=labels),
            "model_b": pd.Series(names[second], dtype=labels),
            "winner": pd.Series(words[outcome], dtype="str" if labels == "int" else labels),
        }
    )


def long_choices(n_decisions: int, n_alternatives: int, n_features: int) -> pd.DataFrame:
    """Columns id, alt, chosen and x0, x1..."""
    n_decisions, rng = sized(n_decisions, 300), np.random.default_rng(2)
    decision, alternative = np.divmod(np.arange(n_decisions * n_alternatives), n_alternatives)
    features = rng.normal(size=(len(decision), n_features))
    utility = features @ np.linspace(-1, 1, n_features) + rng.gumbel(size=len(decision))
    best = utility.reshape(n_decisions, n_alternatives).argmax(axis=1)
    table = pd.DataFrame(features).add_prefix("x")
    names = entity_names(n_alternatives)[alternative]
    return table.assign(id=decision, alt=names, chosen=(best[decision] == alternative).astype(int))


def rankings(n_rankings: int, length: int, n_entities: int) -> np.ndarray:
    """Rankings x places, as entity numbers."""
    rng = np.random.default_rng(3)
    strengths = rng.normal(size=n_entities)
    offers = np.array([rng.choice(n_entities, length, replace=False) for _ in range(n_rankings)])
    order = np.argsort(-strengths[offers] - rng.gumbel(size=offers.shape), axis=1)
    return np.take_along_axis(offers, order, axis=1)
