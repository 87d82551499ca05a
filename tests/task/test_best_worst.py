import pandas as pd
import pytest

from pref_widgets.task import RankingTask, TaskError
from tests.task.test_ranking import from_lists, places

read = RankingTask.from_best_worst
EXPECTED = [
    {"fig": 0, "plum": 1, "pear": 1, "sloe": 2},
    {"fig": 1, "plum": 2, "pear": 0, "sloe": 1},
]
LONG = pd.DataFrame(
    [(n, item, level) for n, it in enumerate(EXPECTED) for item, level in it.items()],
    columns=["q", "item", "level"],
)
LONG = LONG.eval("best = level == 0").eval("worst = level == 2").eval("sign = 1 - level")
ITEMS = ["i1", "i2", "i3", "i4"]
WIDE = pd.DataFrame([list(it) for it in EXPECTED], columns=ITEMS).assign(
    best=["fig", "pear"], worst=["sloe", "plum"]
)


def test_long_and_wide_tables():
    words = LONG.assign(sign=LONG.level.map({0: "Most", 2: "Least"}))
    tasks = [
        read(LONG, decision="q", alternative="item", best="best", worst="worst"),
        read(LONG, "q", "item", "sign", "sign"),
        read(words, "q", "item", "sign", "sign"),
        read(
            LONG.assign(best=WIDE.best[LONG.q].array, worst=WIDE.worst[LONG.q].array),
            "q",
            "item",
            "best",
            "worst",
        ),
        read(WIDE, alternative=ITEMS, best="best", worst="worst"),
        read(WIDE.assign(best=[1, 3], worst=[4, 2]), alternative=ITEMS, best="best", worst="worst"),
        read(WIDE.assign(shown=WIDE[ITEMS].to_numpy().tolist()), None, "shown", "best", "worst"),
        from_lists(["fig", ["plum", "pear"], "sloe"], ["pear", ["fig", "sloe"], "plum"]),
    ]
    for task in tasks:
        assert places(task) == EXPECTED
        assert task.is_best_worst and task.take([0]).is_best_worst
    assert not from_lists(list("abcd"), list("abdc")).is_best_worst


def test_several_questions_in_a_row_are_one_respondents():
    row = pd.concat(
        [WIDE[:1].add_prefix("a"), WIDE[1:].add_prefix("b").reset_index(drop=True)], axis=1
    )
    items = [[question + name for name in ITEMS] for question in "ab"]
    blocks = read(
        pd.concat([row, row]),
        alternative=items,
        best=["abest", "bbest"],
        worst=["aworst", "bworst"],
    )
    marks = pd.DataFrame([[1, None, None, 2, None, 2, 1, None]] * 2)
    questions = [dict(zip(EXPECTED[0], range(start, start + 4), strict=True)) for start in (0, 4)]
    for task in (blocks, read(marks, questions=questions, best=1, worst=2)):
        assert places(task) == EXPECTED * 2
        assert task.groups.tolist() == task.table_rows.tolist() == [0, 0, 1, 1]


def test_questions_answered_in_part_or_not_at_all():
    table = pd.concat([WIDE, WIDE[:1]]).assign(best=["fig", None, None], worst=[None, "plum", None])
    task = read(table, alternative=ITEMS, best="best", worst="worst").answered()
    assert task.truth.levels.tolist() == [0, 1, 1, 1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (LONG.eval("best = level < 2"), "more than one item as best"),
        (LONG.eval("worst = best"), "as worst too in rows 0, 6"),
    ],
)
def test_bad_answers(table, message):
    with pytest.raises(TaskError, match=message):
        read(table, "q", "item", "best", "worst")
