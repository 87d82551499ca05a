"""What the numbers of a ranking mean: which end is best, and what a blank or a 0 stands for."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from pref_widgets._names import says, words
from pref_widgets._problems import TaskError
from pref_widgets._ragged import Segments, ranges
from pref_widgets.data_processing import UNKNOWN
from pref_widgets.task.reading.offers import Offers

_RANKS = {"rank", "ranks", "ranking", "place", "placing", "placement", "position", "pos", "order"}
_LOWER_IS_BETTER = {
    *("finish", "standing", "time", "seconds", "secs", "minutes", "ms", "milliseconds", "duration"),
    *("latency", "error", "errors", "loss", "strokes", "faults", "rmse", "mae", "perplexity"),
}
_POINTS = {"points", "pts", "votes"}
_HIGHER_IS_BETTER = _POINTS | {
    *("score", "scores", "mark", "marks", "rating", "stars", "accuracy", "acc", "reward", "elo"),
    *("utility", "quality", "win", "wins", "goals", "correct", "f1", "auc", "bleu", "liking"),
}
_BALLOTS = {"ballot", "ballots", "vote", "votes", "voters", "choice", "favourite", "favorite"}
_RACES = {"race", "finish", "finishers", "finishing", "result", "results", "heat", "podium"}
_VOTERS = {"ballot", "ballots", "vote", "voter", "voters", "elector"}
_CONTESTS = _RACES | {"game", "match", "event", "tournament", "stage", "regatta"}
_COULD_BE_EITHER = "On a ballot the unlisted come last; in a race they did not take part."
_SET_UNRANKED_LAST = "Set unranked_last=True for ballots, or unranked_last=False for races."
_LARGE_FIELD = 20
_ENOUGH_DECISIONS = 10
_EXAMINED_DECISIONS = 2000


def dense_levels(segments: Segments, ranks: np.ndarray) -> np.ndarray:
    """0, 1, 2... within each decision, with no rank last. With no rank at all, it is unknown."""
    unranked = np.isnan(ranks)
    ranks = np.where(unranked, np.inf, ranks)
    order = segments.argsort(ranks)
    tier = segments.split_by(ranks[order]).owner
    levels = np.empty(len(ranks), dtype=np.int32)
    levels[order] = tier - segments.spread(tier[segments.starts])
    blank = ~segments.max(~unranked)
    levels[ranges(segments.starts[blank], segments.sizes[blank])] = UNKNOWN
    return levels


class _Pattern:
    """How the numbers of some decisions from all over a table are laid out, blanks aside."""

    def __init__(self, segments: Segments, values: np.ndarray) -> None:
        step = max(1, segments.count // _EXAMINED_DECISIONS)
        segments, rows = segments.take(np.arange(0, segments.count, step))
        values = values[rows]
        sizes = segments.sum(~np.isnan(values))
        self.segments = segments = Segments.of_sizes(sizes[sizes > 0])
        values = values[~np.isnan(values)]
        self.values = values[segments.argsort(values)]
        self.tiers = segments.split_by(self.values)
        self.tie_size = segments.n_rows / max(1, self.tiers.count)

    def share_of_rankings(self, firsts: Sequence[int] = (0, 1)) -> float:
        """The share of decisions that count up from a first rank, in any way of numbering ties."""
        segments, tiers = self.segments, self.tiers
        if segments.count == 0:
            return 0
        lowest = tiers.spread(tiers.starts) - segments.spread(segments.starts)
        others = tiers.spread(tiers.sizes) - 1
        dense = tiers.owner - segments.spread(tiers.owner[segments.starts])
        styles = [dense, lowest, lowest + others / 2, lowest + others]
        fits = [~segments.max(self.values != it + first) for it in styles for first in firsts]
        return float(np.any(fits, axis=0).mean())


def lower_is_better(offers: Offers, values: np.ndarray, name: Hashable) -> bool:
    """Ranks and times ascend; marks do not. `name` is None if the columns name alternatives."""
    if not _RANKS.isdisjoint(words(name)[-1:]):
        return True
    lower, higher = says(name, _RANKS | _LOWER_IS_BETTER), says(name, _HIGHER_IS_BETTER)
    if lower != higher:  # "ranking_points" says both, so its values must tell.
        if higher:
            offers.notes.append(f"A higher {name!r} is taken to be better.")
        return lower
    pattern = _Pattern(offers.segments, values)
    known = pattern.values
    if len(known) == 0:
        return True
    if known.min() >= 0 and not (known % 0.5).any():
        share = max(
            _Pattern(offers.segments, it).share_of_rankings()
            for it in (values, _without_zeros(values))
        )
        is_pass_or_fail = known.max() <= 1 and pattern.tie_size > 1
        # Ranks from which some alternatives were dropped have gaps, but still hardly any ties.
        has_gaps = pattern.tie_size < 1.02 and known.max() <= 2 * len(offers.entities)
        is_few = pattern.segments.count < _ENOUGH_DECISIONS and known.max() <= 3 * len(
            offers.entities
        )
        if not is_pass_or_fail and (
            share >= (0.8 if pattern.tie_size < 2 else 1) or has_gaps or is_few
        ):
            return True
    subject = "These columns do" if name is None else f"Column {name!r} does"
    raise TaskError(
        f"{subject} not hold ranks, so either the highest or the lowest number could be best.",
        "ascending",
        name,
        in_code="Set ascending=False for marks or points, or ascending=True for times.",
    )


def _without_zeros(values: np.ndarray) -> np.ndarray:
    return np.where(values == 0, np.nan, values)


def zero_is_no_rank(offers: Offers, values: np.ndarray, name: Hashable) -> bool:
    """Whether 0 stands for "not ranked", beside ranks from 1, and is not the first rank."""
    segments = offers.segments
    zeros = segments.sum(values == 0)[segments.max(~np.isnan(values))]
    if not zeros.any() or (zeros == 1).all():
        return False
    others = _Pattern(segments, _without_zeros(values))
    if others.share_of_rankings([1]) < 0.9 or (others.values.max() <= 1 and others.tie_size > 1):
        return False
    if zeros.all() and others.tie_size > 1 and zeros.mean() <= 2 * others.tie_size:
        return False  # Ranks from 0, with ties in first place as elsewhere.
    if (zeros == 1).mean() < 0.8 or (zeros.min() == 0 and zeros.max() > 1):
        offers.notes.append("A rank of 0 is taken to mean that the alternative was not ranked.")
        return True
    raise TaskError(
        "A rank of 0 could be the first place here, or mean that there is no rank.",
        "zero_is_unranked",
        name,
        in_code="Set zero_is_unranked.",
    )


def are_points(offers: Offers, values: np.ndarray, name: Hashable) -> bool:
    """Whether they are awarded by place, so that a blank is no points, and not a missing mark."""
    pattern = _Pattern(offers.segments, values)
    best = pattern.values[pattern.segments.offsets[1:] - 1]
    return says(name, _POINTS) or (pattern.tie_size == 1 and bool((best == best[:1]).all()))


def listing_follows_rank(
    offers: Offers, ranks: np.ndarray, counts: np.ndarray | None
) -> bool | None:
    """Whether the alternatives that rank high are listed more often, as on ballots that stop early.

    False if all are listed alike although they clearly differ; None if the table does not show.
    """
    sizes, n = offers.segments.sum(~np.isnan(ranks)), len(offers.entities)
    counts = np.ones(len(sizes)) if counts is None else counts
    segments, listed = Segments.of_sizes(sizes[sizes > 0]), ~np.isnan(ranks)
    counts, codes = counts[sizes > 0], offers.codes[listed]
    shares, weights = segments.sizes / n, segments.spread(counts)
    if counts.sum() < 3 * n or (shares == 1).all():
        return None
    listings = np.bincount(codes, weights, n)
    unevenness = listings.var(ddof=1) / (counts @ (shares * (1 - shares)))
    places = segments.centre(
        dense_levels(segments, ranks[listed]) / segments.spread(segments.sizes)
    )
    lead = -np.bincount(codes, weights * places, n)
    noise = np.bincount(codes, weights * places**2, n)
    if not noise.any():
        return None
    difference = np.mean(lead[noise > 0] ** 2 / noise[noise > 0])
    by_chance = 1 + 4 * np.sqrt(2 / (n - 1))  # For either mean square.
    if unevenness < by_chance:
        return False if difference > 3 * by_chance else None
    mean_lead = lead / listings.clip(1)
    return True if lead.any() and np.corrcoef(listings, mean_lead)[0, 1] > 0.5 else None


def blanks_come_last(offers: Offers, ranks: np.ndarray) -> bool:
    """In a wide table, which has no other way to say that an alternative was not there."""
    n_entities = len(offers.entities)
    if n_entities >= _LARGE_FIELD and offers.segments.count < 3 * n_entities:
        raise TaskError(
            "A blank rank could come last, as on a ballot, or be absent, as in a race.",
            "unranked_last",
            in_code=_SET_UNRANKED_LAST,
        )
    return listing_follows_rank(offers, ranks, None) is not False


def unlisted_come_last(
    offers: Offers, ranks: np.ndarray, counts: np.ndarray | None, names: Sequence[Any]
) -> bool:
    """Whether lists that leave alternatives out are ballots, and not races. `names` are columns."""
    if any(says(name, _RACES) for name in names):
        return False
    follows = listing_follows_rank(offers, ranks, counts)
    # A race of one would not have been recorded.
    if follows is not False and np.average(offers.segments.sizes == 1, weights=counts) >= 0.1:
        return True
    if any(says(name, _BALLOTS) for name in names):
        if not offers.table.is_preflib:
            return follows is not False
        voters = offers.segments.count if counts is None else counts.sum()
        return follows is not False and voters >= len(offers.entities)
    if follows:
        raise TaskError(
            "These rankings leave alternatives out, and mostly those that rank low. "
            + _COULD_BE_EITHER,
            "unranked_last",
            names[0],
            in_code=_SET_UNRANKED_LAST,
        )
    return False


def absent_come_last(offers: Offers, ranks: np.ndarray, decision: Sequence[Hashable]) -> bool:
    """Whether a long table holds ballots, on which what has no row comes last."""
    are_ballots = any(says(name, _VOTERS) for name in decision)
    if not are_ballots and any(says(name, _CONTESTS) for name in decision):
        return False
    follows = listing_follows_rank(offers, ranks, None)
    if are_ballots or follows is False:
        return follows is not False
    singles = offers.segments.sizes == 1
    if follows or (singles.mean() >= 0.1 and len(singles) >= _ENOUGH_DECISIONS):
        message = f"Not every decision has a row for each alternative. {_COULD_BE_EITHER}"
        raise TaskError(message, "unranked_last", decision[0], in_code=_SET_UNRANKED_LAST)
    return False
