"""Who was compared with whom, and whether that pins every strength down."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pref_widgets.data_processing import PosetVector


class ComparisonGraph:
    """An arrow runs from each entity to every one that it beat, or drew with."""

    def __init__(self, n_entities: int, winners: np.ndarray, losers: np.ndarray) -> None:
        self.n_entities = n_entities
        self.winners, self.losers = winners, losers

    @classmethod
    def of_games(
        cls, n: int, first: np.ndarray, second: np.ndarray, won: np.ndarray, lost: np.ndarray
    ) -> Self:
        """`won` and `lost` say whether the first side ever gained, or gave up, part of a win."""
        winners = np.concatenate([first[won], second[lost]])
        return cls(n, winners, np.concatenate([second[won], first[lost]]))

    @classmethod
    def of_decisions(cls, truth: PosetVector) -> Self:
        """As few arrows as reach the same entities. Alternatives tied above the last level draw."""
        n, codes, segments = len(truth.entities), truth.codes, truth.segments
        if truth.paired:
            share = truth.first_share
            return cls.of_games(n, codes[::2], codes[1::2], share > 0, share < 1)
        chosen = truth.chosen
        if truth.levels.max() == 1 and (segments.sum(chosen) == 1).all():
            return cls(n, segments.spread(codes[chosen])[~chosen], codes[~chosen])
        order = segments.argsort(truth.levels)
        codes, levels = codes[order], truth.levels[order]
        placed = levels < segments.spread(segments.max(levels))
        latest = np.maximum.accumulate(np.where(placed, np.arange(len(codes)), -1))[:-1]
        below = np.flatnonzero(latest >= segments.spread(segments.starts)[1:]) + 1
        above = latest[below - 1]
        tied = levels[above] == levels[below]
        return cls.of_games(n, codes[above], codes[below], np.ones(len(tied), dtype=bool), tied)

    @cached_property
    def _arrows(self) -> sparse.csr_array:
        n = self.n_entities
        if n * n <= 4 * len(self.winners):
            counts = np.bincount(self.winners * np.intp(n) + self.losers, minlength=n * n)
            return sparse.csr_array(counts.reshape(n, n) > 0)
        marks = np.ones(len(self.winners), dtype=bool)
        return sparse.csr_array((marks, (self.winners, self.losers)), shape=(n, n))

    @cached_property
    def strong_components(self) -> np.ndarray:
        """Entities share a number if each beat the other, directly or through others."""
        return connected_components(self._arrows, connection="strong")[1]

    @property
    def strongly_connected(self) -> bool:
        """Whether strengths have a maximum-likelihood estimate on one scale (Ford's condition)."""
        return not self.strong_components.any()

    @cached_property
    def components(self) -> np.ndarray:
        """Entities share a number if comparisons link them. The largest component is 0."""
        if self.strongly_connected:
            return np.zeros(self.n_entities, dtype=np.intp)
        labels = connected_components(self._arrows, connection="weak")[1]
        return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]

    def in_source_component(self) -> np.ndarray:
        """Whether each entity's strong component beat some other, and never lost to one."""
        return self._only(self.winners, self.losers)

    def in_sink_component(self) -> np.ndarray:
        return self._only(self.losers, self.winners)

    def _only(self, ends: np.ndarray, other_ends: np.ndarray) -> np.ndarray:
        if self.strongly_connected:
            return np.zeros(self.n_entities, dtype=bool)
        here, there = self.strong_components[ends], self.strong_components[other_ends]
        only = np.zeros(self.n_entities, dtype=bool)
        only[here[here != there]] = True
        only[there[here != there]] = False
        return only[self.strong_components]
