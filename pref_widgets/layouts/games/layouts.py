"""Games between two sides, by what decides them."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._names import folded
from pref_widgets._problems import BadRows, TaskError, listing
from pref_widgets._values import as_numbers
from pref_widgets.layouts import names
from pref_widgets.layouts.games.guess import (
    MOST_OUTCOME_LABELS,
    Sides,
    guess_games,
    is_one_plus_a_share,
    names_the_winner,
    winning_words,
)
from pref_widgets.layouts.layout import Call, Layout, Reading, Recipe
from pref_widgets.layouts.meanings import SKIP, Meanings
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.layouts.roles import SHARED_ROLES, Role
from pref_widgets.layouts.sample import Sample
from pref_widgets.task import (
    DRAW,
    FIRST,
    SECOND,
    SHARES,
    TIE_LABELS,
    PairwiseComparisonTask,
    is_unplayed,
    read_meanings,
)

Options = dict[str, Any]
SIDES = (Role("first", "First side", entities=True), Role("second", "Second side", entities=True))


_NO_WINNER = [(DRAW, "a draw"), (SKIP, "leave these rows out")]


class GameLayout(Layout):
    """A subclass says how its games are decided, in `decide`."""

    precedence = 20
    guess = staticmethod(guess_games)

    def decide(self, recipe: Recipe, steps: Preparation, options: Options) -> Call:
        raise NotImplementedError

    def read(self, recipe: Recipe, steps: Preparation, options: Options) -> Call:
        if paired := {one.name: one.columns for one in recipe.features if one.parts}:
            options["paired_features"] = paired
        return self.decide(recipe, steps, options)

    def unexplained(self, sample: Sample, reading: Reading) -> list[Hashable]:
        """Also a column named like a side but for a number: partners may keep their places."""
        sides = [sample[name] for name in reading.entity_columns]
        stems = {side.stem for side in sides if side.is_text and side.says(names.ENTITIES)}
        alike = (c.name for c in sample.columns if c.is_text and c.stem in stems)
        partners = [name for name in alike if name not in reading.columns]
        return list(dict.fromkeys([*super().unexplained(sample, reading), *partners]))

    def tidy(self, reading: Reading, steps: Preparation) -> None:
        super().tidy(reading, steps)
        first, second = reading.entity_columns
        steps.drop_alike(first, second, "with the same entity on both sides")

    def spread_features(self, recipe: Recipe, free: list[Hashable]) -> dict[str, Any]:
        paired = names.paired_columns(free, *recipe.reading.entity_columns)
        return {stem: dict(enumerate(columns)) for stem, columns in paired.items()}


class GamesWithOutcome(GameLayout):
    name = "pairs"
    title = "Games with an outcome"
    sentence = "{first} against {second}, with the outcome in {outcome}"
    roles = (*SIDES, Role("outcome", "Outcome"))

    def meanings(self, sample: Sample, reading: Reading) -> Meanings:
        first, second, outcome = reading.columns
        sides = Sides(sample[first], sample[second])
        if names_the_winner(sample[outcome], sides):
            strays = set(sample.all_labels(outcome)) - sides.first.labels - sides.second.labels
            read = read_meanings(list(strays), outcome, first, second)
            draws = {label for label, meaning in read.items() if meaning == DRAW}
            for side in (first, second):
                if not strays <= draws:
                    strays -= set(sample.all_labels(side))
            found = {label: DRAW if label in draws else None for label in sorted(strays, key=str)}
            return Meanings(_skipping_unplayed(found), _NO_WINNER)
        return label_meanings(sample, outcome, first, second)

    def decide(self, recipe: Recipe, steps: Preparation, options: Options) -> Call:
        """In the plainest terms that the task has for these labels."""
        reading, meanings = recipe.reading, recipe.meanings
        outcome, sides = reading["outcome"], reading.entity_columns
        without_unknown_labels(recipe, steps)
        draws = meanings.labelled(DRAW)
        usual = all(label == 0.5 or folded(label) in TIE_LABELS for label in draws)
        ties = {} if usual else {"tie_labels": draws}
        winners = [meanings.labelled(FIRST), meanings.labelled(SECOND)]
        named = [(v, side) for labels, side in zip(winners, sides, strict=True) for v in labels]
        if all(isinstance(label, str) and folded(label) == folded(side) for label, side in named):
            return _games(reading, outcome, **ties, **options)
        numbers = [set(as_numbers(np.array(labels, dtype=object))) for labels in winners]
        for side, (ones, zeros) in zip(sides, (numbers, numbers[::-1]), strict=True):
            if ones <= {1} and zeros <= {0}:
                flagged = {"target_column_correspondence": side}
                return _games(reading, outcome, **flagged, **ties, **options)
        shares = {label: SHARES[its] for label, its in meanings.by_label.items() if its in SHARES}
        return _games(reading, outcome, outcomes=shares, **options)


class WinnerAndLoser(GameLayout):
    name = "winner_loser"
    title = "Winner and loser"
    sentence = "{first} beat {second}"
    roles = (Role("first", "Winner", entities=True), Role("second", "Loser", entities=True))

    def decide(self, recipe: Recipe, steps: Preparation, options: Options) -> Call:
        return _games(recipe.reading, recipe.reading["first"], **options)


class GamesWithScores(GameLayout):
    name = "scores"
    title = "Games with scores"
    sentence = "{first} against {second}, decided by {first_score} and {second_score}"
    roles = (*SIDES, Role("first_score", "First score"), Role("second_score", "Second score"))

    def decide(self, recipe: Recipe, steps: Preparation, options: Options) -> Call:
        sides, scores = recipe.reading.entity_columns, score_columns(recipe, steps)
        read = PairwiseComparisonTask.from_scores
        return Call(read, alternatives=sides, scores=scores, **options)


class WinCounts(GameLayout):
    name = "counts"
    title = "Counts of wins"
    sentence = (
        "{first} against {second}, with their wins counted in {first_score} and {second_score}"
    )
    roles = (
        *SIDES,
        Role("first_score", "Wins of the first"),
        Role("second_score", "Wins of the second"),
        Role("draws", "Draws", required=False),
    )
    shared_roles = tuple(role for role in SHARED_ROLES if role.name != "weights")

    def decide(self, recipe: Recipe, steps: Preparation, options: Options) -> Call:
        """A row for each kind of result, weighted by how often it happened."""
        reading = recipe.reading
        if _lists_both_sides(steps.table.value, reading.columns):
            first, second = (steps.frame[name].astype("str") for name in reading.entity_columns)
            steps.keep(steps.frame[first.lt(second)], "that repeat a count from the other side")
        table = steps.frame
        shares = dict(zip(reading.columns[2:], (1.0, 0.0, 0.5), strict=False))
        for role in self.shared_roles:
            for name in shares.keys() & reading.columns_of(role.name):
                message = f"Column {name!r} already serves as a count. Choose another."
                raise TaskError(message, role.name)
        result, games = steps.unused("result"), steps.unused("games")
        kept = table.columns.drop(list(shares))
        steps.replace(table.melt(kept, var_name=result, value_name=games))
        return _games(reading, result, outcomes=shares, weights=games, **options)


def _lists_both_sides(table: pd.DataFrame, columns: list[Hashable]) -> bool:
    """Whether each row has a twin with the sides, and their wins, the other way round."""
    first, second, won, lost, *draws = columns
    if table[won].dtype.kind not in "iuf" or table[won].sum() != table[lost].sum():
        return False
    ours, theirs = (
        Counter(table[order].itertuples(index=False, name=None))
        for order in (columns, [second, first, lost, won, *draws])
    )
    return ours == theirs


def _games(reading: Reading, outcome: Hashable, **options: Any) -> Call:
    return Call(PairwiseComparisonTask, reading.entity_columns, outcome, **options)


def label_meanings(
    sample: Sample, outcome: Hashable, first: Hashable, second: Hashable
) -> Meanings:
    """For an outcome that holds labels such as H, D and A, and not the winner's name."""
    if is_one_plus_a_share(sample[outcome]):
        return Meanings({}, [])
    labels = sorted(sample[outcome].labels, key=str)
    if len(labels) <= MOST_OUTCOME_LABELS:
        labels = sample.all_labels(outcome)
    won = [(FIRST, f"{first} won"), (SECOND, f"{second} won")]
    found = read_meanings(labels, outcome, first, second)
    return Meanings(_skipping_unplayed(found), won + _NO_WINNER)


def _skipping_unplayed(meanings: dict[Any, Any]) -> dict[Any, Any]:
    return {label: SKIP if is_unplayed(label) else its for label, its in meanings.items()}


def without_unknown_labels(recipe: Recipe, steps: Preparation) -> None:
    """Rows whose outcome is not understood go only on request."""
    outcome, unknown = recipe.reading["outcome"], recipe.meanings.labelled(None)
    if unknown and not recipe.drop_incomplete:
        message = f"Column {outcome!r} holds {listing(unknown)}, of unknown meaning."
        rows = np.flatnonzero(steps.table.value[outcome].isin(unknown))
        raise TaskError(
            f"{message} Say who won, or choose another column.",
            "target",
            bad_rows=BadRows(rows, "") if len(rows) < len(steps.table.value) else None,
        )
    steps.drop_labels(outcome, unknown)


def score_columns(recipe: Recipe, steps: Preparation) -> list[Hashable]:
    """Where each side's result is in words, a win scores 1 and all else 0."""
    scores = [recipe.reading["first_score"], recipe.reading["second_score"]]
    columns = [recipe.sample[name] for name in scores]
    if wins := {word for column in columns if column.is_text for word in winning_words(column)}:
        for name in scores:
            steps.recode(name, {one: int(one in wins) for one in recipe.sample.all_labels(name)})
    return scores
