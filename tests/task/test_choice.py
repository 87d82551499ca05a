import numpy as np
import pandas as pd
import polars as pl
import pytest

from pref_widgets.task import ChoiceTask, TaskError
from tests.preferences import choices

LONG = pd.DataFrame(
    {
        "id": [7, 3, 7, 3, 7],
        "alt": list("AABCC"),
        "pick": [0, 1, 1, 0, 0],
        "x": [1, 2, 3, 4, 5],
        "age": [30, 40, 30, 40, 30],
    }
)
WIDE = pd.DataFrame(
    {
        "pick": ["B", "A"],
        "xa": [1, 2],
        "xb": [3, None],
        "xc": [5, 4],
        "has_b": [1, 0],
        "age": [30, 40],
    }
)
WIDE_COLUMNS = {"x": {"A": "xa", "B": "xb", "C": "xc"}}


def content(task):
    return task.truth.labels.tolist(), task.truth.levels.tolist(), task.truth.offsets.tolist()


EXPECTED = (list("ABCAC"), [1, 0, 1, 0, 1], [0, 3, 5])


@pytest.mark.parametrize(
    "cell",
    [list, tuple, set, np.array, str, lambda x: str(np.array(x)), lambda x: f"[{', '.join(x)}]"],
)
def test_cells_of_every_kind(cell):
    table = pd.DataFrame({"offer": [cell(list("ABC")), cell(list("AC"))], "pick": ["B", "A"]})
    assert content(ChoiceTask(table, "offer", "pick")) == EXPECTED
    assert content(ChoiceTask(table.assign(pick=[cell(["B"]), "A"]), ["offer"], "pick")) == EXPECTED


def test_columns_of_alternatives_and_arrow_lists():
    table = pd.DataFrame({"1": ["A", "A"], "2": ["B", None], "3": ["C", "C"], "pick": ["B", "A"]})
    assert content(ChoiceTask(table, ["1", "2", "3"], "pick")) == EXPECTED
    frame = pl.DataFrame({"offer": [list("ABC"), list("AC")], "pick": ["B", "A"]})
    for source in (frame, frame.to_pandas(use_pyarrow_extension_array=True)):
        assert content(ChoiceTask(source, "offer", "pick")) == EXPECTED


@pytest.mark.parametrize(
    "pick", [LONG.pick, LONG.pick == 1, ["no", "yes", "yes", "no", "no"], list("BABAB")]
)
def test_long(pick):
    task = ChoiceTask.from_long(LONG.assign(pick=pick), "id", "alt", "pick", "all")
    assert content(task) == EXPECTED
    assert task.features.alternative["x"].tolist() == [1, 3, 5, 2, 4]
    assert task.features.decision["age"].tolist() == [30, 40]
    assert task.take([1]).primary_table.index.tolist() == [1, 3]


def test_wide():
    task = ChoiceTask.from_wide(WIDE, "pick", WIDE_COLUMNS, {"B": "has_b"}, "all")
    assert content(task) == EXPECTED
    assert task.features.alternative["x"].tolist() == [1, 3, 5, 2, 4]
    assert task.features.names == ["age", "x"]
    with pytest.raises(TaskError, match=r"'xb'.*missing.*row 1"):
        ChoiceTask.from_wide(WIDE, "pick", WIDE_COLUMNS)
    with pytest.raises(TaskError, match=r"'B', which was not offered, in row 0"):
        ChoiceTask.from_wide(WIDE.assign(has_b=0), "pick", WIDE_COLUMNS, {"B": "has_b"})


@pytest.mark.parametrize(
    ("offers", "chosen", "message"),
    [
        (["AB", "AC"], ["A", "B"], "'B', which was not offered, in row 1"),
        (["AB", "AC"], [["A"], ["A", "Z"]], "'Z', which was not offered, in row 1"),
        (["AB", "ACA"], ["A", "A"], "repeats 'A'.*row 1"),
        (["AB", "AC"], [["A", "A"], "A"], "repeats 'A' in row 0"),
        (["AB", ""], ["A", "A"], "no alternatives in row 1"),
        (["AB", ["A", None]], ["A", "A"], "missing value in row 1"),
    ],
)
def test_bad_rows(offers, chosen, message):
    with pytest.raises(TaskError, match=message):
        choices(offers, chosen)


def test_bad_long_tables():
    with pytest.raises(TaskError, match=r"nothing as chosen.*row 1"):
        ChoiceTask.from_long(LONG.assign(pick=[0, 0, 1, 0, 0]), "id", "alt", "pick")
    with pytest.raises(TaskError, match=r"'x'.*changes within a decision"):
        ChoiceTask.from_long(LONG, "id", "alt", "pick", weights="x")
    with pytest.raises(TaskError, match=r"repeats 'A'.*row 1"):
        ChoiceTask.from_long(LONG.assign(id=[1, 1, 2, 3, 4]), "id", "alt", "pick")


def test_type_kwargs_are_checked():
    sizes = {"top_size": 1, "top_size_const": True, "boot_size_const": False}
    assert len(choices(["ABC", "AB"], "AB", target_type_kwargs=sizes)) == 2
    with pytest.raises(TaskError, match=r"size of 1, where boot_size asks for 2, in row 1"):
        choices(["ABC", "AB"], "AB", target_type_kwargs={"boot_size": 2})
    with pytest.raises(TaskError, match="top_size_const"):
        choices(["ABC", "AB"], "AB", entity_slot_type_kwargs={"top_size_const": True})
    with pytest.raises(TaskError, match="mean 'top_size'"):
        choices(["ABC", "AB"], "AB", target_type_kwargs={"topsize": 1})


CONJOINT = pd.DataFrame(
    {
        "task": [1, 1, 1, 2, 2, 2, 3, 3, 3],
        "alt": ["a", "b", "None", "None", "a", "b", "a", "b", "None"],
        "price": [1, 3, None, None, 2, 1, 3, 2, None],
        "brand": ["x", "y", None, None, "y", "x", "y", "y", None],
        "choice": [1, 0, 0, 1, None, None, None, None, None],
    }
)


@pytest.mark.parametrize(("alternative", "none"), [("alt", "None"), (None, "none")])
def test_a_conjoint_with_a_none_option_and_an_unanswered_task(alternative, none):
    task = ChoiceTask.from_long(CONJOINT, "task", alternative, "choice", ["price", "brand"])
    assert (task.no_choice, task.unlabelled) == (none, alternative is None or None)
    assert (task.truth.labels == none).tolist() == CONJOINT.price.isna().tolist()
    assert task.features.alternative["price"].tolist() == CONJOINT.price.fillna(0).tolist()
    assert list(task.features.alternative["brand"]) == CONJOINT.brand.fillna("x").tolist()
    assert task.answered().truth.chosen.tolist() == [1, 0, 0, 1, 0, 0]


def test_a_blank_attribute_of_a_real_alternative_is_still_an_error():
    table = CONJOINT.assign(price=CONJOINT.price.where(CONJOINT.index != 4))
    with pytest.raises(TaskError, match=r"'price'.*missing.* row 4"):
        ChoiceTask.from_long(table, "task", "alt", "choice", "price")


def test_a_wide_conjoint_has_no_columns_for_none():
    table = pd.DataFrame({"y": ["none", 1], "b1": ["x", "y"], "b2": ["y", "x"]})
    task = ChoiceTask.from_wide(
        table, "y", {"brand": {1: "b1", 2: "b2"}}, alternatives=[1, 2, "none"]
    )
    assert (task.no_choice, list(task.features.alternative["brand"])) == ("none", list("xyxyxx"))
