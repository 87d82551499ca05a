"""Scoring on a real cluster of two worker processes, and scoring frames that live there."""

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import TimeSeriesSplit

from pref_widgets import pps
from pref_widgets.pps import blocks
from pref_widgets.pps.columns import dask_frames
from tests.cluster import cluster  # noqa: F401
from tests.pps import tables

dd = pytest.importorskip("dask.dataframe")


@pytest.fixture(scope="module")
def df():
    df = tables.mixed(40_000, missing=0.3)
    return df.assign(sparse=df["fine"].where(df.index % 300 == 0), person=df.index // 500)


@pytest.mark.parametrize(
    "options",
    [{}, {"learner": "tree"}, {"cross_validation": TimeSeriesSplit(3)}, {"groups": "five"}],
    ids=str,
)
def test_a_dask_frame_scores_as_its_pandas_copy(cluster, df, options):  # noqa: F811
    remote = dd.from_pandas(df, npartitions=3)
    expected = pps.matrix(df, sample=300, **options)
    scorer = pps.Scorer(remote, sample=300, **options)
    pd.testing.assert_frame_equal(next(scorer.blocks(df, df)), expected, check_exact=True)
    assert scorer.n_rows == len(df)
    assert scorer.table.frame.n_rows < len(df) / 10


def test_one_pair_of_a_dask_frame(cluster, df):  # noqa: F811
    remote = dd.from_pandas(df, npartitions=3)
    assert pps.score(remote, "sparse", "two") == pps.score(df, "sparse", "two")
    ours, theirs = (pps.Scorer(it, ["fine", "grid"]).fit("fine", "grid") for it in (remote, df))
    pd.testing.assert_frame_equal(ours.rows, theirs.rows)
    with pytest.raises(ValueError, match="Did you mean 'grid'"):
        pps.score(remote, "fine", "gridd")
    with pytest.raises(ValueError, match="whole Dask frame"):
        pps.matrix(remote, sample=None)


def test_a_very_long_dask_frame_is_thinned_in_order(cluster, monkeypatch):  # noqa: F811
    monkeypatch.setattr(dask_frames, "_MOST_ORDERED_ROWS", 8_000)
    scorer = pps.Scorer(dd.from_pandas(tables.random_walk(50_000), npartitions=3))
    rows = scorer.fit("x", "y").rows
    assert (scorer.n_rows, len(rows)) == (50_000, 5_000)
    assert rows["x"].is_monotonic_increasing
    assert np.ptp(rows["x"]) > 49_000


def test_blocks_spread_over_the_cluster_and_survive_a_lost_worker(cluster, df, monkeypatch):  # noqa: F811
    from distributed import get_task_stream

    expected = pps.matrix(df)
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 20_000)
    with joblib.parallel_config("dask"):
        with get_task_stream(cluster) as stream:
            pd.testing.assert_frame_equal(pps.matrix(df), expected, check_exact=True)
        workers = {task["worker"] for task in stream.data}
        assert len(workers) == 2

        running = pps.Scorer(df).blocks(df, df)
        first = next(running)
        cluster.restart_workers([min(workers)])
        found = pd.concat([first, *running])
    in_order = found.set_index(["x", "y"]).loc[expected.set_index(["x", "y"]).index].reset_index()
    pd.testing.assert_frame_equal(in_order, expected, check_exact=True)
