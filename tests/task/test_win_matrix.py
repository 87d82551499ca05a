import numpy as np
import pandas as pd
import polars as pl
import pytest

from pref_widgets.task import PairwiseComparisonTask, TaskError

NAMES = ["oak", "ash", "elm"]
WINS = pd.DataFrame([(0, 7, 2.5), (3, 0, 6), (1.5, 0, 0)], index=NAMES, columns=NAMES)


def wins_of(source, names=NAMES):
    task = PairwiseComparisonTask.from_matrix(source)
    assert task.sampling_weights is None and not task.has_sides
    wins = pd.DataFrame(0.0, index=names, columns=names)
    for (first, second), share, count in zip(
        task.truth.labels.reshape(-1, 2), task.truth.first_share, task.weights, strict=True
    ):
        wins.loc[first, second] += share * count
        wins.loc[second, first] += (1 - share) * count
    return wins.to_numpy().tolist()


@pytest.mark.parametrize(
    "source",
    [
        WINS,
        WINS[NAMES[::-1]],
        WINS.reset_index(),
        WINS.assign(name=[f"{name} " for name in NAMES], **{"Unnamed: 4": None}).reset_index(
            drop=True
        ),
        WINS.reset_index(drop=True),
        WINS.where(WINS > 0),
        WINS.astype(object).where(WINS > 0, "-"),
        WINS.assign(Total=WINS.sum(axis=1)),
        pl.from_pandas(WINS.reset_index()),
    ],
)
def test_every_form_gives_the_same_wins(source):
    assert wins_of(source) == WINS.to_numpy().tolist()


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
def test_files_and_arrays(tmp_path, options):
    WINS.to_csv(tmp_path / "wins.csv", **options)
    assert (
        wins_of(tmp_path / "wins.csv")
        == wins_of(WINS.to_numpy(), [0, 1, 2])
        == WINS.to_numpy().tolist()
    )


def test_a_crosstab_lacks_those_who_never_won_or_never_lost():
    table = pd.crosstab(np.array(list("aabbc")), np.array(list("bccdb")), margins=True)
    assert wins_of(table, list("abcd")) == [[0, 1, 1, 0], [0, 0, 1, 1], [0, 1, 0, 0], [0] * 4]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (WINS / (WINS + WINS.T), "rates of winning"),
        (WINS.replace(2.5, 2), "'oak', 'elm' against each other add up to 3.5"),
        (WINS.replace(7, -7), "-7 for 'oak' against 'ash'"),
        (WINS.set_axis(list("xyz")), "must name the same entities"),
        (WINS.assign(points=[9, 6, 3]), "'points'"),
        (WINS * 0, "no wins"),
        (WINS.map(lambda wins: [wins]), "not lists"),
    ],
)
def test_bad_matrices(source, message):
    with pytest.raises(TaskError, match=message):
        PairwiseComparisonTask.from_matrix(source)
