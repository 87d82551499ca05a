"""What each view shows. The shapes are those of js/src/viewer/state.ts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pref_widgets import evaluation
from pref_widgets.charts import ranking_intervals, ranking_models, ranking_wins
from pref_widgets.charts.spec import Spec
from pref_widgets.evaluation.abilities import unwrapped
from pref_widgets.evaluation.scores import blind_guess, count_draws
from pref_widgets.evaluation.screening import screened_check
from pref_widgets.evaluation.terms import nests_of
from pref_widgets.task import DataCheck
from pref_widgets.widgets.transport import pack
from pref_widgets.widgets.viewer.scenario import Scenario
from pref_widgets.widgets.viewer.subject import Subject

MATRIX_ENTITIES = 12
ROWS = {"name": "rows"}


@dataclass(frozen=True)
class Settings:
    """The controls that decide what Python computes."""

    view: str
    model: str
    scale: str
    selected: Any
    offer: Any
    feature_values: Any


class Page(NamedTuple):
    content: dict[str, Any]
    table: pd.DataFrame
    draw: Callable[[], Spec]


def leaderboard(subject: Subject, at: Settings) -> Page:
    table = subject.leaderboard(at.model, at.scale)
    rows = ranking_intervals.leaderboard_rows(table).round(4)
    rows["name"] = [subject.entities.by_name[entity] for entity in table["entity"].tolist()]
    for field in ("rank", "rank_best", "rank_worst", "comparisons"):
        rows[field] = table[field]
    rows["marks"] = _marks(subject, at.model, table)
    content = {
        "spec": ranking_intervals.intervals(ROWS, 1, at.scale, labelled=False),
        "rows": pack(rows),
        "scale": at.scale,
        "adjusted": bool(subject.trained(at.model).features),
    }
    return Page(content, table, lambda: ranking_intervals.leaderboard(table, scale=at.scale))


def _marks(subject: Subject, label: str, table: pd.DataFrame) -> list[str]:
    """For each entity, a line per mark."""
    model, check = unwrapped(subject.models[label]), screened_check(subject.trained(label))
    marks: dict[Any, list[str]] = {entity: [] for entity in table["entity"].tolist()}
    marked = {f"nest {name}": members for name, members in nests_of(model).items()}
    if model.intercepts:
        marked |= {"unbeaten": check.unbeaten, "never won": check.winless}
        marked |= {f"group {n}": group for n, group in enumerate(check.separate_groups, 1)}
    for mark, entities in marked.items():
        for entity in entities:
            marks[entity].append(" ".join(mark.split()))
    return ["\n".join(found) for found in marks.values()]


def notes(subject: Subject, at: Settings) -> list[list[str]]:
    """The tone and the text of what the fits on view left open, a failure to converge first."""
    tones: dict[str, str] = {}
    for label in subject.models if at.view == "evaluation" else [at.model]:
        model = unwrapped(subject.models[label])
        found = list(getattr(model, "notes_", []))
        if not getattr(model, "converged_", True):
            tones = {found.pop(): "error", **tones}
        found += DataCheck(mirrored=screened_check(model.task_).mirrored).messages
        tones |= dict.fromkeys(found, "warning")
    return [
        [tone, " ".join(text for text in tones if tones[text] == tone)]
        for tone in dict.fromkeys(tones.values())
    ]


def record_card(subject: Subject, at: Settings) -> dict[str, Any] | None:
    if at.selected is None or at.view not in ("leaderboard", "head_to_head"):
        return None
    task, labels = subject.evidence(at.model), subject.entities.by_name
    given = task.truth is not subject.trained(at.model).truth
    card = {"name": labels[at.selected], "games": task.truth.paired, "given": given}
    if at.selected not in task.entities:
        return {**card, "won": 0, "drew": 0, "lost": 0, "expected": 0, "surprises": {}}
    found = evaluation.record(subject.models[at.model], task, at.selected)
    opponents = [labels[name] for name in found.surprises["opponent"].tolist()]
    surprises = pack(found.surprises.assign(opponent=opponents))
    return {**card, **found._asdict(), "surprises": surprises}


def head_to_head(subject: Subject, at: Settings) -> Page:
    task = subject.evidence(at.model)
    offered = set(task.entities.tolist())
    ranked = subject.best_first(at.model)
    ranked = [entity for entity in ranked if entity in offered] or ranked
    shown = ranked[:MATRIX_ENTITIES]
    if at.selected is not None and at.selected not in shown:
        shown = [*shown[: MATRIX_ENTITIES - 1], at.selected]
    table = evaluation.head_to_head(subject.models[at.model], task, shown)
    labels = subject.entities.by_name
    labelled = table.assign(
        **{side: [labels[name] for name in table[side].tolist()] for side in ("entity", "opponent")}
    )
    content = {
        "spec": ranking_wins.win_grid(ROWS, 1, legend=False),
        "rows": pack(ranking_wins.head_to_head_rows(labelled).round(4)),
        "names": [labels[entity] for entity in shown],
        "total": len(ranked),
    }
    return Page(content, table, lambda: ranking_wins.head_to_head(table))


def what_if(subject: Subject, at: Settings) -> Page:
    trained, labels = subject.trained(at.model), subject.entities.by_name
    usual = int(np.median(trained.truth.segments.sizes[:10_000]))
    offer = at.offer or subject.best_first(at.model)[: min(max(usual, 2), 6)]
    scenario = Scenario(trained, offer, at.feature_values, labels)
    chances = subject.models[at.model].what_if(offer, scenario.features)
    names = [labels[entity] for entity in offer]
    content = {
        "spec": ranking_wins.chance_bars(ROWS, 1),
        "rows": pack(ranking_wins.chance_rows(chances.set_axis(names))),
        "offer": names,
        "sides": [str(side) for side in trained.truth.columns] if trained.has_sides else [],
        "inputs": scenario.inputs(),
    }
    return Page(content, chances.reset_index(), lambda: ranking_wins.what_if(chances))


def coefficients(subject: Subject, at: Settings) -> Page:
    table = evaluation.explained_coefficients(subject.models[at.model])
    rows = ranking_intervals.coefficient_rows(table).drop(columns="text")
    rows = pd.concat([rows, table.reset_index(drop=True)], axis=1)
    content = {
        "spec": ranking_intervals.intervals(ROWS, 1, None, labelled=False),
        "rows": pack(rows),
    }
    return Page(content, table.reset_index(), lambda: ranking_intervals.coefficients(table))


def evaluate(subject: Subject, at: Settings) -> Page:
    task = subject.evidence(at.model)
    table = evaluation.compare(subject.models, task).reset_index()
    points = evaluation.calibration(subject.models, task)
    calibration = ranking_models.calibration(points)
    moves = evaluation.rank_moves(subject.models)
    trained = [subject.trained(label) for label in subject.models]
    seen = {evaluation.overlap(one, task) for one in {id(t.truth): t for t in trained}.values()}
    total = float(task.decision_weights.sum())
    content = {
        "rows": pack(table),
        "baseline": {
            **blind_guess(task),
            "draws": count_draws(task) / total if "draws" in table else None,
        },
        "decisions": round(total),
        "overlap": seen.pop() if len(seen) == 1 else "some",
        "unseen": max(int((~task.entities.isin(one.entities)).sum()) for one in trained),
        "grouped": task.groups is not None,
        "calibration": calibration if len(points) else None,
        "moves": ranking_models.rank_moves(moves) if moves["model"].nunique() > 1 else None,
    }
    return Page(content, table, lambda: calibration)


def tuning(subject: Subject, at: Settings) -> Page:
    search = subject.models[at.model]
    table = search.inspect_results()
    chart = ranking_models.grid_search(table)
    best = ", ".join(f"{name} = {value}" for name, value in search.best_params_.items())
    scoring = "the negative log loss" if search.scoring is None else "the chosen scoring"
    content = {"spec": chart, "best": best, "folds": search.n_splits_, "scoring": scoring}
    return Page(content, table, lambda: chart)


PAGES = {
    "leaderboard": leaderboard,
    "head_to_head": head_to_head,
    "what_if": what_if,
    "coefficients": coefficients,
    "evaluation": evaluate,
    "tuning": tuning,
}
