"""Scores as the rows that the heatmap and the bars draw."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from pref_widgets.pps import CASE_REASONS

MEASURES = {
    "ppscore": "Predictive power",
    "pearson": "Pearson correlation",
    "spearman": "Spearman correlation",
    "difference": "Difference in power",
}


def score_cells(
    scores: pd.DataFrame, labels: Mapping[Hashable, str], measure: str = "ppscore"
) -> pd.DataFrame:
    """Columns feature, target, value, rows, state and note, which says why a pair has no value.

    The state is "scored", "itself", "special" (zero by definition) or "invalid".
    """
    if measure not in MEASURES or measure not in scores:
        raise ValueError(f"The scores have no measure {measure!r}. Use one of {list(MEASURES)}.")
    case = scores["case"].to_numpy(object)
    value = pd.to_numeric(scores[measure], errors="coerce").to_numpy(float)
    itself = case == "predict_itself"
    if measure in ("pearson", "spearman"):
        special, invalid = np.zeros(len(case), bool), np.isnan(value)
        note = np.where(invalid, "Correlation needs two numeric columns that vary.", "")
    else:
        valid = scores["is_valid_score"].to_numpy(bool)
        special = (case != "regression") & (case != "classification")
        # A difference is real where only one of the two tables is a special case.
        special &= (measure == "ppscore") | (value == 0)
        invalid = ~valid | np.isnan(value)
        reason = scores["case"].map(CASE_REASONS).where(valid, scores["error"])
        note = reason.fillna("The other table has no score for it.").where(special | invalid, "")
    state = np.select([itself, invalid, special], [0, 1, 2], 3)
    return pd.DataFrame(
        {
            "feature": [labels[name] for name in scores["x"].tolist()],
            "target": [labels[name] for name in scores["y"].tolist()],
            "value": np.where(state == 3, value, 0).round(3),
            "rows": scores["n_rows"].to_numpy(),
            "state": pd.Categorical.from_codes(state, ["itself", "invalid", "special", "scored"]),
            "note": np.asarray(note),
        }
    )
