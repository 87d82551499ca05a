"""The builder's code gives what the builder shows, for every layout and every control."""

from functools import cache
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from threadpoolctl import threadpool_limits

from pref_widgets import TaskBuilder, evaluation
from pref_widgets.catalogue import MODELS
from pref_widgets.layouts import LAYOUTS, Sample
from tests.layouts.tables import TABLES
from tests.layouts.test_guess import GA, GB, MADE_UP, A, B, guess
from tests.widgets.pages import result_of
from tests.widgets.support import run_code

pytestmark = pytest.mark.filterwarnings("ignore::pref_widgets.task.DataWarning")

COUNTS = pd.DataFrame({"home": A, "away": B, "home_wins": GA, "away_wins": GB, "draws": GA % 2})
EXAMPLES = {
    "pairs": "chess",
    "winner_loser": "loser first",
    "scores": "game log",
    "counts": None,
    "lists": "lists as text",
    "long": "long",
    "wide": "wide",
    "ranking_lists": "top three",
    "ranking_long": "races",
    "ranking_wide": "ranks in columns",
    "ranking_places": "podiums",
}
# Each is tried on every layout.
SETTINGS = [
    {},
    {"weights": "times", "groups": "panel", "features": ["heat"]},
    {"split": "random", "test_share": 0.3},
    {"split": "group", "split_column": "panel"},
    {"split": "time", "split_column": "gappy day", "day_first": True, "drop_incomplete": True},
    {"features": ["gappy", "heat"], "groups": "gappy day", "drop_incomplete": True},
    {
        "secondary_name": "facts",
        "link": {"name": [], "panel": "panel"},
        "features": ["heat", "heat (facts)"],
        "drop_incomplete": True,
    },
]
EVERYTHING = {"weights": "times", "split": "group", "groups": "panel"}
OTHER_EXAMPLES = {
    "teams": "teams a and b",
    "entrants": "four who play alone",
    "blocks": "blocks of rows",
    "ranking_sheet": "a judges' sheet",
    "matrix": "matrix",
    "fixtures": "both sides in a cell",
    "best_worst_coded": "a design matrix",
    "preflib": "PrefLib by lines",
    "best_worst": "best and worst flags",
    "best_worst_wide": "several questions",
    "best_worst_marks": "signs under items",
}
# Each needs a layout of its own.
SPECIAL = [
    ("pairs", {"meanings": {"1/2-1/2": "(leave out)"}, "position_effect": True}),
    ("pairs", {"meanings": {"1-0": "second", "0-1": "first"}, "one_row_per_game": True}),
    ("pairs", {"model_names": ["thurstone", "davidson", "bradley_terry"], "split": "random"}),
    ("pairs", {"model_names": ["davidson"], "tune": True, "groups": "panel"}),
    ("scores", {"model_names": ["logistic_regression"], "tune": True}),
    ("scores", {"model_names": ["random_forest", "gradient_boosting"], "split": "random"}),
    ("long", {"model_names": ["nested_logit", "conditional_logit"], "nests": {"x": ["A", "B"]}}),
    ("long", {"model_names": ["mixed_logit"], "random": {"price": "normal"}, "groups": "panel"}),
    ("long", {"model_names": ["latent_class_logit"], "n_classes": "bic", "groups": "panel"}),
    ("long", {"correlated": True, "random_intercepts": False, "levels": []}),
    ("ranking_long", {"model_names": ["plackett_luce"], "ascending": False}),
    ("ranking_wide", {"ascending": False, "unranked_last": False, "zero_is_unranked": True}),
    ("scores", {"time": "gappy day", "day_first": True, "drop_incomplete": True, "split": "time"}),
    ("long", {"sampling_weights": "times", "slices": "panel", "groups": ["panel", "times"]}),
    ("scores", {"model_names": ["dynamic_davidson", "dynamic_bradley_terry"], "time": "times"}),
    ("matrix", {"rows_win": False, "split": "random"}),
    ("blocks", {"split": "group"}),
    ("ranking_sheet", {"split": "random"}),
    ("long", {"no_pick_is_none": True, "groups": "panel"}),
    ("wide", {"unlabelled": True, "model_names": ["conditional_logit", "bradley_terry"]}),
    ("preflib", {"split": "random"}),
    *((layout, EVERYTHING) for layout in ("teams", "entrants", "best_worst", "best_worst_wide")),
    *((layout, EVERYTHING) for layout in ("best_worst_marks", "best_worst_coded", "fixtures")),
    ("best_worst", {"model_names": ["maxdiff", "plackett_luce"], "learn_prior": True}),
]


@cache
def example(layout):
    """With columns for every control, each the same throughout a decision."""
    if layout in OTHER_EXAMPLES:
        table = TABLES[OTHER_EXAMPLES[layout]][0]
    else:
        table = COUNTS if layout == "counts" else pd.DataFrame(MADE_UP[EXAMPLES[layout]][0])
    if not LAYOUTS[layout].shared_roles:
        return table
    decision = guess(Sample(table))["decision"]
    number = table[decision[0]].to_numpy() if decision else np.arange(len(table))
    days = [f"0{1 + n % 9}/0{1 + n % 4}/2020" if n % 11 else None for n in number]
    more = {"times": 1 + number % 3, "panel": number % 6, "heat": np.sin(number), "gappy day": days}
    return table.assign(**more, gappy=np.where(number % 7, 1.0 + number % 5, np.nan))


@cache
def facts_about(layout):
    """One value is missing, and one entity has no row for one panel."""
    entities = TaskBuilder(example(layout), table_layout=layout).task.entities
    facts = pd.MultiIndex.from_product([entities, range(6)], names=["name", "panel"]).to_frame()
    facts = facts.reset_index(drop=True).assign(heat=np.cos(np.arange(len(facts))))
    facts.loc[1, "heat"] = np.nan
    return facts[:-1]


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """Gradient boosting's threads wait for each other for long on a busy machine."""
    import_module("sklearn.ensemble")
    with threadpool_limits(1):
        yield


def assert_same_task(task, shown):
    assert np.array_equal(task.truth.labels, shown.truth.labels)
    assert np.array_equal(task.truth.levels, shown.truth.levels)
    assert np.array_equal(task.decision_weights, shown.decision_weights)
    assert np.array_equal(task.groups, shown.groups)
    assert task.features.names == shown.features.names


@pytest.mark.parametrize(
    ("layout", "settings"),
    [(layout, settings) for layout in EXAMPLES for settings in SETTINGS] + SPECIAL,
    ids=lambda value: value if isinstance(value, str) else "+".join(value),
)
def test_the_code_gives_the_screen(layout, settings):
    table = example(layout)
    before = table.copy()
    facts = facts_about(layout if layout in EXAMPLES else "pairs")
    defaults = {"link": {}, "unlabelled": None}
    builder = TaskBuilder(table, facts, table_layout=layout, **defaults | settings)
    assert builder.problems == {}
    viewer = builder.fit()
    found, result = (run(builder.code, table=table, facts=facts) for run in (run_code, result_of))

    assert_same_task(found["task"], builder.task)
    if "features" in settings:
        assert sorted(builder.task.features.names) == sorted(settings["features"])
    judged = found.get("test_task", found["task"])
    models = found.get("models") or {viewer.model_name: found["model"]}
    assert list(models) == list(builder.models)
    for title, model in builder.models.items():
        assert_same_task(models[title].task_, model.task_)
        np.testing.assert_allclose(*(m.predict_proba_rows(judged) for m in (models[title], model)))
    if len(models) == 1 and viewer.leaderboard is not None:
        assert_frame_equal(result, viewer.leaderboard)
    else:
        held_out = viewer._subject.evidence(viewer.model_name)
        assert_frame_equal(result, evaluation.compare(builder.models, held_out))
    if viewer.leaderboard is not None and not builder.task.unlabelled:
        viewer.scale = "elo"
        copied = result_of(viewer.code, table=table, facts=facts)
        np.testing.assert_allclose(
            copied.select_dtypes(float), viewer.leaderboard.select_dtypes(float)
        )
    assert_frame_equal(table, before)


def test_the_walk_misses_no_layout_model_or_control():
    walked = [*SETTINGS, *(settings for _, settings in SPECIAL)]
    roles = {role.name for layout in LAYOUTS.values() for role in layout.roles} | {"best_mark"}
    assert {*EXAMPLES, *(layout for layout, _ in SPECIAL)} == set(LAYOUTS)
    assert {key for one in walked for key in one.get("model_names", [])} == set(MODELS)
    assert set().union(*walked, roles, ["table_layout"]) == set(
        TaskBuilder(COUNTS).trait_names(input=True)
    )
