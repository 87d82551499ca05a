import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris

from pref_widgets import pps
from tests.pps import tables

pytestmark = pytest.mark.filterwarnings("error")


def leaks(df, y=None, **options):
    return {it.kind: it for it in pps.find(df, y, **options) if "leak" in it.kind}


@pytest.fixture(scope="module")
def churn():
    return tables.real("modeldata", "mlc_churn")


@pytest.mark.parametrize("options", [{}, {"learner": "tree"}], ids=str)
@pytest.mark.parametrize(
    ("share", "marked", "unmarked", "condition"),
    [
        (0.5, 49.0, 0.0, "is not 0"),
        (0.4, "moved", None, "has a value"),
        (0.4, "moved", "", "is not “”"),
        (0.3, None, 1.0, "is missing"),
    ],
)
def test_a_mark_on_some_of_one_class_is_a_leak(churn, share, marked, unmarked, condition, options):
    is_marked = (churn["churn"] == "yes") & (np.random.default_rng(0).random(len(churn)) < share)
    df = churn[["state", "total_day_minutes", "churn"]].assign(
        mark=[marked if it else unmarked for it in is_marked]
    )
    (finding,) = leaks(df, "churn", **options).values()
    assert (finding.kind, finding.pairs) == ("partial_leak", [("mark", "churn")])
    assert finding.sentence.startswith(
        f"All {is_marked.sum()} rows where mark {condition} have churn = yes."
    )


def test_a_balance_of_zero_gives_a_closed_loan_away():
    loans = tables.real("openintro", "loans_full_schema")[["balance", "grade", "loan_status"]]
    assert (
        "balance is 0 have loan_status = Fully Paid"
        in leaks(loans, "loan_status")["partial_leak"].sentence
    )


def test_a_noisy_copy_is_a_likely_leak_of_a_target_and_a_possible_one_in_a_matrix():
    homes = tables.real("modeldata", "ames")[["Gr_Liv_Area", "Sale_Price"]]
    noise = np.random.default_rng(0).normal(size=len(homes))
    finding = leaks(homes.assign(offer=homes["Sale_Price"] * (1 + 0.02 * noise)), "Sale_Price")[
        "leak"
    ]
    assert (finding.title, finding.pairs) == ("Likely leak", [("offer", "Sale_Price")])
    finding = leaks(homes.assign(offer=homes["Sale_Price"] * (1 + 0.001 * noise)))["leak"]
    assert finding.title == "Possible leak"
    assert ("offer", "Sale_Price") in finding.pairs
    assert "is your target" in finding.sentence


def test_strong_predictors_and_two_measures_of_one_thing_are_no_leaks():
    cancer = load_breast_cancer(as_frame=True).frame
    assert leaks(cancer, "target") == leaks(cancer[["mean area", "mean radius", "target"]]) == {}
    assert "partial_leak" not in leaks(
        load_iris(as_frame=True).frame.astype({"target": str}), "target"
    )
    assert leaks(tables.real("palmerpenguins", "penguins"), "species") == {}
    assert leaks(tables.real("openintro", "email"), "spam") == {}


def test_features_that_nearly_duplicate_each_other_are_found_in_the_target_view(churn):
    (finding,) = [it for it in pps.find(churn, "churn") if it.kind == "duplicate"]
    assert set(finding.columns) == set(churn.filter(regex="minutes|charge"))
