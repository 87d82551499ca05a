"""How an explorer's numbers were made, in words for someone who has only the report."""

from typing import Any

SCORE = (
    "The Predictive Power Score says how well one column predicts another: 0 is no better than a "
    "guess that ignores it, and 1 is perfect. It has a direction, it finds relationships of any "
    "shape, and it takes each column on its own. It does not show that one thing causes another."
)
LEARNERS = {
    "tree": "a decision tree, as the ppscore package does",
    "binned": "a probability forecast made from ranges or groups of the feature's values",
}
# For numbers, for classes, and what follows from them.
LOSSES = {
    "tree": ("the mean absolute error", "the weighted F1", ""),
    "binned": (
        "the ranked probability score",
        "the Brier score",
        " Such scores are small by nature: a correlation of 0.4 scores about 0.09, and one of 0.7 "
        "about 0.3. A column that does no better than chance scores exactly 0.",
    ),
}
TOGETHER = (
    "Each kept feature is the one that added most to a forecast from those before it, until no "
    "other added more than chance would. An interaction's gain is what a pair's forecast adds to "
    "one in which the two have separate effects on the log odds."
)
MEASURES = {
    "pearson": "Pearson's correlation runs from −1 to 1, and measures only a straight-line trend.",
    "spearman": "Spearman's correlation runs from −1 to 1, and measures any steady rise or fall.",
    "difference": "A difference is the score in this table minus the score in the second one. A "
    "column's drift is its score for telling the two tables apart, on equally many rows of each.",
}


def method(options: Any, n_rows: int, measure: str, has_lists: bool) -> list[str]:
    """`options` are those of the scorer."""
    rows = "all its rows"
    if options.sample and options.sample < n_rows:
        rows = f"a sample of at most {options.sample:,} of the {n_rows:,} rows"
    folds = f"{options.cross_validation} folds"
    if not isinstance(options.cross_validation, int):
        folds = f"the folds of {type(options.cross_validation).__name__}"
    if options.groups is not None:
        folds += f" that keep each group of {options.groups} whole"
    testing = (
        f"Each pair was scored on {rows}, with {LEARNERS[options.learner]}. That was always tested "
        f"on rows that it had not learnt from, in {folds}."
    )
    of_numbers, of_classes, remark = LOSSES[options.learner]
    if options.metric == "roc_auc":
        of_classes, remark = "the area under the ROC curve", ""
    gaps = "counted as one more value" if options.keeps_missing else "left its row out"
    judging = (
        f"The score is the share of the way from the naive guess to a perfect one, by {of_numbers} "
        f"for numbers and {of_classes} for classes. A missing feature value {gaps}.{remark}"
    )
    return [SCORE, testing, judging, TOGETHER if has_lists else "", MEASURES.get(measure, "")]
