import numpy as np
import pandas as pd
import polars as pl
import pytest
from pandas.testing import assert_frame_equal

from pref_widgets import pps
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def halves():
    df = tables.real("modeldata", "wa_churn").sample(3_000, random_state=0)
    df = df[["churn", "tenure", "contract", "monthly_charges", "total_charges", "partner"]]
    return df[::2], df[1::2]


def changed(train, test, **options):
    found = pps.drift(train, test, **options)
    assert found["ppscore"].is_monotonic_decreasing
    return found[found["note"].notna() | (found["ppscore"] > 0)]


@pytest.mark.parametrize(
    ("name", "change", "least", "note"),
    [
        ("monthly_charges", lambda it: it * 100, 0.95, "about 100 times larger"),
        ("monthly_charges", lambda it: -it, 0.95, "of the other sign"),
        ("monthly_charges", lambda it: it + 20, 0.1, "The median went from"),
        ("tenure", lambda it: 73 - it, 0, "correlation with total_charges went from 0.89 to -0.8"),
        ("tenure", lambda it: it.to_numpy()[::-1], 0, "correlation with total_charges"),
        ("tenure", lambda it: it.where(it % 3 > 0), 0.1, "Missing values went from 0% to"),
        ("monthly_charges", lambda it: it.mask(it.index % 8 == 0, -999), 0.03, "of -999 went"),
        ("monthly_charges", lambda it: it.round(), 0.3, "as after rounding"),
        ("tenure", lambda it: it.astype(str), 1, "from numbers to labels"),
        ("contract", lambda it: it.str.upper(), 0.95, "100% of the rows .* letter case"),
        (
            "contract",
            lambda it: it.replace("Two year", "24"),
            0.1,
            "values that the first table lacks",
        ),
        (
            "contract",
            lambda it: it.replace("Two year", "One year"),
            0.1,
            "went from .* of the rows",
        ),
        ("contract", lambda it: np.nan, 1, "All missing in the second"),
    ],
)
def test_a_changed_column_is_the_only_one_reported(halves, name, change, least, note):
    train, test = halves
    found = changed(train, test.assign(**{name: change(test[name])}))
    assert found["x"].tolist() == [name]
    assert found["ppscore"][0] >= least
    assert found["note"].str.contains(note)[0], found["note"][0]


def test_storage_alone_is_no_drift_and_hides_none(halves):
    train, test = (it.assign(day=pd.to_datetime(it["tenure"], unit="D")) for it in halves)
    stored = test.astype({"monthly_charges": "float32", "tenure": float, "contract": "category"})
    assert changed(train, stored.assign(day=test["day"].dt.date)).empty
    assert changed(train, test.assign(monthly_charges=test["monthly_charges"] * 1.1 / 1.1)).empty
    later = (test["day"] + pd.Timedelta(days=365)).dt.tz_localize("Asia/Tokyo")
    assert changed(train, test.assign(day=later))["ppscore"][0] > 0.95
    elapsed = changed(train, test.assign(day=test["day"] - test["day"].min()))
    assert elapsed["note"].tolist() == ["Its type changed from dates to durations."]


def test_columns_that_only_one_frame_has_are_reported(halves):
    found = changed(
        halves[0], halves[1].rename(columns={"tenure": "months"}), types={"tenure": "numeric"}
    )
    assert found.to_numpy().tolist() == [
        ["tenure", 1, "Only the first table has this column."],
        ["months", 1, "Only the second table has this column."],
    ]


@pytest.mark.parametrize(
    ("package", "item"), [("modeldata", "ames"), ("ISLR", "Caravan"), ("openintro", "email")]
)
def test_random_halves_show_no_drift(package, item):
    df = tables.real(package, item).sample(frac=1, random_state=0)
    assert changed(df[::2], df[1::2]).empty
    assert changed(df[:100], df[100:]).empty


def test_the_score_is_the_pps_for_the_frame_whatever_their_sizes():
    random = np.random.default_rng(0)
    train, test = (pd.DataFrame({"x": random.normal(mean, size=4_000)}) for mean in (0, 1))
    both = pd.concat([train.assign(frame=0), test.assign(frame=1)])
    expected = pps.score(both, "x", "frame", sample=None)["ppscore"]
    assert pps.drift(train, test)["ppscore"][0] == pytest.approx(expected, abs=0.005)
    assert pps.drift(train, test[:500])["ppscore"][0] == pytest.approx(expected, abs=0.05)


def test_every_kind_of_column_and_frame_is_compared():
    days = pd.date_range("2020-01-01", periods=400, tz="UTC")
    df = pd.DataFrame(
        {"day": days, "wait": days - days[0], "flag": np.arange(400) > 250, 0: np.nan}
    )
    df = df.assign(lists=[[1]] * 400, wave=1j, grade=pd.Categorical(np.arange(400) // 100))
    found = changed(df[:200], df[200:]).set_index("x")["note"]
    assert set(found.index) == {"day", "wait", "flag", "grade"}
    assert found["day"].startswith("The median went from 2020-04-10 to 2020-10-27.")
    assert changed(df, df).empty
    plain = df[["day", "flag"]]
    assert_frame_equal(
        pps.drift(pl.from_pandas(plain[:200]), plain[200:]), pps.drift(plain[:200], plain[200:])
    )


def test_people_in_other_frames_are_no_drift_with_groups():
    wages = tables.real("AER", "PSID7682")[["id", "education", "experience", "ethnicity"]]
    is_first = wages["id"].isin(np.random.default_rng(0).permutation(595)[:300])
    assert "education" in changed(wages[is_first], wages[~is_first])["x"].tolist()
    assert changed(wages[is_first], wages[~is_first], groups="id").empty


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["tenur"]}, "Did you mean 'tenure'"),
        ({"cross_validation": "time"}, "not a splitter"),
        ({"metric": "roc_auc"}, "leave out learner=, metric="),
    ],
)
def test_bad_options_are_named(halves, options, message):
    with pytest.raises(ValueError, match=message):
        pps.drift(*halves, **options)


def test_compare_takes_each_frames_target_as_values(halves):
    features = [half.drop(columns="churn") for half in halves]
    targets = halves[0]["churn"], halves[1]["churn"].to_numpy()
    assert_frame_equal(pps.compare(*features, targets), pps.compare(*halves, "churn"))
    with pytest.raises(TypeError, match="y_train, y_test"):
        pps.compare(*features, targets[0])
