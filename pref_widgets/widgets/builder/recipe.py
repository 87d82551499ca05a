"""From roles to a task, and to the code that makes it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from pref_widgets._names import folded
from pref_widgets._problems import BadRows, listing
from pref_widgets._values import as_numbers
from pref_widgets.task import (
    TIE_LABELS,
    ChoiceTask,
    PairwiseComparisonTask,
    RankingTask,
    TaskError,
    without_bad_rows,
)
from pref_widgets.task.guess import Roles
from pref_widgets.task.guess.candidates import Candidate
from pref_widgets.task.guess.links import Link
from pref_widgets.task.guess.outcomes import DRAW, FIRST, SECOND, SHARES
from pref_widgets.task.guess.wide import WideColumns
from pref_widgets.widgets.builder.meanings import SKIP, Meanings
from pref_widgets.widgets.builder.preparation import Preparation
from pref_widgets.widgets.builder.traced import Traced

Games = Traced.named(PairwiseComparisonTask)
Choices = Traced.named(ChoiceTask)
Rankings = Traced.named(RankingTask)
Options = dict[str, Any]


class Reading(NamedTuple):
    """A task's constructor, and the arguments that follow the table."""

    constructor: Traced
    arguments: tuple[Any, ...]
    options: Options


def _by(constructor: Traced, *arguments: Any, **options: Any) -> Reading:
    return Reading(constructor, arguments, options)


@dataclass(frozen=True)
class Recipe:
    roles: Roles
    meanings: Meanings
    wide: WideColumns | None = None
    features: list[Candidate] = field(default_factory=list)
    secondary: Traced | None = None
    link: Link = field(default_factory=dict)
    separators: dict[Hashable, str] = field(default_factory=dict)  # For lists written as text.
    numbers_as_text: list[Hashable] = field(default_factory=list)
    code_names: dict[Any, str] = field(default_factory=dict)  # For alternatives given as 1, 2, 3.
    split_column: Hashable = None
    drop_incomplete: bool = False
    one_row_per_game: bool = False

    def using(self, features: list[Candidate]) -> "Recipe":
        """With these features, and no step for any other column."""
        used = {name for one in features if not one.secondary for name in one.columns}
        texts = [name for name in self.numbers_as_text if name in used]
        return replace(self, features=features, numbers_as_text=texts)

    def build(self, start: Callable[[], Preparation]) -> tuple[Traced, Preparation]:
        """Rows that say nothing are looked for only if the table fails as it is, which is rare."""
        try:
            return self._build(start(), tidy=False)
        except TaskError:
            return self._build(start(), tidy=True)

    def _build(self, steps: Preparation, tidy: bool) -> tuple[Traced, Preparation]:
        roles = self.roles
        steps.drop_labels(roles.outcome, self.meanings.labelled(SKIP))
        if self.drop_incomplete and self.split_column is not None:
            if roles.decision:
                steps.drop_decisions_with_gaps(roles.decision, self.split_column)
            else:
                steps.drop_gaps([self.split_column])
        if tidy:
            self._tidy(steps)
        for column, separator in self.separators.items():
            steps.split(column, separator)
        for column in self.numbers_as_text:
            steps.read_as_numbers(column)
        if self.code_names:
            steps.name_codes(roles.outcome, self.code_names)
        if self.one_row_per_game and roles.first is not None:
            steps.keep_sides(roles.first, "<", roles.second, "that repeat a game in mirror")
        options = {
            "features_to_use": [one.name for one in self.features if one.parts is None],
            "secondary_table": self.secondary if self.link else None,
            "secondary_to_primary_link": {
                key: primary[0] if len(primary) == 1 else primary
                for key, primary in self.link.items()
            },
            "weights": roles.weights,
            "groups": roles.groups,
        }
        if roles.first is not None:
            options["paired_features"] = {f.name: f.columns for f in self.features if f.parts}
        given = {name: value for name, value in options.items() if value not in (None, [], {})}
        read, arguments, named = _BUILDERS[roles.layout](self, steps, given)
        if tidy and self.drop_incomplete:
            task = Traced.named(without_bad_rows)(read, steps.table, *arguments, **named)
        else:
            task = read(steps.table, *arguments, **named)
            task.value.require_outcomes()
        steps.notes += [f"Left out: {rows}." for rows in task.value.left_out]
        return task, steps

    def _tidy(self, steps: Preparation) -> None:
        roles = self.roles
        if roles.decision:
            # Only blank rows: dropping any other would change what its decision offered.
            steps.drop_gaps(roles.columns, how="all")
            return
        if roles.layout in ("ranking_wide", "ranking_places"):
            steps.drop_gaps(roles.alternatives, how="all")
        else:
            steps.drop_gaps([name for name in roles.columns if name not in roles.alternatives])
        if roles.first is not None:
            steps.keep_sides(roles.first, "!=", roles.second, "with the same entity on both sides")


def _games(roles: Roles, outcome: Hashable, **options: Any) -> Reading:
    options.setdefault("features_to_use", None)
    return _by(Games, [roles.first, roles.second], outcome, **options)


def _as_shares(
    roles: Roles, steps: Preparation, column: Hashable, shares: dict[Any, float], options: Options
) -> Reading:
    outcome = steps.add("first_won", steps.frame[column].map(shares))
    return _games(roles, outcome, target_column_correspondence=roles.first, **options)


def _pairs(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    """In the task's own terms where it has them, and otherwise through a column of shares."""
    roles, meanings = recipe.roles, recipe.meanings
    if (unknown := meanings.labelled(None)) and not recipe.drop_incomplete:
        message = f"Column {roles.outcome!r} holds {listing(unknown)}, of unknown meaning."
        rows = np.flatnonzero(steps.table.value[roles.outcome].isin(unknown))
        raise TaskError(
            f"{message} Say who won, or choose another column.",
            "target",
            bad_rows=BadRows(rows, "") if len(rows) < len(steps.table.value) else None,
        )
    steps.drop_labels(roles.outcome, unknown)
    draws = meanings.labelled(DRAW)
    usual = all(label == 0.5 or folded(label) in TIE_LABELS for label in draws)
    ties = {} if usual else {"tie_labels": draws}
    winners = [meanings.labelled(FIRST), meanings.labelled(SECOND)]
    numbers = [set(as_numbers(np.array(labels, dtype=object))) for labels in winners]
    sides = (roles.first, roles.second)
    labelled = zip(winners, sides, strict=True)
    if all(isinstance(v, str) and folded(v) == folded(side) for vs, side in labelled for v in vs):
        return _games(roles, roles.outcome, **ties, **options)
    for side, (ones, zeros) in zip(sides, (numbers, numbers[::-1]), strict=True):
        if ones <= {1} and zeros <= {0}:
            flagged = {"target_column_correspondence": side}
            return _games(roles, roles.outcome, **flagged, **ties, **options)
    shares = {label: SHARES[its] for label, its in meanings.by_label.items() if its in SHARES}
    return _as_shares(roles, steps, roles.outcome, shares, options)


def _winner_loser(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    return _games(recipe.roles, recipe.roles.first, **options)


def _scores(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    roles = recipe.roles
    sides, scores = [roles.first, roles.second], [roles.first_score, roles.second_score]
    return _by(Games.from_scores, alternatives=sides, scores=scores, **options)


def _counts(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    """A row for each kind of result, weighted by how often it happened."""
    roles, table = recipe.roles, steps.frame
    shares = {roles.first_score: 1.0, roles.second_score: 0.0, roles.draws: 0.5}
    shares.pop(None, None)
    result, games = steps.unused("result"), steps.unused("games")
    steps.replace(table.melt(table.columns.drop(list(shares)), var_name=result, value_name=games))
    return _as_shares(roles, steps, result, shares, {**options, "weights": games})


def _lists(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    offers = list(recipe.roles.alternatives)
    options.setdefault("features_to_use", None)
    named = offers[0] if len(offers) == 1 and not isinstance(offers[0], tuple) else offers
    return _by(Choices, named, recipe.roles.outcome, **options)


def _in_rows(roles: Roles) -> Options:
    key = roles.decision[0] if len(roles.decision) == 1 else list(roles.decision)
    return {"decision": [key] if isinstance(key, tuple) else key, "alternative": roles.alternative}


def _long(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    roles = recipe.roles
    return _by(Choices.from_long, **_in_rows(roles), chosen=roles.outcome, **options)


def _wide(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    assert recipe.wide is not None
    alternatives, _, availability = recipe.wide
    features = {one.name: one.parts for one in recipe.features if one.parts}
    named = {name for columns in (*features.values(), availability) for name in columns}
    layout = {
        "features": features,
        "availability": availability,
        "alternatives": named != set(alternatives) and alternatives,
    }
    given = {name: value for name, value in layout.items() if value}
    return _by(Choices.from_wide, chosen=recipe.roles.outcome, **given, **options)


def _ranking_lists(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    roles = recipe.roles
    offered = {} if roles.alternative is None else {"alternatives": roles.alternative}
    return _by(Rankings, roles.outcome, **offered, **options)


def _ranking_long(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    roles = recipe.roles
    if not roles.unranked_last:
        steps.drop_gaps([roles.outcome])
    order = {} if roles.ascending else {"ascending": False}
    return _by(Rankings.from_long, **_in_rows(roles), rank=roles.outcome, **order, **options)


def _ranking_wide(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    roles = recipe.roles
    off = {name: False for name in ("ascending", "unranked_last") if not getattr(roles, name)}
    return _by(Rankings.from_wide, list(roles.alternatives), **off, **options)


def _ranking_places(recipe: Recipe, steps: Preparation, options: Options) -> Reading:
    places = list(recipe.roles.alternatives)
    if steps.table.value[places].isna().any(axis=None):
        steps.replace(steps.frame.reset_index(drop=True))
        named = steps.frame[places].astype(Traced.named(object))
        lists = named.stack().dropna().groupby(level=0).agg(Traced.named(list))
    else:
        lists = steps.frame[places].to_numpy().tolist()
    ranking = steps.add("ranking", lists)
    link = options.get("secondary_to_primary_link", {})
    link |= {key: ranking for key, primary in link.items() if primary == places}
    return _by(Rankings, ranking, **options)


_BUILDERS = {
    "pairs": _pairs,
    "winner_loser": _winner_loser,
    "scores": _scores,
    "counts": _counts,
    "lists": _lists,
    "long": _long,
    "wide": _wide,
    "ranking_lists": _ranking_lists,
    "ranking_long": _ranking_long,
    "ranking_wide": _ranking_wide,
    "ranking_places": _ranking_places,
}
