import json
from inspect import signature

import altair as alt
import numpy as np
import pandas as pd
import pytest

from pref_widgets import PPSExplorer, charts, pps
from pref_widgets.charts.pps import column_order
from pref_widgets.charts.spec import COLOURS
from tests.widgets.support import mixed_table, named_table


def pair_chart(table, x, y, **options):
    scorer = pps.Scorer(table, **options)
    kinds = (scorer.describe(x).kind, scorer.describe(y).kind)
    fit = scorer.fit(x, y)
    return charts.pps_pair(fit.rows, x, y, kinds, rates=fit.rates)


def rows_of(layer, chart):
    return pd.DataFrame((chart if layer.data is alt.Undefined else layer).data["values"])


def test_a_heatmap_past_altairs_row_limit_is_valid_and_composes():
    scores = pps.matrix(pd.DataFrame(np.random.default_rng(0).normal(size=(20, 71))))
    (cells,) = charts.pps_heatmap(scores).to_dict()["datasets"].values()
    assert len(cells) == 71 * 71
    assert alt.data_transformers.options == {}
    table = mixed_table()
    assert (charts.pps_bars(pps.predictors(table, "y")) | pair_chart(table, "x", "y")).to_dict()


def test_bars_take_one_target():
    with pytest.raises(ValueError, match="several targets"):
        charts.pps_bars(pps.matrix(mixed_table()))


def test_clusters_put_related_columns_side_by_side():
    first, second, noise = np.random.default_rng(0).normal(size=(3, 500))
    table = pd.DataFrame({"a1": first, "b1": second, "z": noise, "a2": first**3, "b2": -second})
    scores = pps.matrix(table)
    assert "".join(name[0] for name in column_order(scores, "cluster")) in ("aabbz", "bbaaz")
    assert column_order(scores, "strength")[-1] == "z"
    assert column_order(scores, "table") == list(table)


def test_a_strong_cluster_comes_before_weakly_related_columns():
    base, *noise = np.random.default_rng(0).normal(size=(4, 2000))
    weak = {f"weak{at}": base + 0.5 * values for at, values in enumerate(noise)}
    scores = pps.matrix(pd.DataFrame(weak | {"base": base, "twin": -base}))
    assert set(column_order(scores, "cluster")[:2]) == {"base", "twin"}


@pytest.mark.parametrize(
    ("learner", "x", "y", "marks"),
    [
        ("binned", "x", "y", ["circle", "area", "line"]),
        ("binned", "day", "y", ["circle", "area", "line"]),
        ("binned", "side", "y", ["bar", "rule", "bar", "tick", "point"]),
        ("binned", "x", "side", ["circle", "line", "rule"]),
        ("binned", "id", "side", ["bar"]),
        ("tree", "x", "y", ["circle", "line"]),
        ("tree", "side", "y", ["rule", "bar", "tick", "point"]),
        ("tree", "x", "side", ["rect", "rect", "text"]),
        ("tree", "x", "day", ["circle"]),
    ],
)
def test_each_pair_of_types_gets_its_plot_and_every_row_is_counted(learner, x, y, marks):
    chart = pair_chart(mixed_table(), x, y, learner=learner)
    assert [layer["mark"]["type"] for layer in chart.to_dict()["layer"]] == marks
    assert rows_of(chart.layer[0], chart)["rows"].sum() == 400


def test_the_plots_show_the_trees_prediction():
    table = mixed_table()
    chart = pair_chart(table, "x", "y", learner="tree")
    line = rows_of(chart.layer[1], chart)
    np.testing.assert_allclose(line["fit"], line["x"] ** 2, atol=0.2)
    chart = pair_chart(table, "side", "y", learner="tree")
    boxes = rows_of(chart.layer[3], chart).set_index("category").sort_index()
    np.testing.assert_allclose(boxes["fit"], table.groupby("side")["y"].mean())


def test_missing_numbers_are_shown_where_they_are_scored():
    table = mixed_table()
    table.loc[table["side"] == "left", "noise"] = np.nan
    chart = pair_chart(table, "noise", "side", learner="tree", missing="category")
    shares = rows_of(chart.layer[0], chart)
    assert shares.loc[shares["category"] == "(missing)", "class"].tolist() == ["left"]


def marks_of(chart, kind):
    return [rows_of(layer, chart) for layer in chart.layer if layer.mark["type"] == kind]


@pytest.mark.parametrize("classes", [(0, 1), (False, True), ("no", "yes")], ids=str)
def test_the_rate_of_a_rare_class_is_drawn_along_the_feature_and_where_it_is_missing(classes):
    random = np.random.default_rng(0)
    x = np.where(np.arange(5000) < 500, np.nan, random.random(5000))
    is_rare = random.random(5000) < np.where(x > 0.8, 0.08, np.where(np.isnan(x), 0.04, 0.002))
    chart = pair_chart(pd.DataFrame({"x": x, "y": np.take(classes, is_rare * 1)}), "x", "y")
    axis = chart.to_dict()["layer"][0]["encoding"]["y"]
    assert (axis["axis"]["title"], "scale" in axis) == (f"y = {classes[1]}", False)
    placed, missing = marks_of(chart, "circle")
    assert (placed["rows"].sum(), len(placed)) == (4500, 20)
    assert placed["rate"] @ placed["rows"] == pytest.approx(is_rare[500:].sum())
    assert placed["forecast"].iloc[-1] > 0.05 > 0.01 > placed["forecast"].iloc[0]
    assert missing[["rows", "rate"]].to_numpy().tolist() == [[500, is_rare[:500].mean()]]


def test_a_feature_that_is_mostly_zero_keeps_bins_for_its_other_values():
    x = np.r_[np.zeros(4500), np.arange(1, 501)]
    (dots,) = marks_of(pair_chart(pd.DataFrame({"x": x, "y": x > 250}), "x", "y"), "circle")
    assert dots[["x", "rows"]].iloc[0].tolist() == [0, 4500]
    assert len(dots) > 10


def test_many_classes_are_pooled_and_their_forecasts_add_up():
    level = np.arange(1200) % 12
    table = pd.DataFrame({"x": [f"x{v % 3}" for v in level], "y": [f"y{v}" for v in level]})
    (stacks,) = marks_of(pair_chart(table, "x", "y"), "bar")
    assert stacks["class"].nunique() == 7
    np.testing.assert_allclose(stacks.groupby("category")[["forecast", "rate"]].sum(), 1)


def test_the_band_follows_the_spread_and_missing_values_get_their_own():
    random = np.random.default_rng(0)
    x = random.random(4000)
    y = x * random.normal(size=4000)
    x[:400], y[:400] = np.nan, y[:400] + 10
    chart = pair_chart(pd.DataFrame({"x": x, "y": y}), "x", "y")
    (band,), (missing,) = marks_of(chart, "area"), marks_of(chart, "rule")
    eighty_percent = 2 * 1.2816 * band["x"]
    assert (band["upper"] - band["lower"] - eighty_percent).abs().mean() < 0.3
    assert missing["fit"].item() == pytest.approx(10, abs=0.3)
    assert sum(dots["rows"].sum() for dots in marks_of(chart, "circle")) == 4000


def test_rows_alone_still_give_a_plot():
    fit = pps.Scorer(mixed_table()).fit("x", "side")
    chart = charts.pps_pair(fit.rows, "x", "side", ("numeric", "categorical"))
    assert chart.to_dict()["layer"][0]["mark"]["type"] == "rect"


def test_bars_scale_to_the_best_feature_whatever_the_search_hides():
    scores = pps.predictors(mixed_table(), "y")
    for scaled, reach in [(scores["ppscore"] / scores["ppscore"][0] * 0.16, 0.16), (0.001, 0.05)]:
        chart = charts.pps_bars(scores.assign(ppscore=scaled), search="noise").to_dict()
        assert {"name": "reach", "value": reach} in chart["params"]


def test_names_are_never_fields_or_expressions():
    table = named_table(["EVIL.1", "EVIL.2", "EVIL.3", "EVIL.4"])
    drawn = [
        charts.pps_heatmap(pps.matrix(table)),
        charts.pps_bars(pps.predictors(table, "EVIL.1")),
    ]
    drawn += [pair_chart(table, x, y) for x in table for y in table if x != y]

    def check(node):
        for key in node.keys() & {"field", "expr", "filter", "tooltip", "calculate"}:
            assert "EVIL" not in json.dumps(node[key])
        return node

    for chart in drawn:
        json.loads(json.dumps(chart.to_dict(), allow_nan=False), object_hook=check)


def test_the_users_altair_settings_do_not_reach_a_widget():
    def drawn():
        explorer = PPSExplorer(mixed_table(), "y")
        explorer.selected = (explorer.scores["x"][0], "y")
        return explorer._specs, explorer._pair["spec"]

    plain = drawn()
    with alt.theme.enable("dark"), alt.data_transformers.enable("json"):
        assert drawn() == plain


def test_a_chart_takes_what_users_do_with_altair():
    bars = charts.pps_bars(pps.predictors(mixed_table(), "y"))
    beside = bars.properties(title="Ours") | bars.interactive()
    assert beside.to_dict(validate=True)["hconcat"][0]["title"] == "Ours"
    assert str(signature(charts.pps_bars)).endswith("-> 'altair.LayerChart'")


def test_each_light_colour_has_one_dark_twin():
    assert len({light for light, _ in COLOURS.values()}) == len(COLOURS)
