"""The cases that a pair of columns can fall into."""

REGRESSION = "regression"
CLASSIFICATION = "classification"
UNKNOWN_ERROR = "unknown_error"

# Cases whose score is known without a model: (ppscore, baseline_score, model_score).
SPECIAL_SCORES = {
    "predict_itself": (1.0, 0.0, 1.0),
    "target_is_constant": (0.0, 1.0, 1.0),
    "target_is_id": (0.0, 0.0, 0.0),
    "feature_is_id": (0.0, 0.0, 0.0),
}

CASE_REASONS = {
    "predict_itself": "A column always predicts itself.",
    "target_is_constant": "The target has a single value, so there is nothing to predict.",
    "target_is_id": "Every row has its own target label, so no label can be learnt.",
    "feature_is_id": "Every row has its own feature label, so nothing carries over to new rows.",
    "target_is_datetime": "The target holds dates or durations. Treat it as numeric to score it.",
    "target_data_type_not_supported": "The target's data type is not supported.",
    "empty_dataframe_after_dropping_na": "No row has a value in both columns.",
    UNKNOWN_ERROR: "The score could not be calculated.",
}

VALID_CASES = (REGRESSION, CLASSIFICATION, *SPECIAL_SCORES)
CASES = (*VALID_CASES, *(case for case in CASE_REASONS if case not in VALID_CASES))
CASE_NUMBER = {case: number for number, case in enumerate(CASES)}
