"""How users' values reach a chart: as data, never as a field name or an expression."""

import json
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

# Vega keys its marks in plain objects, which cannot hold this one key. The space is invisible.
RESERVED = {"__proto__": "__proto__\N{ZERO WIDTH SPACE}"}


def inline(frame: pd.DataFrame) -> dict[str, Any]:
    """A frame as chart data: valid JSON, and clear of Altair's limit on rows."""
    return {"values": json.loads(frame.to_json(orient="records", double_precision=15))}


def labels_for(names: Iterable[Hashable]) -> dict[Hashable, str]:
    """Distinct text for each name. Names that print alike, such as 0 and "0", show their type."""
    texts = {name: RESERVED.get(str(name), str(name)) for name in names}
    uses = Counter(texts.values())
    return {
        name: text if uses[text] == 1 else f"{text} ({type(name).__name__})"
        for name, text in texts.items()
    }
