"""What is too little or too much for the explorer to show."""

from pref_widgets.widgets.explorer.scoring import Scope

WIDEST_OPENING_MATRIX = 200
WIDEST_MATRIX = 500


def count(number: int, noun: str) -> str:
    amount = f"{number:,}" if number else "no"
    return f"{amount} {noun}{'s' * (number != 1)}"


def obstacle(n_rows: int, n_columns: int, pairs: Scope) -> str:
    """Why these pairs of such a table cannot be shown, or "" if they can."""
    if n_rows < 2:
        need = "A score needs rows to learn from and rows to test on."
        return f"This table has {count(n_rows, 'row')}. {need}"
    if n_columns < 2:
        need = "A score needs two: a feature and a target."
        return f"This table has {count(n_columns, 'column')}. {need}"
    if len({*pairs.features, *pairs.targets}) < 2:
        return "Select at least two columns."
    if pairs.target is None and len(pairs.names) > WIDEST_MATRIX:
        return (
            f"The heatmap holds up to {WIDEST_MATRIX} columns, not {len(pairs.names):,}. "
            "Choose a target, select fewer columns, or call pps.matrix."
        )
    return ""
