"""Small tasks and simulated data that the preference tests share."""

import numpy as np
import pandas as pd

from pref_widgets.task import ChoiceTask, PairwiseComparisonTask, RankingTask


def games(rows, **options):
    """A task from (first, second, the first's share of the win) rows."""
    table = pd.DataFrame(list(rows), columns=["a", "b", "y"])
    return PairwiseComparisonTask(table, ["a", "b"], "y", "a", **options)


def choices(offers, chosen, **options):
    table = pd.DataFrame({"offer": [list(offer) for offer in offers], "pick": list(chosen)})
    return ChoiceTask(table, "offer", "pick", **options)


def strengths(model):
    return model.params_.set_index("entity")["learned_strength"]


def simulated_games(n_games=400, n_entities=6, seed=0, effect=0.0, draws=0.0):
    """Columns a, b, y, x_a, x_b; and the true strengths."""
    rng = np.random.default_rng(seed)
    true = np.linspace(-1, 1, n_entities)
    first = rng.integers(n_entities, size=n_games)
    second = (first + rng.integers(1, n_entities, size=n_games)) % n_entities
    x = rng.normal(size=(2, n_games))
    gap = true[first] - true[second] + effect * (x[0] - x[1])
    won = (rng.logistic(size=n_games) < gap).astype(float)
    won[rng.random(n_games) < draws] = 0.5
    return pd.DataFrame({"a": first, "b": second, "y": won, "x_a": x[0], "x_b": x[1]}), true


def game_task(table, features=False, **options):
    options.setdefault("features_to_use", None)
    paired = {"x": ["x_a", "x_b"]} if features else None
    return PairwiseComparisonTask(table, ["a", "b"], "y", "a", paired_features=paired, **options)


def simulated_long(n_decisions=300, n_entities=4, seed=0, spread=0.0, per_person=5, ragged=True):
    """A long table in which utility is strength - price + (0.5 + spread * taste) * quality."""
    rng = np.random.default_rng(seed)
    decision, entity = np.divmod(np.arange(n_decisions * n_entities), n_entities)
    person = decision // per_person
    table = pd.DataFrame(
        {"id": decision, "person": person, "alt": np.array(list("ABCDEFGH"))[entity]}
    )
    table["price"], table["quality"] = rng.normal(size=(2, len(table)))
    table["income"] = rng.normal(size=n_decisions)[decision]
    taste = 0.5 + spread * rng.normal(size=person[-1] + 1)[person]
    table["utility"] = np.linspace(-0.5, 0.5, n_entities)[entity] - table.price
    table["utility"] += taste * table.quality + rng.gumbel(size=len(table))
    if ragged:
        table = table[(entity != decision % n_entities) | (decision % 3 == 0)]
    table = table.reset_index(drop=True)
    table["place"] = table.groupby("id").utility.rank(ascending=False)
    return table.assign(chosen=table.place == 1, liked=table.place <= 2)


def choice_task(table, features=("price", "quality"), chosen="chosen", **options):
    return ChoiceTask.from_long(table, "id", "alt", chosen, list(features), **options)


def ranking_task(table, features=("price", "quality"), **options):
    return RankingTask.from_long(table, "id", "alt", "place", list(features), **options)


def played(rng, true, first, second, advantage=0.0):
    """Games between the entities with these numbers, in the columns of `game_task`."""
    won = rng.logistic(size=len(first)) < true[first] - true[second] + advantage
    return pd.DataFrame({"a": first, "b": second, "y": won * 1.0})


def random_games(rng, true, n_games, advantage=0.0):
    first = rng.integers(len(true), size=n_games)
    second = (first + rng.integers(1, len(true), size=n_games)) % len(true)
    return played(rng, true, first, second, advantage)


def ladder_games(rng, true, each, reach):
    """Every entity challenges `each` of those up to `reach` places above it."""
    first = np.repeat(np.arange(len(true) - 1), each)
    second = np.minimum(first + rng.integers(1, reach + 1, len(first)), len(true) - 1)
    return played(rng, true, first, second)


def coverage(model, true):
    """For entities that are numbers: the share of intervals that hold the centred truth."""
    board = model.leaderboard()
    wanted = true[board.entity.to_numpy(int)]
    return np.mean(abs(wanted - wanted.mean() - board.strength) < (board.upper - board.lower) / 2)


def arena_log(games=3000, models=10, judges=6, slices=3, seed=0, departure=0.0, prompt_noise=0.0):
    """A log with honest judges, and the true strengths by slice. Length has no effect."""
    rng = np.random.default_rng(seed)
    strengths = rng.normal(size=(models, 1)) + departure * rng.normal(size=(models, slices))
    left = rng.integers(models, size=games)
    right = (left + rng.integers(1, models, size=games)) % models
    prompt = rng.integers(10 * slices, size=games)
    by_prompt = np.tile(strengths, 10) + prompt_noise * rng.normal(size=(models, 10 * slices))
    gap = by_prompt[left, prompt] - by_prompt[right, prompt]
    log = pd.DataFrame({"left": left, "right": right, "gap": gap, "prompt": prompt})
    log["won"] = 1.0 * (rng.logistic(size=games) < gap)
    log["category"], log["judge"] = prompt % slices, rng.integers(judges, size=games)
    log[["len_left", "len_right"]] = rng.integers(50, 500, (games, 2))
    return log, strengths - strengths.mean(axis=0)


def arena_task(log, **options):
    return PairwiseComparisonTask(log, ["left", "right"], "won", "left", **options)
