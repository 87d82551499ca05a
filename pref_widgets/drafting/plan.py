"""What Fit does with a task, and the code that does the same."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from pref_widgets import codegen
from pref_widgets._problems import BadRows, TaskError, listing, quiet
from pref_widgets.codegen import Code, Traced, estimator_source, import_line
from pref_widgets.evaluation import hold_out
from pref_widgets.task import PrefTask


@dataclass(frozen=True)
class Split:
    """`by` is `hold_out`'s keyword for `column`, if there is one."""

    share: float
    by: str = ""
    column: Traced | None = None
    day_first: bool | None = None
    shuffle: bool = False

    @classmethod
    def of(
        cls,
        kind: str,
        share: float,
        name: Hashable,
        day_first: bool | None,
        table: Traced,
        task: PrefTask,
    ) -> "Split":
        """A split that is "random", or by the "group" or "time" in the table's column `name`."""
        if kind == "random":
            return cls(share, shuffle=task.time is not None)
        if name is None:
            raise TaskError(f"Choose the column that holds the {kind}.", "split")
        if name not in table.value:
            raise TaskError(f"Column {name!r} holds counts of wins. Choose another.", "split")
        if (gaps := table.value[name].isna().to_numpy()[task.table_rows]).any():
            rows = task.table_rows[gaps]
            where = f"{'row' if len(rows) == 1 else 'rows'} {listing(table.value.index[rows])}"
            bad = None if gaps.all() else BadRows(rows, "")
            raise TaskError(f"Column {name!r} has no value in {where}.", "split", bad_rows=bad)
        if kind == "group":
            return cls(share, "groups", table[name])
        return cls(share, "time", table[name], day_first)

    def apply(self, task: PrefTask) -> tuple[PrefTask, PrefTask]:
        column = {} if self.column is None else {self.by: self.column.value}
        return hold_out(task, self.share, **column, **self._options)

    @property
    def source(self) -> str:
        column = {} if self.column is None else {self.by: Code(self.column.source)}
        return codegen.call("hold_out", Code("task"), self.share, **column, **self._options)

    @property
    def _options(self) -> dict[str, Any]:
        if self.shuffle:
            return {"shuffle": True}
        return {} if self.day_first is None else {"day_first": self.day_first}


@dataclass(frozen=True)
class Plan:
    task: PrefTask
    models: dict[str, Any]
    split: Split | None

    def parts(self) -> tuple[PrefTask, PrefTask]:
        """The task to fit, and the task to judge the fits on."""
        with quiet():
            return self.split.apply(self.task) if self.split else (self.task, self.task)

    def code(self, imports: set[str]) -> list[str]:
        """What follows the making of `task`, up to the fits. Adds to `imports`."""
        lines, train = [], "task"
        if self.split is not None:
            imports.add(import_line(hold_out))
            train = "train_task"
            lines.append(f"{train}, test_task = {self.split.source}")
        sources = {title: estimator_source(one, imports) for title, one in self.models.items()}
        fits = {title: f"{source}.fit_task({train})" for title, source in sources.items()}
        first = next(iter(fits))
        if len(fits) == 1:
            return [*lines, f"model = {fits[first]}"]
        entries = [f"{codegen.literal(title)}: {fit}," for title, fit in fits.items()]
        body = "\n".join(entries).replace("\n", "\n    ")
        picked = f"model = models[{codegen.literal(first)}]"
        return [*lines, f"models = {{\n    {body}\n}}", picked]

    @property
    def last_line(self) -> str:
        """A script that shows the result of `code`."""
        (title, model), *others = self.models.items()
        task = self.task
        has_numbered_none = isinstance(task.no_choice, int | float)
        is_conjoint = task.features.alternative and (task.unlabelled or has_numbered_none)
        if not others and model.tags.uncertainty and is_conjoint:
            return "model.part_worths()"
        if not others and model.tags.leaderboard:
            return "model.leaderboard()"
        models = "models" if others else codegen.literal({title: Code("model")})
        test = "task" if self.split is None else "test_task"
        imports = ["from pref_widgets.evaluation import compare"]
        return codegen.script(imports, f"compare({models}, {test})")
