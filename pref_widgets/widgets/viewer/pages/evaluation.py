"""How well the models predict."""

from functools import cached_property

import pandas as pd
import traitlets

from pref_widgets import codegen, evaluation
from pref_widgets.charts import ranking
from pref_widgets.charts.spec import Spec
from pref_widgets.task import PrefTask
from pref_widgets.widgets.viewer import blocks, controls, spelling
from pref_widgets.widgets.viewer.blocks import Block
from pref_widgets.widgets.viewer.page import IMPORT_EVALUATION, Page, Variables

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
BACKTEST = "Each of the last {} ({}) is forecast from a new fit to all that came before it."
CALIBRATION = "On the diagonal, what is given 70% wins 70% of the time."


class EvaluationPage(Page):
    name, title = "evaluation", "Evaluation"
    method = (
        "Log loss measures how surprised a model is by the results, so lower is better. Accuracy "
        "is how often its favourite won. The blind guess gives every alternative the same chance."
    )
    settings = {"backtest": traitlets.Bool(True)}
    shows_all_models = True

    def controls(self) -> list[Block]:
        return [controls.field("backtest", "Backtest", "checkbox")] if self._has_times else []

    @cached_property
    def _longest(self) -> PrefTask:
        """What a backtest runs on: the viewer's task, unless that is the smaller, held-out part."""
        if len(self.task) >= len(self.trained):
            return self.task
        return evaluation.fitted_task(self.model, self.subject.models)

    @cached_property
    def _has_times(self) -> bool:
        times = self._longest.time
        return times is not None and bool((times != times[0]).any())

    @property
    def _backtests(self) -> bool:
        return self.at.backtest and self._has_times

    @cached_property
    def table(self) -> pd.DataFrame:
        return evaluation.compare(self.subject.models, self.task).reset_index()

    @cached_property
    def _points(self) -> pd.DataFrame:
        return evaluation.calibration(self.subject.models, self.task)

    def blocks(self) -> list[Block]:
        models = self.subject.models.values()
        seen = {self.subject.overlap(model.task_, self.task) for model in models}
        overlap = seen.pop() if len(seen) == 1 else "some"
        decisions = spelling.count(round(self.task.decision_weights.sum()), "decision")
        tone = "info" if overlap == "none" else "warning"
        return [
            blocks.notice(OVERLAPS[overlap].format(decisions), tone),
            self._metrics(),
            blocks.caption(self._caption()),
            self._backtest(),
            blocks.columns(self._calibration(), self._rank_moves()),
        ]

    def _metrics(self) -> Block:
        blind = pd.DataFrame([{"model": "Blind guess", **evaluation.blind_guess(self.task)}])
        scores = pd.concat([self.table, blind], ignore_index=True)
        cells = {"Model": scores["model"].tolist()}
        for metric, (heading, digits, _) in METRICS.items():
            if metric in scores:
                cells[heading] = spelling.each(scores[metric], digits)
        if len(self.table) > 1:
            best = (scores["log_loss"] == self.table["log_loss"].min()) & scores["p_value"].isna()
            cells["p"] = scores["p_value"].map(spelling.p_value).mask(best, "best").tolist()
        hints = {heading: hint for heading, _, hint in METRICS.values()}
        return blocks.table(pd.DataFrame(cells), hints=hints, tags={"best": "accent"})

    def _caption(self) -> str:
        task, sentences = self.task, []
        if len(self.table) > 1:
            unit = "decision by decision" if task.groups is None else "group by group"
            sentences.append(
                f"p is from a paired t-test of log losses against the best model, {unit}."
            )
        if "draws" in self.table:
            drawn = evaluation.count_draws(task) / task.decision_weights.sum()
            sentences.append(f"In fact {drawn:.1%} of the games were drawn.")
        models = self.subject.models.values()
        if unseen := max(int((~task.entities.isin(one.task_.entities)).sum()) for one in models):
            entities = spelling.count(unseen, "entity", "entities")
            verb = "counts" if unseen == 1 else "count"
            sentences.append(f"{entities} that the fit never saw {verb} as average.")
        return " ".join(sentences)

    def _backtest(self) -> Block:
        if not self._backtests:
            return Block(None)
        models, task = self.subject.models, self._longest
        try:
            periods = self.subject.cached(
                ("backtest", id(task.truth)),
                lambda: evaluation.backtest(models, task, progress=self.progress),
            )
        except ValueError as error:
            return blocks.notice(f"There is no backtest. {error}")
        count = periods["period"].max()
        losses = periods["log_loss"].to_numpy().reshape(-1, count)
        overall = periods["overall"].to_numpy()[::count]
        wins = [f"{number} of {count}" for number in (losses < losses[-1]).sum(axis=1)]
        cells = {
            "Model": periods["model"].tolist()[::count],
            "Log loss": spelling.each(overall, ".4f"),
            "Against Elo": [*spelling.each(overall[:-1] - overall[-1], "+.4f"), ""],
            "Periods ahead": [*wins[:-1], ""],
        }
        decisions = spelling.count(periods["decisions"].iloc[:count].sum(), "decision")
        return blocks.section(
            "Backtest",
            blocks.table(pd.DataFrame(cells)),
            blocks.chart(ranking.backtest(periods)),
            blocks.caption(BACKTEST.format(spelling.count(count, "period"), decisions)),
        )

    def _calibration(self) -> Block:
        if (points := self._points).empty:
            return Block(None)
        cells = {
            "Model": points["model"],
            "Predicted": spelling.each(points["predicted"], ".1%"),
            "Observed": spelling.each(points["observed"], ".1%"),
            "Cases": points["count"].map(spelling.tally),
        }
        drawn = blocks.chart(self.chart(), blocks.table(pd.DataFrame(cells)))
        return blocks.section("Calibration", drawn._replace(text=""), blocks.caption(CALIBRATION))

    def _rank_moves(self) -> Block:
        moves = evaluation.rank_moves(self.subject.models)
        models = list(dict.fromkeys(moves["model"]))
        if len(models) < 2:
            return Block(None)
        ranks: dict[str, dict[str, int]] = {}
        for model, entity, rank in moves.itertuples(index=False):
            ranks.setdefault(self.labels[entity], {})[model] = rank
        rows = [[name, *(under.get(m, "") for m in models)] for name, under in ranks.items()]
        numbers = blocks.table(pd.DataFrame(rows, columns=["Entity", *models]))
        drawn = blocks.chart(ranking.rank_moves(moves), numbers)
        return blocks.section("Ranks under each model", drawn._replace(text=""))

    def chart(self) -> Spec:
        return ranking.calibration(self._points)

    def code(self, variables: Variables) -> str:
        task = variables.task
        if self.subject.task is None and self.task is not self.trained:
            task = codegen.call("evaluation.fitted_task", variables.model, variables.models)
        scores = codegen.call("evaluation.compare", variables.models, task)
        steps = []
        if self._backtests:
            fitted = codegen.call("evaluation.fitted_task", variables.model, variables.models)
            longest = task if self._longest is self.task else fitted
            steps = [f"backtest = {codegen.call('evaluation.backtest', variables.models, longest)}"]
        return codegen.script([IMPORT_EVALUATION], *steps, f"{scores}.reset_index()")
