"""Scores depend on what the data says, not on how it is stored."""

import datetime
from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pref_widgets import pps
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")

DF = tables.parabola()
STEPS = (DF["x"] * 500).round().astype(int) + 1_000
START = pd.Timestamp("2024-03-01")


def score(x, y, **options):
    result = pps.score(pd.DataFrame({"x": x, "y": y}), "x", "y", catch_errors=False, **options)
    return result["ppscore"]


@pytest.mark.parametrize("learner", ["tree", "binned"])
@pytest.mark.parametrize(
    ("x_scale", "x_offset", "y_scale", "y_offset"),
    [(1e-6, 0, 1, 0), (1, 0, 1e-9, 0), (1, 0, 1, 1e9), (60, 1.7e9, 1, 0), (1e200, 0, 1e200, 0)],
)
def test_unit_and_offset_do_not_matter(x_scale, x_offset, y_scale, y_offset, learner):
    clean = score(DF["x"], DF["y"], learner=learner)
    moved = score(DF["x"] * x_scale + x_offset, DF["y"] * y_scale + y_offset, learner=learner)
    assert clean > 0.9
    assert moved == pytest.approx(clean, abs=1e-6)


ORDERED = {
    "tiny": lambda steps: steps * 1e-6,
    "epoch seconds": lambda steps: steps + 1_700_000_000,
    "large integers": lambda steps: steps + 2**62,
    "unsigned": lambda steps: steps.astype("uint64") + np.uint64(2**63),
    "minutes": lambda steps: START + pd.to_timedelta(steps, "min"),
    "nanoseconds": lambda steps: START.as_unit("ns") + pd.to_timedelta(steps, "ns"),
    "time zone": lambda steps: START.tz_localize("Europe/Paris") + pd.to_timedelta(steps, "h"),
    "periods": lambda steps: (START + pd.to_timedelta(steps, "D")).dt.to_period("D"),
    "durations": lambda steps: pd.to_timedelta(steps, "s"),
    "Decimal": lambda steps: steps.map(lambda step: Decimal(step) / 4),
    "date": lambda steps: steps.map(
        lambda step: datetime.date(9000, 1, 1) + datetime.timedelta(step)
    ),
    "timedelta": lambda steps: pd.Series(
        [datetime.timedelta(step) for step in steps], dtype=object
    ),
    "nullable": lambda steps: steps.astype("Int16"),
    "nullable float": lambda steps: steps.astype("Float32"),
    "sparse": lambda steps: steps.astype("Sparse[float]"),
    "arrow": lambda steps: steps.astype("int64[pyarrow]"),
    "arrow decimal": lambda steps: steps.map(Decimal).astype(pd.ArrowDtype(pa.decimal128(9, 2))),
    "arrow date": lambda steps: (START + pd.to_timedelta(steps, "D")).astype("date32[pyarrow]"),
    "arrow time": lambda steps: pd.to_datetime(steps, unit="s").astype("timestamp[s][pyarrow]"),
}


@pytest.mark.parametrize("stored", ORDERED)
def test_every_ordered_type_scores_as_its_numbers(stored):
    keep = STEPS.index % 9 > 0
    column = ORDERED[stored](STEPS)
    assert score(column, DF["y"]) == pytest.approx(score(STEPS, DF["y"]), abs=1e-9)
    as_target = score(DF["x"], column, types={"y": "numeric"})
    assert as_target == pytest.approx(score(DF["x"], STEPS), abs=1e-9)
    if column.dtype not in (np.int64, np.uint64):  # pandas would round those to make room for NaN
        column = column.where(keep)
        expected = score(STEPS.where(keep), DF["y"])
        assert score(column, DF["y"]) == pytest.approx(expected, abs=1e-9)
        expected = score(STEPS[keep], DF["y"][keep], learner="tree")
        assert score(column, DF["y"], learner="tree") == pytest.approx(expected, abs=1e-9)
    scorer = pps.Scorer(DF.assign(z=column), types={"z": "numeric"})
    rows = scorer.fit("x", "z").rows
    assert rows["y"].dtype.kind in "iufmM"
    assert rows["prediction"].notna().all()


@pytest.mark.parametrize(
    "dtype", ["object", "string", "string[pyarrow]", pd.ArrowDtype(pa.string()), "category"]
)
def test_every_label_type_scores_as_its_text(dtype):
    df = tables.mixed(300, missing=0.1)
    stored = df.astype({"five": dtype, "two": dtype})
    if dtype == "category":
        stored["five"] = stored["five"].cat.set_categories(["unused", "L4", "L3", "L2", "L1", "L0"])
    for options in product(["binned", "tree"], ["drop", "category"]):
        options = dict(zip(["learner", "missing"], options, strict=True))
        pd.testing.assert_frame_equal(pps.matrix(stored, **options), pps.matrix(df, **options))


@pytest.mark.parametrize("dtype", [bool, "boolean", "bool[pyarrow]", object])
def test_booleans_are_classes_unless_made_numeric(dtype):
    flag = DF["y"] > 1
    assert score(DF["x"], flag.astype(dtype)) == score(DF["x"], flag.astype(str)) > 0.9
    as_number = score(DF["x"], flag.astype(dtype), types={"y": "numeric"})
    assert as_number == score(DF["x"], flag.astype(float))


@pytest.mark.parametrize("name", ["naive", "truth", 0, 2.5, ("a", 1), None, True, START, "", "x:Q"])
def test_any_hashable_name_works(name):
    df = DF.set_axis(pd.Index(["x", name], dtype=object, tupleize_cols=False), axis=1)
    expected = score(DF["x"], DF["y"])
    assert pps.score(df, "x", name)["ppscore"] == expected
    assert pps.predictors(df, name)[["x", "y", "ppscore"]].to_numpy().tolist() == [
        ["x", name, expected]
    ]
    assert pps.matrix(df, output="list")[1]["y"] == name
    assert pps.find(pps.Scorer(df), pps.matrix(df)) == []


@pytest.mark.parametrize("column", ["x", "y"])
@pytest.mark.parametrize("dtype", [float, "Float64", "double[pyarrow]", object])
def test_infinity_is_missing(column, dtype):
    df = DF.round().astype({column: dtype})
    spoilt = df.copy()
    spoilt.loc[[5, 9], column] = [np.inf, -np.inf]
    emptied = df.copy()
    emptied.loc[[5, 9], column] = None
    assert pps.score(spoilt, "x", "y") == pps.score(emptied, "x", "y")
    by_tree = pps.score(spoilt, "x", "y", learner="tree")
    assert by_tree == pps.score(df.drop([5, 9]), "x", "y", learner="tree")


@pytest.mark.parametrize("box", [float, np.float32, lambda value: int(value * 1e6)])
def test_numbers_stored_as_objects_are_numbers_except_to_the_tree(box):
    boxed = pd.Series([box(value) for value in DF["x"]], dtype=object)
    df = pd.DataFrame({"x": boxed, "y": 2 * DF["x"]})
    assert pps.score(df, "x", "y")["ppscore"] > 0.99
    assert pps.score(df, "y", "x")["ppscore"] > 0.99
    kinds = [pps.Scorer(df, learner=it).describe("x").inferred for it in ("binned", "tree")]
    assert kinds == ["numeric", "categorical"]


def test_numbers_and_text_can_share_an_object_column():
    mixed = pd.Series([[1, "b", 2.5, "a"][int(value)] for value in DF["x"] + 2], dtype=object)
    assert score(mixed, DF["y"]) == pytest.approx(score(mixed.astype(str), DF["y"]))
    assert score(DF["x"], mixed) > 0.99


def test_unused_levels_do_not_count():
    constant = pd.Categorical(["a"] * 8, categories=["a", "b"])
    repeats = pd.Categorical(list("aabbaabb"), categories=list("abcdefgh"))
    df = pd.DataFrame({"number": range(8), "constant": constant, "repeats": repeats})
    assert pps.score(df, "number", "constant")["case"] == "target_is_constant"
    assert pps.score(df, "repeats", "number")["case"] == "regression"
    assert pps.score(df, "number", "repeats")["case"] == "classification"


TEXT = {
    "plain": lambda step: f" {step} ",
    "currency": lambda step: f"${step * 1000:,}.50",
    "decimal comma": lambda step: f"{step * 1000:,}".replace(",", ".") + ",5 €",
    "percent": lambda step: f"{step - 1000}%",
    "ISO": lambda step: f"{START + pd.Timedelta(days=step):%Y-%m-%d}",
    "zoned": lambda step: f"{START + pd.Timedelta(hours=step):%Y-%m-%dT%H:%M:%S}+02:00",
    "day first": lambda step: f"{START + pd.Timedelta(days=step):%d/%m/%Y}",
    "month first": lambda step: f"{START + pd.Timedelta(days=step):%m/%d/%Y}",
    "short year": lambda step: f"{START + pd.Timedelta(days=step):%m/%d/%y}",
    "month name": lambda step: f"{START + pd.Timedelta(days=step):%d %b %Y}",
}


@pytest.mark.parametrize("notation", TEXT)
def test_types_reads_numbers_and_dates_from_text(notation):
    keep = STEPS.index % 50 > 0
    text = STEPS.map(TEXT[notation]).where(keep, "n/a").where(STEPS.index != 0)
    expected = score(STEPS.where(keep), DF["y"])
    assert score(text, DF["y"], types={"x": "numeric"}) == pytest.approx(expected, abs=1e-9)


def test_describe_offers_only_the_types_that_work():
    df = pd.DataFrame({"n": [1, 2], "digits": ["1", "2"], "words": ["a", "b"], "day": START})
    scorer = pps.Scorer(df, types={"n": "categorical"})
    described = [scorer.describe(name) for name in df]
    assert [(it.inferred, it.kind, "numeric" in it.choices) for it in described] == [
        ("numeric", "categorical", True),
        ("categorical", "categorical", True),
        ("categorical", "categorical", False),
        ("datetime", "datetime", True),
    ]
    with pytest.raises(ValueError, match=r"'words' to be numeric.*such as 'a'"):
        pps.Scorer(df, types={"words": "numeric"})


@pytest.mark.parametrize("sample", [100, 5_000])
@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_polars_and_arrow_score_as_pandas(convert, sample):
    df = tables.mixed(600, missing=0.1)
    df = df.assign(
        coded=df["five"].astype("category"),
        large=df["grid"].astype("Int64") + 2**60,
        flag=(df["few"] > 0).astype("boolean").where(df["fine"].notna()),
        time=START.tz_localize("Asia/Tokyo") + pd.to_timedelta(df["grid"], "h"),
        day=(START + pd.to_timedelta(df["grid"], "D")).astype("date32[pyarrow]"),
        money=df["grid"].astype("double[pyarrow]").astype(pd.ArrowDtype(pa.decimal128(9, 2))),
        nothing=None,
    )
    expected = pps.matrix(df, sample=sample)
    assert "unknown_error" not in set(expected["case"])
    pd.testing.assert_frame_equal(pps.matrix(convert(df), sample=sample), expected)
    ours, theirs = (pps.Scorer(frame, sample=sample) for frame in (convert(df), df))
    assert pps.find(ours, expected) == pps.find(theirs, expected)
    assert (
        ours.fit("day", "coded").rows["y"].tolist() == theirs.fit("day", "coded").rows["y"].tolist()
    )


def test_polars_is_sampled_before_it_is_converted(monkeypatch):
    converted = []
    to_numpy = pl.Series.to_numpy

    def counted(series, **options):
        converted.append(len(series) * (series.dtype != pl.Boolean))  # masks are not the data
        return to_numpy(series, **options)

    monkeypatch.setattr(pl.Series, "to_numpy", counted)
    pps.matrix(pl.from_pandas(tables.mixed(20_000, missing=0.3)), sample=1_000)
    assert 0 < max(converted) < 6_000


def test_nested_and_lazy_polars():
    df = pl.DataFrame({"lists": [[1, 2]] * 8, "n": range(8)})
    assert pps.score(df, "n", "lists")["case"] == "target_data_type_not_supported"
    with pytest.raises(TypeError, match="Collect it first"):
        pps.matrix(df.lazy())
