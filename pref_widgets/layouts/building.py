"""From a recipe to a task, and to the code that makes it."""

from collections.abc import Callable

from pref_widgets._values import numbers_in_text
from pref_widgets.codegen import Traced
from pref_widgets.layouts.layout import Recipe
from pref_widgets.layouts.meanings import SKIP
from pref_widgets.layouts.preparation import Preparation
from pref_widgets.task import TaskError, without_bad_rows


def build_task(recipe: Recipe, start: Callable[[], Preparation]) -> tuple[Traced, Preparation]:
    """Make a recipe's task.

    Parameters
    ----------
    recipe : Recipe
        All that decides it.
    start : callable
        Gives the table, with no step yet taken.

    Returns
    -------
    task : Traced
        The task, with the source that made it.
    steps : Preparation
        The code that comes before that, and notes on the rows left out.
    """
    # Rows that say nothing are looked for only if the table fails as it is, which is rare.
    try:
        return _build(recipe, start(), tidy=False)
    except TaskError:
        return _build(recipe, start(), tidy=True)


def _build(recipe: Recipe, steps: Preparation, tidy: bool) -> tuple[Traced, Preparation]:
    reading, layout = recipe.reading, recipe.reading.layout
    steps.drop_labels(reading["outcome"], recipe.meanings.labelled(SKIP))
    if recipe.drop_incomplete and recipe.split_column is not None:
        steps.drop_decisions_with_gaps(reading.columns_of("decision"), recipe.split_column)
    if tidy:
        layout.tidy(reading, steps)
    for column in recipe.numbers_as_text:
        steps.read_as_numbers(column)
    for name in (name for one in recipe.features if not one.secondary for name in one.columns):
        if recipe.sample[name].is_amounts:
            labels = recipe.sample.all_labels(name)
            steps.recode(name, dict(zip(labels, numbers_in_text(labels).tolist(), strict=True)))
    for column in (name for one in recipe.levels for name in one.columns):
        steps.read_as_levels(column)
    options = {
        "features_to_use": [one.name for one in recipe.features if one.parts is None],
        "secondary_table": recipe.secondary if recipe.link else None,
        "secondary_to_primary_link": {
            key: primary[0] if len(primary) == 1 else primary
            for key, primary in recipe.link.items()
        },
        **{role.name: reading.argument(role.name) for role in layout.shared_roles},
    }
    if reading["time"] is not None:
        options["day_first"] = recipe.day_first
    given = {name: value for name, value in options.items() if value not in (None, [], {})}
    if recipe.link:  # Otherwise all of the secondary table would be used.
        given.setdefault("features_to_use", None)
    call = layout.read(recipe, steps, given)
    read, arguments = Traced.named(call.constructor), (steps.table, *call.arguments)
    if tidy and recipe.drop_incomplete:
        task = Traced.named(without_bad_rows)(read, *arguments, **call.options)
    else:
        task = read(*arguments, **call.options)
        if not tidy:
            task.value.require_outcomes()
    if len(task.value.truth.unknown_decisions()):
        task = task.answered()
    steps.notes += [*(f"Left out: {rows}." for rows in task.value.left_out), *task.value.notes]
    if recipe.one_row_per_game and task.value.twins is not None:
        steps.lines.append(f"task = {task.source}")
        both = Traced(task.value, "task")
        task = both.take(both.first_listings)
        repeats = len(both.value) - len(task.value)
        steps.notes.append(f"Left out: {repeats:,} rows that repeat a game in mirror.")
    return task, steps
