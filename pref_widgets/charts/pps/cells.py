"""Scores as the rows that the heatmap and the bars draw."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from pref_widgets.pps import CASE_REASONS, Finding, short_score

MEASURES = {
    "ppscore": "Predictive power",
    "pearson": "Pearson correlation",
    "spearman": "Spearman correlation",
    "difference": "Difference in power",
}
CORRELATIONS = ("pearson", "spearman")
STATES = ["itself", "invalid", "special", "scored"]
# What a score that is not 0 is drawn as, at the least.
SLIGHTEST = 0.0001


def spelt(value: float, measure: str = "ppscore") -> str:
    """A number as every view writes it. Only a score or difference of exactly 0 reads as 0."""
    if measure in CORRELATIONS:
        return f"{value:z.2f}"
    if value == 0:
        return "0"
    size = short_score(abs(value))
    if value > 0:
        return size
    return size.replace("<", ">-") if size.startswith("<") else f"-{size}"


def score_cells(
    scores: pd.DataFrame, labels: Mapping[Hashable, str], measure: str = "ppscore"
) -> pd.DataFrame:
    """Columns feature, target, value, text, rows, state and note, which says why there is no value.

    The state is "scored", "itself", "special" (zero by definition) or "invalid". The value is
    rounded for drawing, so the text is spelt from the score itself. A correlation needs only the
    columns x, y and its own.
    """
    if measure not in MEASURES or measure not in scores:
        raise ValueError(f"The scores have no measure {measure!r}. Use one of {list(MEASURES)}.")
    feature, target = (
        np.array([labels[name] for name in scores[axis].tolist()], object) for axis in "xy"
    )
    value = pd.to_numeric(scores[measure], errors="coerce").to_numpy(float)
    special, invalid, note = _without_value(scores, value, measure)
    state = np.select([feature == target, invalid, special], [0, 1, 2], 3)
    value = np.where(state == 3, value, 0)
    distinct, at = np.unique(value, return_inverse=True)
    drawn = value.round(3)
    if measure not in CORRELATIONS:
        drawn = np.where(drawn == 0, np.sign(value) * SLIGHTEST, drawn)
    return pd.DataFrame(
        {
            "feature": feature,
            "target": target,
            "value": drawn,
            "text": np.array([spelt(one, measure) for one in distinct.tolist()], object)[at],
            "rows": 0 if measure in CORRELATIONS else scores["n_rows"].to_numpy(),
            "state": pd.Categorical.from_codes(state, STATES),
            "note": note,
        }
    )


def marked(
    cells: pd.DataFrame,
    labels: Mapping[Hashable, str],
    measure: str,
    findings: Sequence[Finding] = (),
    drift: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """With the columns flag (a finding's title), chance and drift, as `useCells` of state.ts adds.

    A finding about whole columns marks their place on the diagonal, or their bars.
    """
    targets = cells["target"].unique()
    flags: dict[tuple[str | None, ...], str] = {}
    chance: set[tuple[str | None, ...]] = set()
    for finding in reversed(findings):
        pairs = [tuple(map(labels.get, pair)) for pair in finding.pairs] or [
            (label, targets[0] if len(targets) == 1 else label)
            for label in map(labels.get, finding.columns)
        ]
        if finding.kind != "chance":
            flags |= dict.fromkeys(pairs, finding.title)
        elif measure == "ppscore":
            chance = set(pairs)
    cells = cells.assign(flag=None, chance=False)
    if flags or chance:
        drawn = list(zip(cells["feature"].tolist(), cells["target"].tolist(), strict=True))
        flag = pd.Series([flags.get(pair) for pair in drawn], cells.index, object)
        cells = cells.assign(flag=flag, chance=np.array([pair in chance for pair in drawn], bool))
    if drift is not None and len(targets) == 1:
        changed = drift[drift["ppscore"] > 0]
        texts = dict(
            zip(map(labels.get, changed["x"]), map(spelt, changed["ppscore"]), strict=True)
        )
        cells["drift"] = [texts.get(label, "") for label in cells["feature"]]
    return cells


def _without_value(
    scores: pd.DataFrame, value: np.ndarray, measure: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which pairs are zero by definition, which have no value, and why."""
    invalid = np.isnan(value)
    if measure in CORRELATIONS:
        note = np.where(invalid, "Needs two numeric columns that vary.", "")
        return np.zeros(len(value), bool), invalid, note
    valid = scores["is_valid_score"].to_numpy(bool)
    special = ~scores["case"].isin(["regression", "classification"]).to_numpy()
    if measure == "ppscore":
        invalid |= ~valid
    else:
        special &= value == 0  # A difference is real where only one table is a special case.
    reason = scores["case"].map(CASE_REASONS).where(valid, scores["error"])
    reason = reason.fillna("The other table has no score to compare it with.")
    return special, invalid, reason.where(special | invalid, "").to_numpy()
