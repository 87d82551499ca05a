import numpy as np
import pandas as pd
import pytest

from pref_widgets import pps
from pref_widgets.pps.columns import permutations


@pytest.fixture
def short_heads(monkeypatch):
    monkeypatch.setattr(permutations, "_HEAD", 64)
    monkeypatch.setattr(permutations, "_LONG", 100)
    permutations.kept.cache_clear()
    yield
    permutations.kept.cache_clear()


@pytest.mark.parametrize("n", [101, 127, 128, 129, 1000, 8192, 8193, 70_001])
def test_the_head_is_that_of_numpys_permutation(short_heads, n):
    for seed in range(20):
        expected = np.random.RandomState(seed).permutation(n)
        np.testing.assert_array_equal(permutations.leading(10, n, seed), expected[:64])
        np.testing.assert_array_equal(permutations.leading(65, n, seed), expected)


def test_a_long_frame_is_sampled_as_pandas_samples_it():
    df = pd.DataFrame({"x": np.arange(1_100_000)}).assign(y=lambda df: df.x % 7)
    rows = pps.Scorer(df).fit("x", "y").rows
    assert rows.index.tolist() == sorted(df.sample(5000, random_state=123).index)


def test_pairs_that_reach_past_the_head_keep_their_scores(short_heads, monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=3000)
    df = pd.DataFrame({"x": x, "y": x**2, "rare": np.where(rng.random(3000) < 0.05, -x, np.nan)})
    found = pps.matrix(df, sample=40)
    monkeypatch.setattr(permutations, "_LONG", 10_000)
    pd.testing.assert_frame_equal(found, pps.matrix(df, sample=40), check_exact=True)
