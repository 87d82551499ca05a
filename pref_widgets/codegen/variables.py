"""Gives a generated script's variables and imports names that the notebook does not use."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pref_widgets.codegen.source import THEIRS, unused_variable

# These keep their meaning before a dot or a bracket, without parentheses.
_TIGHT = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Dict, ast.List)


class _ParsedScript(NamedTuple):
    own: list[ast.Name]
    imports: list[tuple[str | None, ast.alias]]  # Each with the module that it is from, if any.
    theirs: list[ast.Call]
    bound: list[str]
    borrowed: frozenset[str]


def with_free_names(script: str, notebook: Mapping[str, Any], for_others: bool = False) -> str:
    """`script`, as it can run in the notebook without overwriting anything.

    The user's own expressions in it are marked by `codegen.theirs`, and are left as they are.
    In code `for_others`, those that may spell out rows, a path or a password become `...`.
    """
    try:
        reading = _read(script)
    except SyntaxError:  # A value whose repr is not code, or a name that is not an expression.
        return script.replace(f"{THEIRS}(", "(")
    harmless = {_bound(a) for module, a in reading.imports if _is_imported(module, a, notebook)}
    clashing = [
        name
        for name in reading.bound
        if (name in notebook or name in reading.borrowed) and name not in harmless
    ]
    taken = {*notebook, *reading.borrowed, *reading.bound} if clashing else set()
    renamed = {name: unused_variable(name, taken) for name in clashing}
    edits: list[tuple[Any, str]] = [(n, renamed[n.id]) for n in reading.own if n.id in renamed]
    for _, alias in reading.imports:
        if _bound(alias) in renamed:
            edits.append((alias, f"{alias.name} as {renamed[_bound(alias)]}"))
    for marked in reading.theirs:
        inner = marked.args[0]
        text = ast.get_source_segment(script, inner) or ""
        text = text if isinstance(inner, _TIGHT) else f"({text})"
        edits.append((marked, "..." if for_others and _is_private(inner, notebook) else text))
    return _edited(script, edits)


@lru_cache(maxsize=256)
def _read(script: str) -> _ParsedScript:
    nodes = list(_outside_theirs(ast.parse(script)))
    own = [node for node in nodes if isinstance(node, ast.Name)]
    theirs = [node for node in nodes if isinstance(node, ast.Call) and _is_theirs(node)]
    imports = [
        (getattr(node, "module", None), alias)
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    assigned = [node.id for node in own if isinstance(node.ctx, ast.Store)]
    bound = list(dict.fromkeys([*(_bound(alias) for _, alias in imports), *assigned]))
    inside = (node for marked in theirs for node in ast.walk(marked.args[0]))
    borrowed = frozenset(node.id for node in inside if isinstance(node, ast.Name))
    return _ParsedScript(own, imports, theirs, bound, borrowed)


def _outside_theirs(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not (isinstance(node, ast.Call) and _is_theirs(node)):
        for child in ast.iter_child_nodes(node):
            yield from _outside_theirs(child)


def _is_theirs(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id == THEIRS and len(call.args) == 1


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name


def _is_imported(module: str | None, alias: ast.alias, notebook: Mapping[str, Any]) -> bool:
    """Whether the notebook already has this very thing under this name."""
    if module is None:
        thing = sys.modules.get(alias.name)
    else:
        thing = getattr(sys.modules.get(module), alias.name, None)
    return thing is not None and notebook.get(_bound(alias)) is thing


def _is_private(expression: ast.AST, notebook: Mapping[str, Any]) -> bool:
    """Whether it hands text or numbers to a module or a function, as `pd.read_sql("...")` does."""
    nodes = list(ast.walk(expression))
    used = [notebook.get(node.id) for node in nodes if isinstance(node, ast.Name)]
    calls_out = any(inspect.ismodule(value) or callable(value) for value in used)
    return calls_out and any(isinstance(node, ast.Constant) for node in nodes)


def _edited(script: str, edits: list[tuple[Any, str]]) -> str:
    """The parser counts columns in bytes."""
    lines = script.encode().split(b"\n")
    for node, text in sorted(edits, key=lambda e: (e[0].lineno, e[0].col_offset), reverse=True):
        first, last = node.lineno - 1, node.end_lineno - 1
        before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
        lines[first : last + 1] = [before + text.encode() + after]
    return b"\n".join(lines).decode()
