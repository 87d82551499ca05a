"""Small conveniences for reading results."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def nice_print_results(results: Mapping[Any, Any], dp: int = 2) -> None:
    """Print each key beside its rounded values.

    Parameters
    ----------
    results : dict
        Arrays by name, as `predict_proba_task` returns them.
    dp : int, default=2
        The number of decimal places.
    """
    width = max((len(str(key)) for key in results), default=0)
    for key, values in results.items():
        print(f"{key!s:<{width}}  {np.round(values, dp)}")
