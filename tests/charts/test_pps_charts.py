import json
from inspect import signature

import altair as alt
import numpy as np
import pandas as pd
import pytest

from pref_widgets import PPSExplorer, charts, pps
from pref_widgets.charts.palette import COLOURS
from pref_widgets.charts.pps_order import column_order
from tests.widgets.support import mixed_table, named_table


def pair_chart(table, x, y, **options):
    scorer = pps.Scorer(table, **options)
    kinds = (scorer.describe(x).kind, scorer.describe(y).kind)
    return charts.pps_pair(scorer.fit(x, y).rows, x, y, kinds)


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
    ("x", "y", "marks"),
    [
        ("x", "y", ["circle", "line"]),
        ("day", "y", ["circle", "line"]),
        ("side", "y", ["rule", "bar", "tick", "point"]),
        ("x", "side", ["rect", "rect", "text"]),
        ("id", "side", ["bar"]),
        ("x", "day", ["circle"]),
    ],
)
def test_each_pair_of_types_gets_its_plot_and_every_row_is_counted(x, y, marks):
    chart = pair_chart(mixed_table(), x, y)
    assert [layer["mark"]["type"] for layer in chart.to_dict()["layer"]] == marks
    assert rows_of(chart.layer[0], chart)["rows"].sum() == 400


def test_the_plots_show_the_fitted_prediction():
    table = mixed_table()
    chart = pair_chart(table, "x", "y")
    line = rows_of(chart.layer[1], chart)
    np.testing.assert_allclose(line["fit"], line["x"] ** 2, atol=0.2)
    chart = pair_chart(table, "side", "y")
    boxes = rows_of(chart.layer[3], chart).set_index("category").sort_index()
    np.testing.assert_allclose(boxes["fit"], table.groupby("side")["y"].mean())


def test_missing_numbers_are_shown_where_they_are_scored():
    table = mixed_table()
    table.loc[table["side"] == "left", "noise"] = np.nan
    chart = pair_chart(table, "noise", "side", missing="category")
    shares = rows_of(chart.layer[0], chart)
    assert shares.loc[shares["category"] == "(missing)", "class"].tolist() == ["left"]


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
