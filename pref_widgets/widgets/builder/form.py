"""What the builder's controls offer. The shapes are those of js/src/builder/state.ts."""

from collections import defaultdict
from typing import Any

import pandas as pd

from pref_widgets.charts.data import labels_for
from pref_widgets.task import PrefTask
from pref_widgets.task.guess import LAYOUTS, Roles
from pref_widgets.widgets.builder.catalogue import CATALOGUE, Tuning
from pref_widgets.widgets.builder.drafts import Draft, Source
from pref_widgets.widgets.transport import pack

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
_FEATURE_FIELDS = [
    "name",
    "columns",
    "secondary",
    "score",
    "note",
    "detail",
    "leaking",
    "usable",
    "used",
]


def controls(
    draft: Draft, roles: Roles, primary: Source, secondary: Source | None
) -> dict[str, Any]:
    features = [
        (
            str(found.candidate.name),
            ", ".join(map(str, found.candidate.columns)) if found.candidate.parts else "",
            found.candidate.secondary,
            round(float(found.score), 3),
            found.note,
            found.detail,
            bool(found.leaking),
            found.usable,
            found.candidate in draft.used,
        )
        for found in draft.findings
    ]
    labels = secondary.labels.by_name if secondary else {}
    return {
        "meanings": draft.meanings.controls(),
        "features": pack(pd.DataFrame(features, columns=_FEATURE_FIELDS)) if features else {},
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


def model_choices(
    task: PrefTask, suitable: list[str], chosen: list[str], tuning: Tuning
) -> dict[str, Any]:
    sided = task.truth.paired and not task.constant_winner
    automatic = bool(task.features.decision)
    nested = "nested_logit" in chosen
    return {
        "models": [[key, CATALOGUE[key].title, CATALOGUE[key].hint] for key in suitable],
        "chosen": chosen,
        "advantage": (automatic if tuning.position_effect == "auto" else tuning.position_effect)
        if sided
        else None,
        "entities": list(labels_for(task.entities.tolist()).values()) if nested else [],
        "varying": list(map(str, task.features.alternative)) if "mixed_logit" in chosen else [],
    }


def blockers(chosen: list[str], tuning: Tuning) -> dict[str, str]:
    """What the chosen models still need, by control."""
    found = {}
    if not chosen:
        found["model_names"] = "Choose at least one model."
    if "nested_logit" in chosen and not any(len(members) > 1 for members in tuning.nests.values()):
        found["nests"] = "Put two or more alternatives in one nest."
    if "mixed_logit" in chosen and not tuning.random:
        found["random"] = "Give at least one feature a distribution."
    return found


def merged_imports(lines: set[str]) -> list[str]:
    """One line per module, with other packages before ours."""
    by_module = defaultdict(list)
    for line in sorted(lines, key=lambda line: ("pref_widgets" in line, line)):
        module, _, name = line.partition(" import ")
        by_module[module].append(name)
    return [f"{module} import {', '.join(names)}" for module, names in by_module.items()]
