"""Source for the models and the tasks that a page's code starts from."""

from typing import Any, NamedTuple

from pref_widgets import codegen
from pref_widgets.codegen import Code, estimator_source, import_line
from pref_widgets.widgets.viewer.subject import Subject, Variables


class Sources(NamedTuple):
    """`models` names one model, or a dictionary if there are `several`. `script` defines them."""

    subject: Subject
    several: bool
    models: Code
    task: Code | None
    data: Code | None
    script: str = ""

    def variables(self, label: str) -> Variables:
        subject, key = self.subject, self.subject.keys[label]
        model = Code(f"{self.models}[{codegen.literal(key)}]") if self.several else self.models
        models = self.models if self.several else Code(codegen.literal({key: model}))
        trained = Code(f"{model}.task_")
        data = self.data if subject.fitted_data(label) is subject.data else None
        return Variables(model, models, self.task or trained, data or trained)

    def fitted(self, name: str, tasks: dict[str, Code]) -> "Sources":
        """With a line that fits each model to its task, under a new name."""
        imports: set[str] = set()
        keys = self.subject.keys
        fits: dict[Any, Code] = {
            keys[label]: Code(f"{estimator_source(model, imports)}.fit_task({tasks[label]})")
            for label, model in self.subject.models.items()
        }
        models = Code(f"{name}s" if self.several else name)
        made = codegen.literal(fits) if self.several else fits.popitem()[1]
        script = codegen.joined(self.script, codegen.script(imports, f"{models} = {made}"))
        return self._replace(models=models, script=script)

    def of(self, subject: Subject) -> "Sources":
        """For a subject that changes made from this one."""
        if subject.parent is None:
            return self
        before, change = self.of(subject.parent), subject.changes[-1]
        lines, data, task = [import_line(change.function)], None, before.task
        if before.data and subject.data is not None:
            data = Code(f"{change.name}_task")
            lines.append(f"{data} = {change.code(before.data)}")
        if task and subject.task is subject.data:
            task = data
        elif task and change.adds_features:
            lines.append(f"{change.name}_test = {change.code(task)}")
            task = Code(f"{change.name}_test")
        sources = {label: before.variables(label).data for label in subject.models}
        tasks = {
            label: data if data and source == before.data else change.code(source)
            for label, source in sources.items()
        }
        after = before._replace(subject=subject, task=task, data=data)
        after = after._replace(script=codegen.joined(before.script, *lines))
        return after.fitted(f"{change.name}_model", tasks)
