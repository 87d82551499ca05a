"""Recognise ranks, marks and times in a long table."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pref_widgets.layouts import names
from pref_widgets.layouts.long.grouping import FEWEST_UNNAMED_DECISIONS, Grouping
from pref_widgets.layouts.roles import Guess, first_of
from pref_widgets.layouts.sample import SampledColumn


def rankings(decisions: Grouping) -> Iterator[Guess]:
    ranks = [column for column in decisions.others if _holds_ranks(column, decisions)]
    for rank in sorted(ranks, key=_unlikelihood):
        named = rank.says(names.RANKS)
        fuller = (c for c in ranks if c is not rank and _completes(c, rank))
        rank = next(fuller, rank)
        for alternative in decisions.alternatives:
            usable = alternative.is_text or (named and alternative.says(names.ENTITIES | names.IDS))
            if alternative is not rank and usable and (named or _some_do_better(alternative, rank)):
                last = _unranked_come_last(rank, alternative, decisions)
                roles = {"alternative": alternative, "outcome": rank}
                yield decisions.guess("ranking_long", **roles, ascending=True, unranked_last=last)


def _unlikelihood(rank: SampledColumn) -> tuple[bool, ...]:
    """A race also has places on the grid, and ranks of the fastest laps."""
    return (
        rank.says(names.SEQUENCES - {"order"}),
        not rank.says(names.RANKS),
        not rank.says(frozenset({"finish", "finishing", "final", "result"})),
        len(rank.words) > 1,
        rank.says(frozenset({"rank"})),
    )


def _holds_ranks(rank: SampledColumn, decisions: Grouping) -> bool:
    named = rank.says(names.RANKS)
    if not (rank.is_whole or (named and rank.is_numbers_as_text)) or rank.is_flag:
        return False
    lowest, highest = np.nanmin(rank.numbers), np.nanmax(rank.numbers)
    if lowest not in (0, 1) or not (named or highest <= decisions.sizes.max()):
        return False
    known = ~np.isnan(rank.numbers)
    if not named and rank.says(names.MARKS):
        return False
    if decisions.distinct(rank) < 0.8 * known.sum() or not decisions.alternatives:
        return False
    counts = decisions.sum(known)
    if named:
        return bool(np.mean(decisions.sum(rank.numbers <= 1)[counts > 0] > 0) >= 0.7)
    totals = decisions.sum(np.nan_to_num(rank.numbers - lowest))
    complete = np.mean((totals == counts * (counts - 1) / 2)[counts > 0])
    return bool(complete >= 0.7) and _is_no_counter(rank, decisions)


def _completes(full: SampledColumn, rank: SampledColumn) -> bool:
    """Whether `full` is `rank` with its gaps filled, as for those who did not finish."""
    known = ~np.isnan(rank.numbers)
    if known.all() or np.isnan(full.numbers).any():
        return False
    return bool(np.mean(full.numbers[known] == rank.numbers[known]) >= 0.95)


def _unranked_come_last(
    rank: SampledColumn, alternative: SampledColumn, decisions: Grouping
) -> bool | None:
    """False where those with no rank have no other result either. Else the values must tell."""
    blank = np.isnan(rank.numbers)
    if not blank.any():
        return names.unlisted_come_last([column.name for column in decisions.key]) or None
    others = [c for c in decisions.others if c not in (rank, alternative) and decisions.varies(c)]
    if any(np.mean((c.codes < 0) == blank) >= 0.95 and c.says(names.OUTCOMES) for c in others):
        return False
    return None


def _is_no_counter(rank: SampledColumn, decisions: Grouping) -> bool:
    """A counter of visits or trials rises down each group."""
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


def marks(decisions: Grouping) -> Iterator[Guess]:
    """Each entrant's points or time in a contest, or each model's mark for a prompt."""
    occasions = names.CONTESTS | names.PROMPTS | names.TASKS | names.JUDGES | names.BENCHMARKS
    if not decisions.key_says(occasions):
        of_systems = any(c.says(names.SYSTEMS) for c in decisions.others if c.is_text)
        if not (
            of_systems and decisions.key_says(names.IDS) and not decisions.key_says(names.SYSTEMS)
        ):
            return
    lower = names.COSTS if decisions.key_says(names.CONTESTS) else names.COSTS - {"time", "seconds"}
    results = [c for c in decisions.others if c.is_number and c.says(names.MARKS | lower)]
    results = [c for c in results if not c.says(names.IDS) and decisions.varies(c)]
    results.sort(key=lambda c: (not c.says(names.TOTALS), c.says(lower), len(c.words)))
    for alternative in decisions.alternatives if results else ():
        # A number that each alternative always has describes it, and judges nothing.
        judged = Grouping((alternative,), []).varies(results[0])
        if judged and alternative.is_text and alternative.says(names.ENTITIES):
            plainest = [c for c in results if len(c.words) == len(results[0].words) > 1]
            if results[0].says(names.TOTALS) or len(plainest) < 2:
                plainest = results[:1]
            last = None if decisions.key_says(names.CONTESTS) else False
            roles = {"alternative": alternative, "unranked_last": last}
            found = [
                decisions.guess("ranking_long", **roles, outcome=result, ascending=rising)
                for result in plainest
                for rising in _directions(result, lower)
            ]
            question = "Several columns hold marks." if plainest[1:] else "Is more better, or less?"
            yield from first_of(question, found)


def _directions(result: SampledColumn, lower: frozenset[str]) -> list[bool]:
    """Whether the lowest is best. A score's gap, or its error, turns it round."""
    turning = frozenset({"difference", "diff", "gap", "regret", "distance", "against", "penalty"})
    if result.says(turning) or (result.says(lower) and result.says(names.MARKS)):
        return [False, True]
    return [result.says(lower)]
