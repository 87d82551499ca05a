"""Stands in for the browser's side of a widget."""

import json
from types import SimpleNamespace

import ipywidgets
import numpy as np
import pandas as pd

# By model id. ipywidgets 7 keeps them on the class.
open_widgets = getattr(ipywidgets.widgets.widget, "_instances", None)
if open_widgets is None:
    open_widgets = ipywidgets.Widget.widgets

ODD_NAMES = ["a.b", "c [u]", "it's", "x:Q", "<b>", 0]
HOSTILE_NAMES = [
    'say "hi"',
    "back\\",
    "two\nlines",
    "__proto__",
    "constructor",
    "if",
    "$x$ and $y$",
    "=1+1",
]


def mixed_table(rows=400, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 2, rows)
    return pd.DataFrame(
        {
            "x": x,
            "y": x**2 + random.uniform(-0.2, 0.2, rows),
            "side": np.where(x > 0, "right", "left"),
            "noise": random.normal(size=rows),
            "id": [f"row {number}" for number in range(rows)],
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.permutation(rows), "D"),
        }
    )


def named_table(names, rows=200):
    """Columns that all predict each other, by turns numeric and categorical."""
    level = np.random.default_rng(0).integers(0, 4, rows)
    columns = [level * 1.5 if at % 2 else [f"<i>{v}\\" for v in level] for at in range(len(names))]
    return pd.DataFrame(dict(zip(names, columns, strict=True)))


def unpack(packed):
    """The rows of a frame that `transport.pack` has packed."""
    return pd.DataFrame(
        {
            field: column
            if isinstance(column, list)
            else [column["values"][c] for c in column["codes"]]
            for field, column in packed.items()
        }
    )


def screen(widget):
    """What the browser has been sent, under the names that its view uses."""
    state = widget.get_state([name for name in widget.keys if name != "layout"])  # ipywidgets' own
    return SimpleNamespace(**{name.lstrip("_"): sent for name, sent in state.items()})


def call(widget, action, **args):
    """Send an action as the view does, and return the reply."""
    replies = []
    widget.send = replies.append
    widget._handle_custom_msg({"id": "1", "action": action, "args": args}, [])
    del widget.send
    return replies[0] if replies else None


def state_json(widget):
    return json.dumps(widget.get_state(), allow_nan=False)


def run_code(code, **variables):
    exec(code, variables)
    return variables
