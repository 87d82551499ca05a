"""Copies of whole rows count once, and rows that are equal by nature count each time."""

import numpy as np
import pandas as pd
import pytest

from pref_widgets import pps
from pref_widgets.pps import blocks
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")


def kinds(df, *target, **options):
    return {finding.kind: finding for finding in pps.find(df, *target, **options)}


@pytest.mark.parametrize(("package", "item"), [("modeldata", "attrition"), ("MASS", "Boston")])
def test_a_table_stacked_on_itself_scores_as_the_table(package, item):
    df = tables.real(package, item)
    pd.testing.assert_frame_equal(pps.matrix(pd.concat([df, df])), pps.matrix(df))


def test_copies_are_named_and_do_not_make_noise_a_predictor():
    df = tables.real("modeldata", "attrition")
    leavers = df[df["Attrition"] == "Yes"]
    joined = df.merge(df[["Department"]].drop_duplicates().sample(9, replace=True, random_state=0))
    for copied in (
        pd.concat([df, df]),
        pd.concat([df, *[leavers] * 4]),
        pd.concat([df] * 20),
        joined,
    ):
        assert pps.score(copied, "MonthlyRate", "Attrition")["ppscore"] == 0
        assert "repeated_rows" in kinds(copied, "Attrition")
    finding = kinds(pd.concat([df, df]), "Attrition", learner="tree")["repeated_rows"]
    assert finding.sentence.startswith("1,470 of 2,940 rows repeat")
    assert (finding.pairs[0], finding.fix) == (("MonthlyRate", "Attrition"), {"learner": "binned"})


def test_a_new_index_does_not_hide_copies():
    df = tables.real("modeldata", "attrition")
    indexed = pd.concat([df, df], ignore_index=True).reset_index()
    result = pps.score(indexed, "MonthlyRate", "Attrition")
    assert (result["ppscore"], result["n_rows"]) == (0, len(df))


@pytest.mark.parametrize("times", [2, 5])
@pytest.mark.parametrize("learner", ["binned", "tree"])
def test_two_repeated_measurements_are_not_duplicates(times, learner):
    df = pd.concat([tables.line(0, 500)] * times)
    assert pps.score(df, "x", "y")["ppscore"] == 0
    assert list(kinds(df, learner=learner)) == ["repeated_rows"]


@pytest.mark.parametrize(
    ("package", "item"),
    [
        ("datasets", "iris"),
        ("ISLR", "Caravan"),
        ("AER", "DoctorVisits"),
        ("carData", "TitanicSurvival"),
    ],
)
def test_natural_repeats_all_count(package, item):
    df = tables.real(package, item).head(5_000)
    assert df.duplicated().any()
    assert pps.score(df, *df.columns[:2])["n_rows"] == len(df)


def test_a_common_row_stays_common_among_copies():
    generator = np.random.default_rng(0)
    active = pd.DataFrame(generator.exponential(size=(600, 6)).round(3))
    idle = pd.DataFrame(np.vstack([np.zeros((900, 6)), np.eye(6)]))
    assert pps.score(pd.concat([active, active, idle]), 0, 1)["n_rows"] == 600 + 906


def test_other_processes_know_the_copies(monkeypatch):
    df = tables.mixed(9_000).assign(sparse=lambda df: df["fine"].where(df.index % 30 == 0))
    df = pd.concat([df, df])
    expected = pps.matrix(df, sample=2_000)
    assert expected.query("y == 'sparse'")["n_rows"].unique().tolist() == [300]
    monkeypatch.setattr(blocks, "_BLOCK_ROWS", 20_000)
    pd.testing.assert_frame_equal(pps.matrix(df, sample=2_000, n_jobs=2), expected)
