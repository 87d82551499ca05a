import pandas as pd
import pytest

from pref_widgets import TaskBuilder
from pref_widgets.catalogue import ModelEntry, register_model, unregister_model
from tests.extensions.colley import COLLEY, Colley
from tests.widgets.support import screen

GAMES = pd.DataFrame({"winner": [*"aaabbc"] * 3, "loser": [*"bcccab"] * 3})


@pytest.fixture
def registered():
    register_model(COLLEY)
    yield
    unregister_model("colley")


def offered(builder):
    return [name for name, *_ in screen(builder).choices["models"]]


def test_the_builder_offers_a_registered_model_with_its_control(registered):
    builder = TaskBuilder(GAMES)
    assert offered(builder)[-1] == "colley"
    assert "prior_games" not in [
        control["trait"] for control in screen(builder).choices["controls"]
    ]
    builder.model_names, builder.prior_games = ["colley"], 3
    assert builder.problems == {"prior_games": "Choose one of 2, 10."}
    builder.prior_games = 10
    assert [control["label"] for control in screen(builder).choices["controls"]] == ["Prior"]
    assert isinstance(builder.model, Colley) and builder.model.prior_games == 10
    exec(builder.code, copied := {"GAMES": GAMES})
    pd.testing.assert_frame_equal(copied["model"].leaderboard(), builder.model.leaderboard())


def test_only_later_builders_follow_the_registry():
    before = TaskBuilder(GAMES)
    register_model(COLLEY)
    during = TaskBuilder(GAMES)
    unregister_model("colley")
    before.tune = during.tune = True
    assert ["colley" in offered(b) for b in (before, during, TaskBuilder(GAMES))] == [0, 1, 0]


def test_two_models_cannot_share_a_title():
    with pytest.raises(ValueError, match="already has the title 'Thurstone'"):
        register_model(ModelEntry("mine", "Thurstone", "", Colley))


def test_the_viewer_shows_its_leaderboard(registered):
    viewer = TaskBuilder(GAMES, model_names=["colley"]).fit()
    assert screen(viewer).views[0][0] == "leaderboard"
    assert viewer.leaderboard["entity"].tolist() == ["a", "b", "c"]
    for view, _ in screen(viewer).views:
        viewer.view = view
        assert not viewer.error
