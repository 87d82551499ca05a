"""How well the models predict."""

from functools import cached_property
from typing import Any

import pandas as pd

from pref_widgets import codegen, evaluation
from pref_widgets.charts import ranking
from pref_widgets.charts.spec import Spec
from pref_widgets.codegen import Code
from pref_widgets.evaluation.scores import blind_guess, count_draws
from pref_widgets.task import PrefTask
from pref_widgets.widgets import snapshot
from pref_widgets.widgets.viewer import spelling
from pref_widgets.widgets.viewer.pages.page import IMPORT_EVALUATION, Listing, Page, Sources

# Each one's heading, how it is written, and a hint.
METRICS = {
    "log_loss": ("Log loss", ".4f", "Lower is better"),
    "accuracy": ("Accuracy", ".1%", "How often the favourite won, draws aside"),
    "kendall_tau": ("Kendall’s τ", ".3f", "Agreement of the predicted and the true order"),
    "f1": ("F1", ".3f", "Of the predicted subsets"),
    "draws": ("Draws", ".1%", "The predicted share of draws"),
}
OVERLAPS = {
    "none": "Held out: the fit saw none of these {}.",
    "all": "Not held out: the fit saw these {}, so the scores flatter it.",
    "some": "Not wholly held out: the fit saw some of these {}.",
    "unknown": "These {} may not be held out: each has a double among those that were fitted.",
}
CALIBRATION = "On the diagonal, what is given 70% wins 70% of the time."


class Evaluation(Page):
    title = "Evaluation"
    method = (
        "Log loss measures how surprised a model is by the results, so lower is better. Accuracy "
        "is how often its favourite won. The blind guess gives every alternative the same chance."
    )
    name_columns = ("Model",)
    shows_all_models = True

    @cached_property
    def _task(self) -> PrefTask:
        return self.subject.evidence(self.at.model)

    @cached_property
    def table(self) -> pd.DataFrame:
        return evaluation.compare(self.subject.models, self._task).reset_index()

    @cached_property
    def _calibration(self) -> pd.DataFrame:
        return evaluation.calibration(self.subject.models, self._task)

    @cached_property
    def _moves(self) -> pd.DataFrame:
        return evaluation.rank_moves(self.subject.models)

    @cached_property
    def _trained(self) -> list[PrefTask]:
        return [self.subject.trained(label) for label in self.subject.models]

    @cached_property
    def _metrics(self) -> pd.DataFrame:
        blind = pd.DataFrame([{"model": "Blind guess", **blind_guess(self._task)}])
        scores = pd.concat([self.table, blind], ignore_index=True)
        columns = {"Model": scores["model"].tolist()}
        for metric, (heading, digits, _) in METRICS.items():
            if metric in scores:
                columns[heading] = spelling.each(scores[metric], digits)
        if len(self.table) > 1:
            best = (scores["log_loss"] == self.table["log_loss"].min()) & scores["p_value"].isna()
            tests = zip(best, scores["p_value"], strict=True)
            columns["p"] = ["best" if is_best else spelling.p_value(p) for is_best, p in tests]
        return pd.DataFrame(columns)

    @cached_property
    def content(self) -> dict[str, Any]:
        seen = {self.subject.overlap(trained, self._task) for trained in self._trained}
        overlap = seen.pop() if len(seen) == 1 else "some"
        decisions = spelling.count(round(self._task.decision_weights.sum()), "decision")
        hints = {heading: hint for heading, _, hint in METRICS.values()}
        calibration, moves = self._calibration, self._moves
        return {
            "headings": [[heading, hints.get(heading, "")] for heading in self._metrics],
            "cells": self._metrics.to_numpy().tolist(),
            "overlap": overlap,
            "basis": OVERLAPS[overlap].format(decisions),
            "calibration": ranking.calibration(calibration) if len(calibration) else None,
            "calibrationCaption": CALIBRATION,
            "moves": ranking.rank_moves(moves) if moves["model"].nunique() > 1 else None,
        }

    def caption(self) -> str:
        task, sentences = self._task, []
        if len(self.table) > 1:
            unit = "decision by decision" if task.groups is None else "group by group"
            sentences.append(
                f"p is from a paired t-test of log losses against the best model, {unit}."
            )
        if "draws" in self.table:
            drawn = count_draws(task) / task.decision_weights.sum()
            sentences.append(f"In fact {drawn:.1%} of the games were drawn.")
        if unseen := max(int((~task.entities.isin(one.entities)).sum()) for one in self._trained):
            entities = spelling.count(unseen, "entity", "entities")
            verb = "counts" if unseen == 1 else "count"
            sentences.append(f"{entities} that the fit never saw {verb} as average.")
        return " ".join(sentences)

    def code(self, sources: Sources, listing: Listing) -> str:
        task = sources.task or Code(f"{sources.model}.task_")
        if sources.task is None and self._task is not self.subject.trained(self.at.model):
            task = codegen.call("evaluation.fitted_task", sources.model, sources.models)
        scores = codegen.call("evaluation.compare", sources.models, task)
        return codegen.script([IMPORT_EVALUATION], f"{scores}.reset_index()")

    def chart(self, listing: Listing) -> Spec:
        return ranking.calibration(self._calibration)

    def readable(self, listing: Listing) -> pd.DataFrame:
        return self._metrics

    def parts(self, listing: Listing) -> list[snapshot.Html]:
        tone = "info" if self.content["overlap"] == "none" else "warning"
        parts = [
            snapshot.notice(self.content["basis"], tone),
            snapshot.table(self._metrics, self.name_columns),
            snapshot.caption(self.caption()),
        ]
        if chart := self.content["calibration"]:
            drawn = snapshot.figure(chart, self._calibration_table())
            parts += [snapshot.heading("Calibration"), drawn, snapshot.caption(CALIBRATION)]
        if chart := self.content["moves"]:
            drawn = snapshot.figure(chart, self._moves_table())
            parts += [snapshot.heading("Ranks under each model"), drawn]
        return parts

    def _calibration_table(self) -> snapshot.Html:
        points = self._calibration
        columns = {
            "Model": points["model"],
            "Predicted": spelling.each(points["predicted"], ".1%"),
            "Observed": spelling.each(points["observed"], ".1%"),
            "Cases": points["count"].map(spelling.tally),
        }
        return snapshot.table(pd.DataFrame(columns), ["Model"])

    def _moves_table(self) -> snapshot.Html:
        ranks: dict[str, dict[str, int]] = {}
        for model, entity, rank in self._moves.itertuples(index=False):
            ranks.setdefault(self.labels[entity], {})[model] = rank
        models = list(dict.fromkeys(self._moves["model"]))
        rows = [[name, *(under.get(m, "") for m in models)] for name, under in ranks.items()]
        return snapshot.table(pd.DataFrame(rows, columns=["Entity", *models]), ["Entity"])
