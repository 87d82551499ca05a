"""Tables with a row per offered alternative, and columns that say which rows belong together."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations
from typing import Any

import numpy as np
import pandas as pd

from pref_widgets._labels import joint_codes
from pref_widgets.layouts import names
from pref_widgets.layouts.roles import Guess
from pref_widgets.layouts.sample import SAMPLE_ROWS, Sample, SampledColumn

MOST_KEYS = 10
MOST_GATHERED_KEYS = 3
# With no telling names, this many decisions must fit the pattern, so that chance cannot.
FEWEST_UNNAMED_DECISIONS = 8


def guess_long(sample: Sample) -> Iterator[Guess]:
    if sample.holds_all:
        yield from _readings(sample.rows)
        return
    # The first rows suggest a key. Whole groups confirm it, wherever in the table their rows are.
    hint = next(_readings(sample.table.iloc[:SAMPLE_ROWS]), None)
    keys = [(c.name,) for c in sample.columns if c.is_label and c.says(names.DECISIONS)]
    for key in [*([hint.values["decision"]] if hint else []), *keys[:MOST_GATHERED_KEYS]]:
        yield from _readings(sample.whole(key).iloc[: 10 * SAMPLE_ROWS])


class _Grouping:
    """The groups of rows that some key columns form."""

    def __init__(self, key: tuple[SampledColumn, ...], columns: list[SampledColumn]) -> None:
        self.key = key
        self.others = [column for column in columns if column not in key]
        self.codes = joint_codes([column.codes for column in key])
        self.sizes = np.bincount(self.codes)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.codes, values, len(self.sizes))

    def distinct(self, column: SampledColumn) -> int:
        """The number of different (decision, value) pairs."""
        known = column.codes >= 0
        return len(pd.unique(self.codes[known] * len(column.labels) + column.codes[known]))

    @cached_property
    def alternatives(self) -> list[SampledColumn]:
        """Columns whose values recur between decisions, but never within one."""
        found = [
            column
            for column in self.others
            if column.is_label
            and self.sizes.max() <= len(column.labels) <= 0.75 * len(self.codes)
            and self.distinct(column) == len(self.codes)
        ]
        return sorted(found, key=lambda c: (not c.is_text, not c.says(names.ENTITIES)))

    def guess(
        self, layout: str, alternative: SampledColumn, outcome: SampledColumn, **options: Any
    ) -> Guess:
        key = tuple(column.name for column in self.key)
        return Guess(
            layout, decision=key, alternative=alternative.name, outcome=outcome.name, **options
        )


def _readings(rows: pd.DataFrame) -> Iterator[Guess]:
    sample = Sample(rows, most_rows=len(rows))
    rows, columns = sample.rows, sample.columns
    keys = [
        column
        for column in columns
        if (column.is_label or column.kind == "datetime")
        and 2 <= len(column.labels) <= len(rows) / 1.8
        and column.codes.min() >= 0
    ]
    keys = sorted(keys, key=lambda column: not column.says(names.DECISIONS))[:MOST_KEYS]
    groupings: list[_Grouping] = []
    for key in chain(combinations(keys, 1), combinations(keys, 2)):
        decisions = _Grouping(key, columns)
        if decisions.sizes.mean() >= 1.8:
            groupings.append(decisions)
            yield from _choices(decisions)
    for rule in (_rankings, _subsets, _contests):
        for decisions in groupings:
            yield from rule(decisions)


def _choices(decisions: _Grouping) -> Iterator[Guess]:
    for outcome in sorted(decisions.others, key=lambda column: not column.says(names.OUTCOMES)):
        if outcome.is_flag:
            single, fits = np.mean(decisions.sum(outcome.numbers == 1) == 1) >= 0.95, _marks_a_pick
        else:
            named = outcome.says(names.OUTCOMES) and outcome.is_label
            single, fits = (
                named and decisions.distinct(outcome) == len(decisions.sizes),
                _names_a_pick,
            )
        for alternative in decisions.alternatives if single else ():
            if alternative is not outcome and fits(outcome, alternative, decisions):
                yield decisions.guess("long", alternative, outcome)


def _marks_a_pick(outcome: SampledColumn, alternative: SampledColumn, decisions: _Grouping) -> bool:
    """A dummy for one year of a panel also marks one row of each group, but always the same."""
    picked, passed = (set(alternative.codes[outcome.numbers == value]) for value in (1, 0))
    if outcome.says(names.CHOICES):
        return len(picked) > 1 or alternative.is_text
    plain = alternative.is_text and decisions.sizes.max() > 2
    plain &= len(decisions.sizes) >= FEWEST_UNNAMED_DECISIONS
    named = outcome.says(names.OUTCOMES) or alternative.says(names.ENTITIES)
    return 2 * len(picked & passed) > len(picked) and (named or plain)


def _names_a_pick(outcome: SampledColumn, alternative: SampledColumn, decisions: _Grouping) -> bool:
    offered = np.mean(decisions.sum(alternative.same_as(outcome)) == 1) >= 0.95
    return bool(offered) and (alternative.is_text or alternative.says(names.ENTITIES))


def _subsets(decisions: _Grouping) -> Iterator[Guess]:
    """Any number may be chosen, so only the names tell this from other repeated measures."""
    if all(column.says(names.DECISIONS) for column in decisions.key):
        for outcome in decisions.others:
            if outcome.is_flag and outcome.says(names.CHOICES):
                for alternative in decisions.alternatives:
                    if alternative.says(names.ENTITIES):
                        yield decisions.guess("long", alternative, outcome)


def _rankings(decisions: _Grouping) -> Iterator[Guess]:
    others = decisions.others if decisions.alternatives else []
    ranks = [c for c in others if c.is_whole and min(c.labels) in (0, 1) and not c.is_flag]
    ranks = [c for c in ranks if c.says(names.RANKS) or max(c.labels) <= decisions.sizes.max()]
    for rank in sorted(ranks, key=lambda c: (c.says(names.SEQUENCES), not c.says(names.RANKS))):
        named = rank.says(names.RANKS)
        known = ~np.isnan(rank.numbers)
        if decisions.distinct(rank) < 0.8 * known.sum():
            continue
        counts = decisions.sum(known)
        totals = decisions.sum(np.nan_to_num(rank.numbers - np.nanmin(rank.numbers)))
        complete = np.mean((totals == counts * (counts - 1) / 2)[counts > 0])
        topped = np.mean(decisions.sum(rank.numbers == np.nanmin(rank.numbers))[counts > 0] > 0)
        if not (topped >= 0.7 if named else complete >= 0.7 and _could_be_a_rank(rank, decisions)):
            continue
        for alternative in decisions.alternatives:
            usable = alternative.is_text or (named and alternative.says(names.ENTITIES | names.IDS))
            if alternative is not rank and usable and (named or _some_do_better(alternative, rank)):
                top_k = len(set(counts)) == 1
                yield decisions.guess("ranking_long", alternative, rank, unranked_last=top_k)


def _could_be_a_rank(rank: SampledColumn, decisions: _Grouping) -> bool:
    """Not a counter of visits or trials, which rises down each group."""
    order = np.argsort(decisions.codes, kind="stable")
    steps = np.diff(rank.numbers[order])[np.diff(decisions.codes[order]) == 0]
    return (
        not rank.says(names.SEQUENCES)
        and len(decisions.sizes) >= FEWEST_UNNAMED_DECISIONS
        and np.nanmax(rank.numbers) > 2
        and np.mean(steps == 1) < 0.9
    )


def _some_do_better(alternative: SampledColumn, rank: SampledColumn) -> bool:
    """An experiment's design gives every treatment each place alike, or always the same one."""
    places = pd.Series(rank.numbers).groupby(alternative.codes)
    return places.mean().nunique() > 1 and places.nunique().max() > 1


def _contests(decisions: _Grouping) -> Iterator[Guess]:
    """Each entrant's points, or time, in a game or a race."""
    if any(column.says(names.CONTESTS) for column in decisions.key):
        for result in decisions.others:
            timed = result.says(frozenset({"time", "seconds"}))
            if result.is_number and not result.is_flag and (timed or result.says(names.SCORES)):
                for alternative in decisions.alternatives:
                    if alternative.is_text and alternative.says(names.ENTITIES):
                        yield decisions.guess("ranking_long", alternative, result, ascending=timed)
