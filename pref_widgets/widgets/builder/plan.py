"""What Fit does with a task, and the code that does the same."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pref_widgets.evaluation import hold_out
from pref_widgets.evaluation.abilities import has_strengths
from pref_widgets.task import PrefTask, TaskError
from pref_widgets.widgets import codegen
from pref_widgets.widgets.builder.traced import Traced
from pref_widgets.widgets.codegen import Source
from pref_widgets.widgets.estimator_code import estimator_source, import_line

Progress = Callable[[str, float | None], None]


@dataclass(frozen=True)
class Split:
    """`by` is `hold_out`'s keyword for `column`, if there is one."""

    share: float
    by: str = ""
    column: Traced | None = None

    def apply(self, task: PrefTask) -> tuple[PrefTask, PrefTask]:
        options = {} if self.column is None else {self.by: self.column.value}
        try:
            return hold_out(task, self.share, **options)
        except ValueError as error:
            raise TaskError(str(error), "split_column" if options else "split") from error

    @property
    def source(self) -> str:
        options = {} if self.column is None else {self.by: Source(self.column.source)}
        return codegen.call("hold_out", Source("task"), self.share, **options)


@dataclass(frozen=True)
class Plan:
    task: PrefTask
    models: dict[str, Any]
    split: Split | None

    def run(self, report: Progress) -> tuple[dict[str, Any], PrefTask]:
        """The fitted models, and the task to judge them on."""
        from sklearn.base import clone

        train, test = (self.task, self.task) if self.split is None else self.split.apply(self.task)
        fitted, several = {}, len(self.models) > 1
        for done, (title, model) in enumerate(self.models.items()):

            def progress(step: float, steps: float, done: int = done, title: str = title) -> None:
                fraction = (done + step / steps) / len(self.models)
                report(f"Fitting {title}", fraction if step or several else None)

            progress(0, 1)
            fitted[title] = clone(model).fit_task(train, progress=progress)
        return fitted, test

    def code(self, imports: set[str]) -> list[str]:
        """What follows the making of `task`. Adds to `imports`."""
        lines, train, test = [], "task", "task"
        if self.split is not None:
            imports.add(import_line(hold_out))
            train, test = "train_task", "test_task"
            lines.append(f"{train}, {test} = {self.split.source}")
        sources = {title: estimator_source(one, imports) for title, one in self.models.items()}
        fits = {title: f"{source}.fit_task({train})" for title, source in sources.items()}
        first = next(iter(fits))
        if len(fits) == 1 and _gives_strengths(self.models[first]):
            return [*lines, f"model = {fits[first]}", "model.leaderboard()"]
        imports.add("from pref_widgets.evaluation import compare")
        entries = [f"{codegen.literal(title)}: {fit}," for title, fit in fits.items()]
        body = "\n".join(entries).replace("\n", "\n    ")
        picked = f"model = models[{codegen.literal(first)}]"
        return [*lines, f"models = {{\n    {body}\n}}", picked, f"compare(models, {test})"]


def _gives_strengths(unfitted: Any) -> bool:
    return has_strengths(getattr(unfitted, "estimator", unfitted))


def merged_imports(lines: set[str]) -> list[str]:
    """One line per module, with other packages before ours."""
    by_module = defaultdict(list)
    for line in sorted(lines, key=lambda line: ("pref_widgets" in line, line)):
        module, _, name = line.partition(" import ")
        by_module[module].append(name)
    return [f"{module} import {', '.join(names)}" for module, names in by_module.items()]
