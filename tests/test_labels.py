"""The fast ways to number labels, against the values themselves."""

import numpy as np
import pandas as pd
import pytest

from pref_widgets._labels import factorize

WORDS = ["model_a", "model_b", "é", "tie"]
RARE = ["", "ti", "tie\0", "\0tie", "\7model_a", "model_ab", "model_a (both bad)", None]


@pytest.mark.parametrize("n_more", [0, 300])
@pytest.mark.parametrize("dtype", ["string[pyarrow]", object])
def test_a_long_column_of_a_few_words(dtype, n_more):
    rng = np.random.default_rng(0)
    words = rng.choice(np.array(WORDS * 30 + RARE, dtype=object), 150_000)
    words[rng.integers(len(words), size=n_more)] = [f"n{n}" for n in range(n_more)]
    column = pd.Series(words, dtype=dtype)
    column = pd.concat([column[70_001:], column[:0], column[3:70_000]])
    coded = factorize(column)
    assert coded.lookup(coded.labels, None).tolist() == [*words[70_001:], *words[3:70_000]]
    assert len(coded.labels) == column.nunique()


@pytest.mark.parametrize("stray", [1.0, np.nan, 0.25])
def test_a_long_column_of_few_floats_comes_back_whole(stray):
    values = np.random.default_rng(0).choice([0, 0.5, 1], 140_000)
    values[1] = stray
    coded = factorize(pd.Series(values))
    np.testing.assert_array_equal(coded.lookup(coded.labels, np.nan), values)
    assert len(coded.labels) == pd.Series(values).nunique()
