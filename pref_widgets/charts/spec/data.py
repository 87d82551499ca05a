"""How users' values reach a chart: as data, never as a field name or an expression."""

import json
from typing import Any

import pandas as pd


def inline(frame: pd.DataFrame) -> dict[str, Any]:
    """A frame as chart data: valid JSON, and clear of Altair's limit on rows."""
    return {"values": json.loads(frame.to_json(orient="records", double_precision=15))}
