"""`pps.select` as a step of a scikit-learn pipeline."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from pref_widgets._frames import column_names, is_frame
from pref_widgets.pps.arrays import Array
from pref_widgets.pps.columns import with_columns
from pref_widgets.pps.selection.api import select


class PPSSelector(SelectorMixin, BaseEstimator):
    """Keeps the columns that `pps.select` keeps. Text, dates and missing values need no encoding.

    A frame comes out as a frame, with its names and data types. Where no column adds more than
    chance, the most promising one is kept, so that the next step has something to fit.

    Parameters
    ----------
    k, columns, pinned, dropped
        As for `pps.select`. An array's columns are named by their positions.
    target_type : {"numeric", "categorical"}, optional
        How to read `y`. By default numbers are numbers, so name "categorical" for classes that are
        numbered in no order.
    sample, cross_validation, random_seed, types, groups
        As for `pps.score`. `groups` names a column of `X`, which is never kept.

    Attributes
    ----------
    selection_ : DataFrame
        The result of `pps.select`.
    support_ : ndarray of bool
        For each column, whether it is kept.
    n_features_in_ : int
        The number of columns seen in `fit`.
    feature_names_in_ : ndarray of str
        Their names, if they are all text.
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        columns: Sequence[Hashable] | None = None,
        pinned: Sequence[Hashable] = (),
        dropped: Sequence[Hashable] = (),
        target_type: str | None = None,
        sample: int | None = 5_000,
        cross_validation: Any = 4,
        random_seed: int | None = 123,
        types: Mapping[Hashable, str] | None = None,
        groups: Hashable | None = None,
    ) -> None:
        self.k = k
        self.columns = columns
        self.pinned = pinned
        self.dropped = dropped
        self.target_type = target_type
        self.sample = sample
        self.cross_validation = cross_validation
        self.random_seed = random_seed
        self.types = types
        self.groups = groups

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the columns.

        Parameters
        ----------
        X : DataFrame or array
            The features.
        y : Series or array
            The target, which is matched by position.

        Returns
        -------
        The fitted selector.
        """
        if not is_frame(X):
            X = check_array(X, dtype=None, ensure_all_finite=False, ensure_min_samples=2)
        validate_data(self, X, y, skip_check_array=True)
        if isinstance(X, np.ndarray):
            X = pd.DataFrame(X)
        target = y if isinstance(y, pd.Series) else pd.Series(np.asarray(y).squeeze())
        if len(target) != len(X):
            raise ValueError(f"X has {len(X):,} rows, and y has {len(target):,} values.")
        table, (name,) = with_columns(
            X, y=target.set_axis(X.index) if isinstance(X, pd.DataFrame) else target
        )
        options = self.get_params(deep=False)
        if target_type := options.pop("target_type"):
            options["types"] = {**(self.types or {}), name: target_type}
        self.selection_ = select(table, name, progress=False, **options)
        if not self.selection_["selected"].any():
            self.selection_ = select(table, name, progress=False, **options | {"k": 1})
        kept = set(self.selection_["x"][self.selection_["selected"]])
        self.support_ = np.array([column in kept for column in column_names(X)])
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns.

        Parameters
        ----------
        X : DataFrame or array
            With the columns seen in `fit`.

        Returns
        -------
        Those that were kept, in their own order: a frame for a frame, and otherwise an array.
        """
        if not is_frame(X):
            return super().transform(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        kept = self.get_support(indices=True)
        if isinstance(X, pd.DataFrame):
            return X.iloc[:, kept]
        return X.select([column_names(X)[at] for at in kept])

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
