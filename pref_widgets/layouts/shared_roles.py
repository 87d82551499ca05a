"""The columns that play the roles which every task has: counts, weights, groups, time, slices."""

from collections.abc import Hashable

import numpy as np

from pref_widgets.layouts import names
from pref_widgets.layouts.layout import Reading
from pref_widgets.layouts.sample import SAMPLE_ROWS, Sample, SampledColumn
from pref_widgets.task import TableReader, TaskError, read_times

FEWEST_GROUPS = 5
# A group must hold more than one decision, for most decisions.
MOST_GROUPS_PER_DECISION = 0.75
MOST_STRATA = 50


def with_shared_roles(sample: Sample, reading: Reading) -> Reading:
    """The reading, with a column for each shared role that the table has and it lacks."""
    dates, groups = date_column(sample, reading), _groups(sample, reading)
    found = {
        "weights": _counts(sample, reading),
        "sampling_weights": _sampling_weights(sample, reading),
        "groups": groups,
        "slices": _slices(sample, reading) if groups and not reading.layout.is_survey else None,
        "time": None if dates is None or time_error(sample, dates) else dates,
    }
    return reading.replace(**{k: v for k, v in found.items() if not reading.columns_of(k)})


def date_column(sample: Sample, reading: Reading) -> Hashable:
    """The column that best says when each decision was made, if any does."""
    if "time" not in reading.roles:
        return None
    found = [
        column
        for column in sample.columns
        if (column.name not in reading.columns or column.name in reading.columns_of("decision"))
        and not column.says(names.OTHER_DATES)
        and len(column.labels) > 1
        and (_holds_dates(column) or _holds_seasons(sample, reading, column))
        and _is_the_same_throughout_decisions(sample, reading, column.name)
    ]
    found.sort(key=lambda it: (not _holds_dates(it), not it.says(names.DATES), len(it.words)))
    return found[0].name if found else None


def time_error(sample: Sample, name: Hashable) -> TaskError | None:
    """What keeps a whole column from being read as times."""

    def compute() -> TaskError | None:
        try:
            read_times(TableReader(sample.table[[name]], []), name, None)
        except TaskError as error:
            return error.with_traceback(None)
        return None

    return sample.kept(("time", name), compute)


def _holds_dates(column: SampledColumn) -> bool:
    if column.kind == "datetime":
        return column.values.dtype.kind != "m"
    if column.is_number:  # As 20240131, or as seconds since 1970.
        return column.says(names.DATES) and np.nanmin(column.numbers) > 1700e4
    return column.says(names.DATES | {"day", "time", "when", "at"}) and column.spells_dates


def _holds_seasons(sample: Sample, reading: Reading, column: SampledColumn) -> bool:
    """As 2019 or "2019-20". In a survey a year or a season describes what is on offer."""
    if reading.layout.is_survey or not set(column.words) - {"start", "end", "id"} <= names.SEASONS:
        return False
    if not column.says(names.SEASONS) or (column.is_number and not column.is_whole):
        return False
    return time_error(sample, column.name) is None


def _counts(sample: Sample, reading: Reading) -> Hashable:
    """Only in a tally: a table in which each kind of decision has one row, and a number."""
    if reading["decision"] or "weights" not in reading.roles:
        return None
    for column in _free(sample, reading):
        if not column.is_whole or min(column.labels) < 0:
            continue
        plainly = _is_named(column, names.TALLIES)
        # A file with no headings may begin with counts, or with ids, which do not repeat.
        nameless = (
            not column.stem and reading.layout.is_survey and len(column.labels) < len(column.values)
        )
        if not (plainly or nameless or _is_named(column, names.VAGUE_TALLIES)):
            continue
        if sample.has_gaps(column.name):
            continue
        if column.text in ("voters", "ballots"):
            return column.name
        others = [c for c in _free(sample, reading) if c is not column]
        others = [c for c in others if not names.is_numbering(c.name)]
        strata = [c.name for c in others if c.is_label and len(c.labels) <= MOST_STRATA]
        if plainly and _rows_differ(sample, [*reading.columns, *strata]):
            return column.name
        if not others and _rows_differ(sample, reading.columns):
            return column.name
    return None


def _rows_differ(sample: Sample, columns: list[Hashable]) -> bool:
    return not sample.rows[columns].astype(str).duplicated().any()


def _sampling_weights(sample: Sample, reading: Reading) -> Hashable:
    """A plain `weight` may be a parcel's or a boxer's, so the name must say more."""
    for column in _free(sample, reading):
        named = column.text in names.SAMPLING_WEIGHTS
        if named and column.is_number and not sample.has_gaps(column.name):
            positive = np.nanmin(column.numbers) >= 0
            if positive and _is_the_same_throughout_decisions(sample, reading, column.name):
                return column.name
    return None


def _groups(sample: Sample, reading: Reading) -> tuple[Hashable, ...]:
    """Someone who decides many times, and a prompt that is judged many times."""
    key = reading.columns_of("decision")
    free = [*_free(sample, reading), *(sample[name] for name in key if len(key) > 1)]
    people = [column for column in free if _is_named(column, names.PEOPLE)]
    prompts = [column for column in free if _is_named(column, names.PROMPTS)]
    of_systems = any(names.says(name, names.SYSTEMS) for name in reading.entity_columns)
    if of_systems or any(c.says(names.JUDGES) and c.says(names.SYSTEMS) for c in free):
        others = names.PEOPLE | names.ENTITIES | names.CONTESTS | {"battle", "pair", "run", "batch"}
        prompts += [c for c in free if c.says(names.IDS | {"key"}) and not c.says(others)]
    if reading.layout.is_survey:
        # Here a question is only a place in the questionnaire, and a bare id is a person's.
        prompts = [column for column in prompts if not column.says(names.DECISIONS - names.IDS)]
        people += [c for c in free if set(c.words) <= names.IDS | {"case"} and c.words]
        people += [c for c in free if c.says(names.IDS) and _comes_in_runs(sample, c)]
        people += [c for c in free if c.name in key and not c.says(names.TASKS | names.SEQUENCES)]
    found = [
        next((c.name for c in kind if _spans_decisions(sample, reading, c)), None)
        for kind in (people, prompts)
    ]
    return tuple(dict.fromkeys(name for name in found if name is not None))


def _slices(sample: Sample, reading: Reading) -> Hashable:
    """The category of each prompt, in a log of judgements."""
    for column in _free(sample, reading):
        if column.is_label and _is_named(column, names.SLICES):
            is_few = 1 < sample.table[column.name].nunique() <= MOST_STRATA
            if is_few and _is_the_same_throughout_decisions(sample, reading, column.name):
                return column.name
    return None


def _comes_in_runs(sample: Sample, column: SampledColumn) -> bool:
    """A person's rows stand together, and those of a question's number do not."""
    if not column.is_label or column.says(names.TASKS | names.ENTITIES):
        return False
    codes = SampledColumn(column.name, sample.table[column.name].iloc[:SAMPLE_ROWS]).codes
    return np.count_nonzero(np.diff(codes)) + 1 == len(set(codes))


def _free(sample: Sample, reading: Reading) -> list[SampledColumn]:
    taken = set(reading.columns)
    return [column for column in sample.columns if column.name not in taken]


def _is_named(column: SampledColumn, vocabulary: frozenset[str]) -> bool:
    """As respondent, respondent_id and sys_RespNum are, and respondent_age is not."""
    words = [word for word in column.words if word not in names.FILLERS] or column.words
    # R puts a table's name before its columns', as in Tuna.hid.
    text = str(column.name).rpartition(".")[2].casefold()
    return not vocabulary.isdisjoint([text, column.text.removesuffix("id")]) or (
        bool(words) and vocabulary.issuperset(words)
    )


def _spans_decisions(sample: Sample, reading: Reading, column: SampledColumn) -> bool:
    """Whether each value holds several whole decisions."""
    name, key = column.name, reading.columns_of("decision")
    if not column.is_label or len(column.labels) < FEWEST_GROUPS or sample.has_gaps(name):
        return False
    rows = sample.whole([name])
    decisions = len(rows.drop_duplicates(list({*key, name})) if key else rows)
    repeats = rows[name].nunique() <= MOST_GROUPS_PER_DECISION * decisions
    return repeats and _is_the_same_throughout_decisions(sample, reading, name)


def _is_the_same_throughout_decisions(sample: Sample, reading: Reading, name: Hashable) -> bool:
    key = list(reading.columns_of("decision"))
    if not key or name in key:
        return True
    return sample.whole(key).groupby(key, observed=True)[name].nunique().max() == 1
