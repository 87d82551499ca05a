import pandas as pd
import pytest

from pref_widgets import TaskBuilder
from pref_widgets.layouts import Role, register_layout, unregister_layout
from tests.extensions.ladder_layout import Ladder
from tests.widgets.support import run_code, screen

LOG = pd.DataFrame(
    {"Challenger": [*"abcab"], "Holder": [*"bcaca"], "Swapped": [1, 1, 1, 0, None], "court": 2}
)


@pytest.fixture
def ladder():
    register_layout(Ladder())
    yield
    unregister_layout("ladder")


@pytest.mark.usefixtures("ladder")
def test_the_builder_offers_guesses_and_codes_a_layout_from_outside():
    builder = TaskBuilder(LOG, name="log")
    form = screen(builder).layouts[-1]
    assert [role["name"] for role in form["roles"]] == ["challenger", "holder", "swapped"]
    assert (builder.table_layout, screen(builder).holder) == ("ladder", "Holder")
    assert builder.task.truth.first_share.tolist() == [1, 1, 1, 0]
    builder.set_state({"no_show": "won", "weights": "court"})
    for task in (builder.task, run_code(builder.code, log=LOG)["task"]):
        assert task.truth.first_share.tolist() == [1, 1, 1, 0, 1]
        assert task.weights.sum() == 10
    assert len(builder.fit().leaderboard) == 3


def test_a_layout_that_was_removed_is_not_offered():
    register_layout(Ladder())
    unregister_layout("ladder")
    assert "ladder" not in [one["name"] for one in screen(TaskBuilder(LOG)).layouts]


def test_a_role_cannot_change_the_meaning_of_a_name():
    class Listed(Ladder):
        roles = (Role("first", "Players", many=True),)

    with pytest.raises(ValueError, match="'first' already takes one column"):
        register_layout(Listed())
