import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.model_selection import GroupKFold, PredefinedSplit, ShuffleSplit, TimeSeriesSplit

from pref_widgets import _progress, pps
from pref_widgets.pps import blocks
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")

OPTIONS = [
    {},
    {"learner": "tree"},
    {"learner": "tree", "metric": "roc_auc", "missing": "category"},
    {"metric": "roc_auc", "missing": "drop", "cross_validation": 9},
    {"groups": "many"},
    {"groups": "many", "learner": "tree"},
    {"cross_validation": TimeSeriesSplit(3)},
    {"cross_validation": ShuffleSplit(2)},
    {"cross_validation": ShuffleSplit(2), "learner": "tree"},
]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 6_000)


def varied_table(n_rows):
    df = tables.mixed(n_rows)
    generator = np.random.default_rng(1)
    return df.assign(
        thirds=df["fine"] / 3 + generator.normal(size=n_rows),
        many=(df["fine"] * 90).round().astype(str),
        patchy=df["fine"].where(generator.random(n_rows) < 0.6) / 7,
        sparse=df["five"].where(generator.random(n_rows) < 0.02),
    )


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_every_route_gives_the_same_bits(options, monkeypatch):
    df = varied_table(15_000)
    options = {"sample": 3_100, "catch_errors": False, **options}
    expected = pps.matrix(df, output="list", **options)
    some = expected[::7]  # with each column on both sides
    assert [pps.score(df, it["x"], it["y"], **options) for it in some] == some
    of_target = [it for it in expected if it["y"] == "thirds" != it["x"]]
    assert pps.predictors(df, "thirds", "list", False, **options) == of_target
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 60_000)
    assert pps.matrix(df, output="list", n_jobs=2, **options) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"types": {"many": "numeric", "few": "categorical"}, "missing": "category"},
        {"groups": "sparse"},
        {"learner": "tree"},
        {"cross_validation": PredefinedSplit(np.arange(60_000) // 20_000)},
    ],
    ids=["types", "groups", "tree", "predefined"],
)
def test_another_process_is_sent_only_the_rows_it_needs(options):
    df = varied_table(60_000)
    task = blocks._Task(pps.Scorer(df, sample=200, **options).table, list(df)[:8], list(df)[3:])
    message = pickle.dumps(task)
    assert len(message) - len(pickle.dumps(options)) < len(pickle.dumps(df)) / 10
    here, there = task(), pickle.loads(message)()
    assert here.is_fitted.sum() > 40
    for field in ("case", "model", "baseline", "n_rows"):
        np.testing.assert_array_equal(getattr(there, field), getattr(here, field))


def test_blocks_cover_the_matrix_lazily_and_from_any_thread(small_blocks):
    df = varied_table(3_000)
    scorer = pps.Scorer(df, sample=1_000)
    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(lambda jobs: list(scorer.blocks(df, df, jobs)), [None, 1, 2]))
    expected = pps.matrix(df, sample=1_000).sort_values(["x", "y"], ignore_index=True)
    for frames in runs:
        assert len(frames) > 3
        found = pd.concat(frames).sort_values(["x", "y"], ignore_index=True)
        pd.testing.assert_frame_equal(found, expected, check_exact=True)


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_abandoning_blocks_cancels_the_rest(n_jobs, small_blocks, monkeypatch):
    started = []
    score_block = blocks.score_block
    monkeypatch.setattr(
        blocks, "score_block", lambda *task: started.append(1) or score_block(*task)
    )
    df = pd.DataFrame(np.random.default_rng(0).normal(size=(5_000, 60)))
    iterator = pps.Scorer(df).blocks(df, df, n_jobs)
    assert not started
    with parallel_config("threading"):  # Other processes could not count here.
        first = next(iterator)
    iterator.close()
    assert 0 < len(started) * len(first) < 60 * 60 / 4


def test_sorting_columns_and_output():
    df = tables.mixed(200).assign(day=pd.date_range("2020-01-01", periods=200))
    ranked = pps.predictors(df, "fine")
    assert ranked["ppscore"].is_monotonic_decreasing
    assert set(ranked["x"]) == set(df) - {"fine"}
    assert pps.predictors(df, "fine", sorted=False, columns=["two", "fine", "few"])[
        "x"
    ].tolist() == ["two", "few"]
    assert pps.matrix(df, columns=["two", "few"])["y"].tolist() == ["two", "few"] * 2
    for invalid in (None, np.nan, "n/a", -1):
        results = pps.matrix(df, "list", True, invalid_score=invalid)
        assert results[0]["ppscore"] == 1
        assert results[-1]["ppscore"] is invalid
    assert pps.matrix(df, invalid_score="n/a")["ppscore"].tolist().count("n/a") == 6


@pytest.mark.parametrize("options", OPTIONS[:4], ids=str)
@pytest.mark.parametrize("n_rows", [0, 1, 2, 5, 11])
def test_tiny_frames_give_results_and_reasons(n_rows, options):
    df = tables.mixed(30, missing=0.2).assign(empty=np.nan, nothing=None).head(n_rows)
    scores = pps.matrix(df, **options)
    assert scores["ppscore"].between(0, 1).all()
    assert (scores["error"].isna() == scores["is_valid_score"]).all()
    assert scores["error"].dropna().str.contains("fold|No row").all()
    scorer = pps.Scorer(df, **options)
    assert all(finding.sentence for finding in pps.find(scorer, scores))
    assert len(scorer.correlations(df, df)) == len(scores)
    for x, y in [("fine", "two"), ("two", "fine"), ("empty", "fine"), ("nothing", "few")]:
        fit = scorer.fit(x, y)
        assert len(fit.rows) == fit.result["n_rows"]
        assert pps.explain(df, x, y, **options).sentence.endswith(".")
    assert [scorer.describe(name).kind for name in ("empty", "nothing")] == [
        "numeric",
        "categorical",
    ]


def test_frames_with_no_pairs_give_empty_results():
    one_column = pd.DataFrame({"a": [1, 2]})
    assert list(pps.matrix(pd.DataFrame())) == list(pps.matrix(one_column))
    assert pps.predictors(one_column, "a").empty
    assert pps.compare(one_column, one_column, "a").empty


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"lerner": "tree"}, TypeError, "Did you mean 'learner'"),
        ({"learner": "bined"}, ValueError, "Did you mean 'binned'"),
        ({"metric": "accuracy"}, ValueError, "roc_auc"),
        ({"types": {"finee": "numeric"}}, ValueError, "Did you mean 'fine'"),
        ({"types": {"fine": "text"}}, ValueError, "categorical"),
        ({"types": ["fine"]}, TypeError, "dict"),
        ({"columns": "fine"}, TypeError, "list of column names"),
        ({"sample": -5}, ValueError, "sample"),
        ({"sample": 0.5}, ValueError, "whole number"),
        ({"cross_validation": 1}, ValueError, "from 2 to"),
        ({"cross_validation": "later"}, TypeError, "splitter"),
        ({"cross_validation": GroupKFold(3)}, ValueError, "needs groups="),
        ({"cross_validation": TimeSeriesSplit(3), "groups": "five"}, ValueError, "ignores groups"),
        ({"groups": "fvie"}, ValueError, "Did you mean 'five'"),
        ({"random_seed": -1}, ValueError, "random_seed"),
        ({"n_jobs": 0}, ValueError, "n_jobs"),
    ],
)
def test_bad_options_are_refused_at_once(options, error, message):
    with pytest.raises(error, match=message):
        pps.matrix(tables.mixed(20), **options)


def test_too_many_pairs_are_refused():
    with pytest.raises(ValueError, match="columns="):
        pps.matrix(pd.DataFrame(np.zeros((2, 5_001))))


def test_a_drawn_seed_holds_for_one_scorer_and_the_frame_is_untouched():
    df = varied_table(500)
    before = df.copy()
    scorers = [pps.Scorer(df, random_seed=None, types={"many": "numeric"}) for _ in range(2)]
    first, again, other = (scorers[i].fit("fine", "thirds").result for i in (0, 0, 1))
    assert first == again != other
    pps.find(scorers[0], pd.concat(scorers[0].blocks(df, df)))
    pd.testing.assert_frame_equal(df, before)


def test_progress_appears_when_asked_or_when_work_is_long(capsys, monkeypatch, small_blocks):
    monkeypatch.setitem(sys.modules, "tqdm.auto", pytest.importorskip("tqdm"))
    df = tables.mixed(1_000)
    for delay, wanted, shown in [
        (2, None, False),
        (2, True, True),
        (0, None, True),
        (0, False, False),
    ]:
        monkeypatch.setattr(_progress, "SECONDS_BEFORE_SHOWING", delay)
        pps.matrix(df, progress=wanted)
        assert ("36/36" in capsys.readouterr().err) == shown


@pytest.mark.parametrize("options", [*OPTIONS[:3], {"metric": "roc_auc"}], ids=str)
def test_ten_thousand_categories_on_both_sides_stay_in_bounded_memory(options):
    generator = np.random.default_rng(0)
    codes = np.concatenate([np.arange(10_000).repeat(4), generator.integers(0, 12_000, 10_000)])
    df = pd.DataFrame({"x": codes, "y": (codes * 7) % 12_001}).astype(str)
    tracemalloc.start()
    result = pps.score(df, "x", "y", sample=None, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result["ppscore"] > 0.9
    assert peak < 100e6


def test_scoring_loads_neither_a_ui_library_nor_scikit_learn():
    code = (
        "import sys, pandas as pd; from pref_widgets import pps;"
        "df = pd.DataFrame({'a': range(9), 'b': list('aabbaabba')}); pps.matrix(df);"
        "assert 'scipy' not in sys.modules;"
        "heavy = {'altair', 'anywidget', 'ipywidgets', 'traitlets', 'sklearn', 'joblib', 'tqdm'};"
        "print(heavy & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_long_frame_is_sampled_as_pandas_samples_it():
    df = pd.DataFrame({"x": np.arange(100_000)}).assign(y=lambda df: df.x % 7)
    rows = pps.Scorer(df).fit("x", "y").rows
    assert rows.index.tolist() == sorted(df.sample(5000, random_state=123).index)
