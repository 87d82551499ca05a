"""The PPS functions and their charts."""

import pandas as pd

from benchmarks.everything import inputs
from benchmarks.everything.stopwatch import Stopwatch
from pref_widgets import charts, pps, ppscore
from pref_widgets.pps.columns import permutations

MOST_MATRIX_GROWTH = 2
SHAPES = (inputs.long, inputs.high_cardinality, inputs.text_heavy, inputs.mostly_missing)


def functions(watch: Stopwatch) -> None:
    """General Social Survey, 6,481 and 64,814 rows x 18 columns"""
    df, x, y = inputs.survey(watch.scale), "educ", "abany"
    scores = _matrix(watch, df, "`pps.matrix`", MOST_MATRIX_GROWTH)
    watch.call(pps.score, df, x, y)
    bars = watch.call(pps.predictors, df, y, progress=False)
    watch.call(pps.explain, df, x, y)
    watch.call(pps.compare, df[::2], df[1::2], y, progress=False)
    watch.call(pps.differences, scores, scores)
    watch.call(pps.with_columns, df, y=df[y].to_numpy())
    watch.call(pps.short_score, bars.ppscore[0])
    watch.call(ppscore.score, df, x, y)
    watch.call(ppscore.predictors, df, y, progress=False)
    watch.call(ppscore.matrix, df, progress=False)
    watch.call(pps.drift, df[::2], df[1::2], progress=False)
    watch.call(pps.select, df, y, progress=False)
    watch.call(pps.interactions, df, y, progress=False)
    known = df.dropna(subset=y)
    selector = watch.call(pps.PPSSelector().fit, known.drop(columns=y), known[y])
    watch.call(selector.transform, known.drop(columns=y))
    joint = watch.call(pps.JointScorer, pps.Scorer(df), y)
    watch.call(joint.select)
    watch.call(joint.interactions)
    grid = watch.call(joint.two_way, x, "age")
    with watch("`charts.pps_two_way`, to JSON"):
        charts.pps_two_way(grid, x, "age").to_json()
    with watch("`pps.matrix`, every row"):
        pps.matrix(df, sample=None, progress=False)
    scorer = watch.call(pps.Scorer, df)
    watch.call(scorer.describe, x)
    with watch("`Scorer.blocks`"):
        list(scorer.blocks(scorer.names, scorer.names))
    fit = watch.call(scorer.fit, x, y)
    watch.call(scorer.correlations, scorer.names, scorer.names)
    watch.call(pps.find, scorer, scores)
    with watch("`charts.pps_heatmap`, to JSON"):
        charts.pps_heatmap(scores, order="cluster").to_json()
    with watch("`charts.pps_bars`, to JSON"):
        charts.pps_bars(bars).to_json()
    with watch("`charts.pps_pair`, to JSON"):
        charts.pps_pair(fit.rows, x, y, ("numeric", "numeric")).to_json()


def shapes(watch: Stopwatch) -> None:
    """Up to: long 1,414,593 x 6, high cardinality 100,004 x 7, text heavy 52,519 x 7, mostly
    missing 500,000 x 20, wide 252 x 200 (ten times the pairs)"""
    for make in (*SHAPES, inputs.wide):
        df, shape = make(watch.scale), make.__name__.replace("_", " ")
        most_growth = MOST_MATRIX_GROWTH if make in SHAPES else None
        scores = _matrix(watch, df, f"`pps.matrix`, {shape}", most_growth)
        with watch(f"`pps.find`, {shape}"):
            pps.find(pps.Scorer(df), scores)
        with watch(f"`pps.select`, {shape}"):
            pps.select(df, df.columns[2], progress=False)
        with watch(f"`pps.drift`, {shape}"):
            pps.drift(df[: len(df) // 2], df[len(df) // 2 :], progress=False)
        with watch(f"`pps.explain`, {shape}"):
            pps.explain(df, *df.columns[1:3])
    with watch("`charts.pps_heatmap`, wide, to JSON"):
        charts.pps_heatmap(scores, order="cluster").to_json()


def _matrix(
    watch: Stopwatch, df: pd.DataFrame, label: str, most_growth: float | None
) -> pd.DataFrame:
    permutations.kept.cache_clear()
    with watch(label, most_growth):
        return pps.matrix(df, progress=False)
