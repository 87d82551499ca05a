"""The default's answers on public tables where the tree's are wrong."""

import pytest

from pref_widgets import pps
from tests.pps.tables import real

pytestmark = pytest.mark.filterwarnings("error")


def ranked(package, item, target, **options):
    return pps.predictors(real(package, item), target, **options).set_index("x")["ppscore"]


def test_contract_and_tenure_predict_churn():
    assert ranked("modeldata", "wa_churn", "churn").index[:2].tolist() == ["contract", "tenure"]
    explanation = pps.explain(real("modeldata", "wa_churn"), "contract", "churn")
    assert explanation.sentence.startswith(
        "contract predicts churn moderately (PPS 0.17, p = 0.005"
    )


def test_spam_as_0_and_1_has_predictors_by_either_metric():
    assert (ranked("openintro", "email", "spam") >= 0.005).sum() >= 10
    assert ranked("openintro", "email", "spam", metric="roc_auc")["num_char"] > 0.5


def test_a_count_that_is_mostly_zero_has_predictors():
    scores = ranked("AER", "DoctorVisits", "visits")
    assert scores.index[0] == "reduced"
    assert scores["reduced"] > 0.1


def test_living_area_predicts_a_price_strongly():
    assert "Gr_Liv_Area" in ranked("modeldata", "ames", "Sale_Price").index[:3]
    sentence = pps.explain(real("modeldata", "ames"), "Gr_Liv_Area", "Sale_Price").sentence
    assert "predicts Sale_Price strongly" in sentence


def test_no_score_is_a_rounding_error_above_0():
    scores = ranked("ISLR", "Caravan", "Purchase")
    assert (scores == 0).sum() > 40
    assert scores[scores > 0].min() > 0.0005
    assert scores.index[0] == "PPERSAUT"
