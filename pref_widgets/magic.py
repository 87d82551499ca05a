"""The `%pps` line magic."""

import argparse
import ast
import re
import shlex
from collections.abc import Hashable, Mapping
from itertools import takewhile
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.core.magic import Magics, line_magic, magics_class, needs_local_scope, no_var_expand

from pref_widgets._frames import column_names, is_explorable, is_matrix, is_vector
from pref_widgets._names import did_you_mean
from pref_widgets._problems import option
from pref_widgets.widgets.notebook import frames_in


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"%pps: {message}")


def _number_or_none(word: str) -> int | None:
    if word.lower() in ("all", "none"):
        return None
    try:
        return int(word.replace(",", ""))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a whole number, not {word!r}") from None


def _one_of(*choices: str) -> dict[str, Any]:
    def choose(word: str) -> str:
        try:
            return option(word, "it", choices)
        except ValueError as error:
            raise argparse.ArgumentTypeError(error) from None

    return {"type": choose, "metavar": "|".join(choices)}


_NAME = {"metavar": "COLUMN"}
_NAMES = {"metavar": "COLUMN", "nargs": "+", "action": "extend"}
_NUMBER = {"metavar": "N", "type": _number_or_none}
_FLAGS: dict[str, tuple[str, Mapping[str, Any]]] = {
    "--target -t": ("rank the predictors of this column, or Series", _NAME),
    "--columns -c": ("score only these columns", _NAMES),
    "--sample": ("rows to sample, or 'all' (5000)", _NUMBER),
    "--folds": ("cross-validation folds (4)", {**_NUMBER, "dest": "cross_validation"}),
    "--seed": ("random seed, or 'none' (123)", {**_NUMBER, "dest": "random_seed"}),
    "--numeric": ("treat these columns as numbers", _NAMES),
    "--categorical": ("treat these columns as categories", _NAMES),
    "--learner": ("tree gives ppscore's numbers (binned)", _one_of("binned", "tree")),
    "--metric": ("score classes by AUC; f1 means the tree", _one_of("roc_auc", "f1")),
    "--missing": (
        "a missing feature value (category; drop for the tree)",
        _one_of("category", "drop"),
    ),
    "--split": ("time tests on later rows than it learns from", _one_of("shuffled", "time")),
    "--groups": ("keep rows that share this column's value in one fold", _NAME),
    "--compare": ("show the difference from this second table", {"metavar": "TABLE"}),
}
_PARSER = _Parser(
    prog="%pps",
    usage="%%pps TABLE [options]",
    add_help=False,
    allow_abbrev=False,
    argument_default=argparse.SUPPRESS,
)
for _spellings, (_help, _settings) in _FLAGS.items():
    _PARSER.add_argument(*_spellings.split(), help=_help, **_settings)


def _split(line: str) -> tuple[str, str]:
    """The table's expression, which may hold dashes and quotes of its own, and the options."""
    flags = [flag.start() for flag in re.finditer(r"(?<!\S)(--\w|-[a-zA-Z]\b)", line)]
    if not line.strip() or (flags and not line[: flags[0]].strip()):
        raise UsageError("%pps: name a table first, as in `%pps df --target price`. See `%pps?`.")
    for end in [*flags, len(line)]:
        try:
            parsed = ast.parse(line[:end].strip(), mode="eval")
        except SyntaxError:
            continue
        return ast.get_source_segment(line.strip(), parsed.body) or "", line[end:]
    raise UsageError(
        f"%pps: {line.strip()!r} is not a Python expression followed by options, "
        "as in `%pps df --target price`."
    )


def _parse_options(text: str) -> dict[str, Any]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    try:
        options, unknown = _PARSER.parse_known_args(list(takewhile(lambda w: w != "#", words)))
    except ValueError:
        raise UsageError("%pps: a quote is never closed.") from None
    if unknown and unknown[0].startswith("-"):
        flag, known = unknown[0].split("=")[0], [name.split()[0] for name in _FLAGS]
        raise UsageError(f"%pps: there is no option {flag}.{did_you_mean(flag, known)}")
    if unknown:
        raise UsageError(f"%pps: unexpected {unknown[0]!r}. Put a name with spaces in quotes.")
    return vars(options)


def _evaluate(expression: str, namespace: dict[str, Any]) -> Any:
    try:
        table = eval(expression, namespace)
    except NameError as error:
        hint = did_you_mean(error.name, frames_in(namespace))
        raise UsageError(f"%pps: {error}.{hint}") from None
    except Exception as error:
        reason = f"{type(error).__name__}: {error}".splitlines()[0]
        raise UsageError(f"%pps: `{expression}` failed with {reason}") from None
    if not is_explorable(table) and not is_matrix(table):
        raise UsageError(
            f"%pps: `{expression}` is of type {type(table).__name__}, not a DataFrame."
        )
    return table


def _resolve_columns(
    options: dict[str, Any], names: list[Hashable], namespace: dict[str, Any]
) -> None:
    """Turn words into the table's own names, which need not be strings."""
    by_word = {str(name): name for name in names} | {n: n for n in names if isinstance(n, str)}

    def column(word: str) -> Hashable:
        if word not in by_word:
            raise UsageError(f"%pps: there is no column {word!r}.{did_you_mean(word, names)}")
        return by_word[word]

    def columns(words: list[str]) -> list[Hashable]:
        parts = (
            part for word in words for part in ([word] if word in by_word else word.split(","))
        )
        return [column(part if part in by_word else part.strip()) for part in parts if part]

    for key in options.keys() & {"target", "groups"}:
        word = options[key]
        is_given = key == "target" and word not in by_word and is_vector(namespace.get(word))
        options[key] = namespace[word] if is_given else column(word)
    if "columns" in options:
        options["columns"] = columns(options["columns"])
    kinds = ("numeric", "categorical")
    options["types"] = {name: kind for kind in kinds for name in columns(options.pop(kind, []))}


def _resolve_metric(options: dict[str, Any]) -> None:
    """F1 is the tree's own metric, and no other learner's."""
    if options.get("metric") == "f1":
        del options["metric"]
        if options.setdefault("learner", "tree") != "tree":
            raise UsageError("%pps: --metric f1 is the tree's, so leave out --learner binned.")


@magics_class
class PPSMagics(Magics):
    @line_magic
    @needs_local_scope
    @no_var_expand
    def pps(self, line: str, local_ns: dict[str, Any] | None = None) -> Any:
        """Explore which columns of a table predict which.

        TABLE is a DataFrame, or any expression that gives one::

            %pps df
            %pps df[df.age > 30] --target "sale price" --sample 2000
            %pps X --target y
            explorer = %pps df --columns age fare sex

        Returns a PPSExplorer, whose .scores, .selected and .chart hold the result.
        """
        from pref_widgets.widgets.explorer import PPSExplorer

        expression, flags = _split(line)
        options = _parse_options(flags)
        namespace = {**getattr(self.shell, "user_ns", {}), **(local_ns or {})}
        table = _evaluate(expression, namespace)
        names: list[Any] = list(range(table.shape[1])) if is_matrix(table) else column_names(table)
        _resolve_columns(options, names, namespace)
        _resolve_metric(options)
        if "compare" in options:
            options["compare_name"] = options.pop("compare")
            options["compare_with"] = _evaluate(options["compare_name"], namespace)
        try:
            return PPSExplorer(table, name=expression, **options)
        except (TypeError, ValueError) as error:
            raise UsageError(f"%pps: {error}") from None

    pps.__doc__ = f"{pps.__doc__}\n" + "".join(
        f"        {line}\n" for line in _PARSER.format_help().splitlines()
    )
