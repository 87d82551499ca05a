"""What the builder's controls offer. The shapes are those of js/src/builder/state.ts."""

import math
from typing import Any

from pref_widgets._names import labels_for
from pref_widgets.task import PrefTask
from pref_widgets.task.guess import LAYOUTS, Roles
from pref_widgets.widgets.builder.catalogue import CATALOGUE, ModelOptions
from pref_widgets.widgets.builder.drafts import Draft
from pref_widgets.widgets.builder.survey import Verdict
from pref_widgets.widgets.builder.tables import UserTable

LAYOUT_FORMS = [
    {
        "name": name,
        "title": layout.title,
        "slots": [
            {"trait": s.role, "label": s.label, "required": s.required} for s in layout.slots
        ],
    }
    for name, layout in LAYOUTS.items()
]


def reading(roles: Roles, guessed: Roles | None) -> dict[str, Any]:
    """What will be fitted, in a sentence, and whether that is the builder's own guess."""
    same = guessed is not None and (guessed.layout, guessed.columns) == (
        roles.layout,
        roles.columns,
    )
    return {"text": str(roles), "recognised": same}


def section_of(control: str) -> str:
    """Where in the form a control stands."""
    sections = {"link": "link", "features": "features", "split_column": "split"}
    return sections.get(control, "roles")


def controls(
    draft: Draft, roles: Roles, primary: UserTable, secondary: UserTable | None
) -> dict[str, Any]:
    labels = secondary.labels.by_name if secondary else {}
    return {
        "meanings": draft.meanings.controls(),
        "features": [_feature(found, found.candidate in draft.used) for found in draft.verdicts],
        "secondaryColumns": list(labels.values()),
        "link": [
            [
                labels[key],
                [] if names == roles.entity_columns else [primary.labels.by_name[n] for n in names],
            ]
            for key, names in draft.link.items()
        ],
        "matched": draft.matched,
    }


def _feature(found: Verdict, used: bool) -> dict[str, Any]:
    candidate = found.candidate
    return {
        "name": str(candidate.name),
        "columns": ", ".join(map(str, candidate.columns)) if candidate.parts else "",
        "secondary": candidate.secondary,
        "score": None if math.isnan(found.score) else round(found.score, 3),
        "note": found.note,
        "detail": found.detail,
        "leaking": bool(found.leaking),
        "usable": found.usable,
        "used": used,
    }


def model_choices(
    task: PrefTask, suitable: list[str], chosen: list[str], options: ModelOptions
) -> dict[str, Any]:
    effect = options.position_effect
    advantage = bool(task.features.decision) if effect == "auto" else effect
    nested = "nested_logit" in chosen
    return {
        "models": [[key, CATALOGUE[key].title, CATALOGUE[key].hint] for key in suitable],
        "chosen": chosen,
        "advantage": advantage if task.has_sides else None,
        "entities": list(labels_for(task.entities.tolist()).values()) if nested else [],
        "varying": list(map(str, task.features.alternative)) if "mixed_logit" in chosen else [],
    }
