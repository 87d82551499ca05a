import numpy as np
import pandas as pd
import pytest

from pref_widgets import pps
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")

CLAIMS = {"leak", "missing_leak", "missed", "duplicate", "time_order", "groups", "repeated_rows"}
TREE = {"learner": "tree"}


def review(df, target=None, **options):
    scores = pps.predictors(df, target, **options) if target else pps.matrix(df, **options)
    found = pps.find(df, target, **options)
    assert found == pps.find(pps.Scorer(df, **options), scores)
    return {finding.kind: finding for finding in found}, scores.set_index(["x", "y"])["ppscore"]


@pytest.mark.parametrize("target", [None, "y"])
@pytest.mark.parametrize(
    ("df", "options", "kind", "fixed_score"),
    [
        (tables.line(0.7), TREE, "missed", (0.26, 0.32)),
        (tables.rare_class().astype({"y": int}), TREE, "missed", (0.1, 0.3)),
        (tables.missing_leak(), TREE, "missing_leak", (0.95, 1)),
        (tables.missing_leak().astype({"y": int}), {"missing": "drop"}, "missing_leak", (0.95, 1)),
        (tables.random_walk(), {}, "time_order", (0, 0.01)),
        (tables.random_walk(30_000), TREE, "time_order", (0, 0.01)),
    ],
)
def test_a_misleading_score_is_named_and_its_fix_works(df, options, kind, fixed_score, target):
    finding = review(df, target, **options)[0][kind]
    assert ("x", "y") in finding.pairs
    assert all([finding.title, finding.fix_label, finding.sentence.endswith(".")])
    findings, scores = review(df, target, **options | finding.fix)
    assert kind not in findings or findings[kind].fix is None
    assert fixed_score[0] <= scores["x", "y"] <= fixed_score[1]


def test_the_default_needs_no_finding_to_see_noisy_and_rare_outcomes():
    for df in (tables.line(0.5), tables.rare_class().astype({"y": int})):
        findings, scores = review(df, "y")
        assert findings == {}
        assert scores["x", "y"] > 0.1


def test_a_leak_through_missing_values_is_named_as_that():
    findings, _ = review(tables.missing_leak(), "y")
    assert list(findings) == ["missing_leak"]


@pytest.mark.parametrize("n_rows", [100, 1_000])
@pytest.mark.parametrize("learner", ["binned", "tree"])
def test_noise_is_called_chance_and_nothing_else(n_rows, learner):
    n_clean = n_unmarked = 0
    for seed in range(20):
        scorer = pps.Scorer(df := tables.noise(n_rows, seed), learner=learner)
        (scores,) = scorer.blocks(df, df)
        findings = {finding.kind: finding for finding in pps.find(scorer, scores)}
        scores = scores.set_index(["x", "y"])["ppscore"]
        n_clean += not CLAIMS & set(findings)
        shown = scores[(scores < 1) & (scores > (0 if learner == "binned" else 0.02))].index
        n_unmarked += not set(shown) <= set(
            findings["chance"].pairs if "chance" in findings else []
        )
    assert n_clean >= 19
    assert n_unmarked <= 3


def test_real_relationships_are_not_called_chance():
    df = tables.parabola(200)
    findings, _ = review(df.assign(wave=np.sin(5 * df["x"])), "wave")
    assert "chance" not in findings or ("x", "wave") not in findings["chance"].pairs
    assert "chance" not in review(tables.mixed(1_000))[0]


def test_copies_are_duplicates_and_a_copy_of_the_target_is_a_leak():
    df = tables.mixed(300)
    df = df.assign(fahrenheit=-1.8 * df["fine"] + 32, lower=df["five"].str.lower())
    findings, _ = review(df)
    assert findings["duplicate"].columns == ["fine", "fahrenheit", "five", "lower"]
    assert "leak" not in findings
    findings, _ = review(df, "five")
    assert findings["leak"].pairs == [("lower", "five")]
    assert "fahrenheit" in findings["duplicate"].columns


def test_a_row_counter_is_an_id_and_no_leak():
    df = (
        tables.parabola(500)
        .sort_values("y")
        .assign(counter=range(500))
        .sample(frac=1, random_state=0)
    )
    findings, scores = review(df, "counter")
    assert scores["y", "counter"] > 0.95
    assert findings["id"].columns == ["counter"]
    assert "leak" not in findings


def test_misleading_types_are_named_and_mended():
    generator = np.random.default_rng(0)
    price = generator.lognormal(8, 1, 400)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(generator.integers(0, 900, 400), "D")
    df = pd.DataFrame(
        {
            "tax": price / 5,
            "price": [f"${value:,.2f}" for value in price],
            "sold": days.strftime("%d/%m/%Y"),
            "churned": generator.integers(0, 2, 400),
            "zip": generator.choice([10001, 94103, 60614], 400),
            "area": generator.integers(1, 5, 400),
            "postcode": generator.choice(["01234", "02139", "10001"], 400),
            "children": generator.poisson(1, 400),
            "year": generator.integers(2018, 2022, 400),
            "customer": generator.permutation(400) + 5_000,
            "email": [f"user{i}@example.com" for i in range(400)],
        }
    )
    findings, _ = review(df)
    expected = {
        "text_numbers": ["price"],
        "text_dates": ["sold"],
        "coded": ["zip", "area"],
        "id": ["customer", "email"],
    }
    assert {kind: findings[kind].columns for kind in expected} == expected
    types = {name: it for kind in expected for name, it in findings[kind].fix["types"].items()}
    findings, scores = review(df, types=types)
    assert set(findings) & set(expected) == {"id"}
    assert findings["id"].fix is None
    assert scores["price", "tax"] > 0.9


def test_sorted_dates_are_noticed_but_a_table_sorted_by_class_is_not_a_time_series():
    df = tables.parabola(300).assign(day=pd.date_range("2020-01-01", periods=300))
    for frame in (df, df.assign(day=df["day"].dt.strftime("%d/%m/%Y"))):
        assert review(frame)[0]["time_order"].columns == ["day"]
    iris = tables.real("datasets", "iris")
    assert "time_order" not in review(iris)[0]


@pytest.mark.parametrize(
    ("package", "item", "target", "column"),
    [
        ("AER", "PSID7682", "wage", "id"),
        ("wooldridge", "wagepan", "lwage", "nr"),
        ("lme4", "sleepstudy", "Reaction", "Subject"),
        ("mlmRev", "Exam", "normexam", "school"),
        ("AER", "TeachingRatings", "eval", "prof"),
        ("AER", "Guns", "violent", "state"),
        ("Ecdat", "Cigar", "sales", "state"),
    ],
)
def test_a_column_of_people_or_sites_offers_groups(package, item, target, column):
    df = tables.real(package, item)
    findings, scores = review(df, target)
    assert findings["groups"].fix == {"groups": column}
    assert not any(column in it.columns for kind, it in findings.items() if kind != "groups")
    flattered = scores[column, target]
    findings, scores = review(df, target, **findings["groups"].fix)
    assert "groups" not in findings
    assert scores[column, target] < flattered / 2


@pytest.mark.parametrize("target", [None, "hospital"])
def test_years_at_school_are_a_number(target):
    findings, _ = review(tables.real("AER", "NMES1988"), target)
    assert not {"groups", "coded"} & {
        kind for kind, it in findings.items() if "school" in it.columns
    }


def test_a_finding_holds_every_pair_that_it_speaks_of():
    df = tables.noise(300).assign(
        **{f"copy {i}": lambda df, i=i: df["number 0"] + i for i in range(9)}
    )
    finding = review(df, "number 0")[0]["leak"]
    assert finding.pairs == [(f"copy {i}", "number 0") for i in range(9)]
    assert str(finding).endswith("Its .pairs lists all 9 pairs like this.")


@pytest.mark.parametrize(
    ("package", "item"), [("Ecdat", "Computers"), ("modeldata", "ames"), ("ISLR", "Caravan")]
)
def test_months_and_categories_are_not_people(package, item):
    df = tables.real(package, item)
    assert "groups" not in {finding.kind for finding in pps.find(df, df.columns[-1])}


def test_a_shuffled_join_to_many_rows_offers_groups():
    generator = np.random.default_rng(0)
    people = tables.real("modeldata", "attrition").assign(emp=range(1_470))
    df = people.iloc[generator.integers(0, 1_470, 4_000)].assign(grade=generator.random(4_000))
    assert review(df, "Attrition")[0]["groups"].fix == {"groups": "emp"}


def test_amounts_that_are_zero_together_are_not_duplicates():
    generator = np.random.default_rng(0)
    amounts = generator.lognormal(size=(5_000, 2)) * (generator.random((5_000, 1)) < 0.05)
    df = pd.DataFrame(amounts, columns=["a", "b"])
    assert review(df.assign(cents=100 * df["a"]))[0]["duplicate"].columns == ["a", "cents"]


def test_a_leak_in_a_trending_series_is_not_put_down_to_time():
    df = tables.real("ggplot2", "economics")
    df["leak"] = df["pce"] * np.random.default_rng(0).normal(1, 0.002, len(df))
    assert ("leak", "pce") in review(df, "pce")[0]["leak"].pairs
    assert pps.explain(df, "leak", "pce", cross_validation="time").p_value == 0.005


@pytest.mark.parametrize("n_cases", [1, 100])
def test_a_sample_that_misses_a_rare_class_offers_more_rows(n_cases):
    y = np.arange(100_000) < n_cases
    df = pd.DataFrame({"x": np.random.default_rng(0).normal(size=len(y)) + 3 * y, "y": y})
    assert review(df, "y")[0]["few_cases"].fix == {"sample": 100_000}
    assert "few_cases" not in review(df.assign(y=False), "y")[0]


def test_cancelling_stops_the_search():
    df = tables.missing_leak()
    scorer, scores = pps.Scorer(df), pps.matrix(df)
    answers = iter([False, False, True])
    assert pps.find(scorer, scores)
    assert pps.find(scorer, scores, cancelled=lambda: next(answers)) == []
