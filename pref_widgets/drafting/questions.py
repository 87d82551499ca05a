"""Readings that the table cannot tell apart, each in words and with the same row read its way."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from pref_widgets._problems import plain
from pref_widgets.codegen import Traced
from pref_widgets.drafting.preview import Sentence, first_decisions
from pref_widgets.layouts import Preparation, Reading, Recipe, Sample, build_task
from pref_widgets.task import TaskError

MOST_CELLS = 6
LONGEST_CELL = 40


class OfferedReading(NamedTuple):
    """`settings` tell it from the others, as the builder's traits."""

    reading: Reading
    text: str
    example: Sentence
    settings: dict[str, object]


class Question(NamedTuple):
    """`row` is the table's row that each answer's example reads."""

    text: str
    row: str
    answers: list[OfferedReading]

    def in_code(self) -> str:
        ways = [
            f"{', '.join(f'{k}={v!r}' for k, v in answer.settings.items())} ({answer.text})"
            for answer in self.answers
        ]
        return f"{self.text} Set {', or '.join(ways)}."


def ask(text: str, sample: Sample, readings: Sequence[Reading]) -> Question:
    """The example is the first decision that the readings tell differently."""
    decision = readings[0].columns_of("decision")
    rows = readings[0].layout.trial_rows(sample, readings[0]).reset_index(drop=True)
    told = [_told(sample, rows, reading) for reading in readings]
    shared = [row for row in told[0] if all(row in other for other in told)]
    differing = [row for row in shared if any(one[row] != told[0][row] for one in told)]
    row = next(iter(differing or shared), None)
    settings = [{"table_layout": one.layout.name, **one.values} for one in readings]
    telling = [
        key for key in settings[0] if any(one.get(key) != settings[0][key] for one in settings)
    ]
    if "table_layout" in telling or not telling:
        telling = ["table_layout"]
    answers = [
        OfferedReading(
            reading,
            _in_words(reading, telling),
            [] if row is None else sentences[row],
            {key: list(one[key]) if isinstance(one[key], tuple) else one[key] for key in telling},
        )
        for reading, sentences, one in zip(readings, told, settings, strict=True)
    ]
    columns = list(dict.fromkeys(name for reading in readings for name in reading.columns))
    return Question(
        text, "" if row is None or decision else _cells(rows.iloc[[row]][columns]), answers
    )


def ask_option(text: str, sample: Sample, reading: Reading, name: str) -> Question:
    choices = next(option.choices for option in reading.layout.options if option.name == name)
    readings = [reading.replace(**{name: value}) for value in choices if value is not None]
    return ask(text, sample, readings)


def _in_words(reading: Reading, telling: list[str]) -> str:
    options = {option.name: option.choices for option in reading.layout.options}
    if options.keys() >= set(telling):
        return ". ".join(options[name][reading[name]] for name in telling)
    return str(reading).removesuffix(".")


def _told(sample: Sample, rows: pd.DataFrame, reading: Reading) -> dict[int, Sentence]:
    """The first decisions, by their row."""
    settled = {option.name: [*option.choices][-1] for option in reading.layout.options}
    shared = dict.fromkeys(role.name for role in reading.layout.shared_roles)
    reading = reading.replace(**settled | reading.answers | shared)
    try:
        meanings = reading.layout.meanings(sample, reading)
        recipe = Recipe(sample, reading, meanings, drop_incomplete=True)
        task, steps = build_task(recipe, lambda: Preparation(Traced(rows, ""), True, ""))
    except TaskError:
        return {}
    labels = steps.table.value.index[task.value.table_rows]
    found: dict[int, Sentence] = {}
    for row, (sentence, _) in zip(labels, first_decisions(task.value), strict=False):
        if row in rows.index:
            found.setdefault(row, sentence)
    return found


def _cells(row: pd.DataFrame) -> str:
    cells = [(name, values.iloc[0]) for name, values in row.items()]
    filled = [(name, plain(cell)) for name, cell in cells if pd.isna(cell) is not True]
    shown = [f"{name}: {str(cell).removesuffix('.0')[:LONGEST_CELL]}" for name, cell in filled]
    return ", ".join(shown[:MOST_CELLS]) + (", …" if len(shown) > MOST_CELLS else "")
