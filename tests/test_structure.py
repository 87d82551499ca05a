"""The shape that docs/architecture.md promises: small folders, one-way imports, plain names."""

import ast
import inspect
import re
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pref_widgets
from benchmarks.everything.coverage import public_names

ROOT = Path(pref_widgets.__file__).parents[1]
FILES = sorted(path.relative_to(ROOT) for path in ROOT.glob("pref_widgets/**/*.py"))
TREES = {
    ".".join(path.with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        (ROOT / path).read_text(encoding="utf-8")
    )
    for path in FILES
}
PACKAGES = {".".join(path.parent.parts) for path in FILES}


def imported_modules(module):
    """Those of this project, even if imported inside a function or only for annotations."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in TREES)
        elif isinstance(node, ast.ImportFrom) and node.module in TREES:
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in TREES else node.module


def test_no_folder_has_more_than_16_modules():
    sizes = Counter(path.parent for path in FILES)
    assert {folder: size for folder, size in sizes.items() if size > 16} == {}


def test_imports_have_no_cycle():
    graph = {module: set(imported_modules(module)) - {module} for module in TREES}
    graph["pref_widgets"] = set()  # It holds the version, and loads the widgets only on request.
    assert set(TopologicalSorter(graph).static_order()) == set(TREES)


def test_another_package_is_reached_only_through_its_init():
    reaching = {
        (module, target)
        for module in TREES
        for target in imported_modules(module)
        if target not in PACKAGES and not f"{module}.".startswith(target.rpartition(".")[0] + ".")
    }
    assert not reaching, "\n".join(f"{module} imports {it}" for module, it in sorted(reaching))


def test_no_class_name_has_two_meanings():
    names = Counter(
        node.name.lstrip("_")
        for tree in TREES.values()
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    )
    assert ", ".join(name for name, count in names.items() if count > 1) == ""


def public_callables():
    """What docs/api.md lists, and the methods of those classes that the manual mentions."""
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/*.md"))
    for module, names in public_names().items():
        for name in names:
            value = getattr(import_module(module), name, None)
            if inspect.isfunction(value) or inspect.isclass(value):
                yield value
            if inspect.isclass(value):
                for member, method in inspect.getmembers(value, inspect.isroutine):
                    is_ours = (getattr(method, "__module__", "") or "").startswith("pref_widgets")
                    if is_ours and member[0] != "_" and re.search(rf"[`.]{member}[(`]", manual):
                        yield method


def described(text, headings):
    """The names that have an entry, with a description, in those numpydoc sections."""
    sections = re.split(r"^(\w[\w ]*)\n-{3,}\n", text, flags=re.M)
    bodies = [
        body
        for title, body in zip(sections[1::2], sections[2::2], strict=True)
        if title in headings
    ]
    entries = re.findall(r"^(\S.*)\n +\S", "\n".join(bodies), re.M)
    return {name for entry in entries for name in re.findall(r"\w+", entry.partition(" :")[0])}


def undocumented(value):
    text = inspect.getdoc(value) or ""
    if not text:
        return ["everything"]
    signature = inspect.signature(value.__init__ if inspect.isclass(value) else value)
    if inspect.isclass(value) and not inspect.isfunction(value.__init__):
        signature = inspect.signature(value) if issubclass(value, tuple) else inspect.Signature()
    explained = described(text, {"Parameters", "Attributes"}) | {"self", "cls"}
    lacking = [name for name in signature.parameters if name not in explained and name[0] != "_"]
    gives_result = not inspect.isclass(value) and signature.return_annotation not in (None, "None")
    if gives_result and not re.search(r"^(Returns|Yields)\n-{3,}\n\S", text, re.M):
        lacking.append("its result")
    return lacking


def test_every_public_name_documents_each_parameter_and_its_result():
    values = list(public_callables())
    assert {"score", "BradleyTerry", "leaderboard", "from_long"} <= {v.__name__ for v in values}
    lacking = {f"{v.__module__}.{v.__qualname__}": undocumented(v) for v in values}
    lines = [f"{name} lacks {', '.join(parts)}" for name, parts in lacking.items() if parts]
    assert not lines, "\n".join(lines)
