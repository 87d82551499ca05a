"""A widget that follows the notebook: the objects that it was made from, and the names in use."""

from collections.abc import Collection, Hashable
from typing import Any

from pref_widgets import codegen
from pref_widgets._names import in_prose
from pref_widgets.codegen import with_free_names
from pref_widgets.widgets.core import PrefWidget, action, output
from pref_widgets.widgets.following import watcher
from pref_widgets.widgets.following.origin import DELETED, Change, Origin
from pref_widgets.widgets.notebook import notebook
from pref_widgets.widgets.snapshot import Html, notice
from pref_widgets.widgets.traits import ByName, Labels, Name, NamePair, Names


class FollowingWidget(PrefWidget):
    """A subclass keeps `_origins`, implements `_adopt`, and gives its code to `_show_code`."""

    code = output("")
    # A name, what has become of it, and whether Refresh can take that up.
    _changes = output([])
    # What the last Refresh could not keep.
    _lost = output("")
    _other_tables = output([])

    # By role, such as "table". A widget adds and removes them as the user picks other tables.
    _origins: dict[str, Origin]
    _labels: Labels
    _script = ""
    _glanced = False

    def __init__(self, **traits: Any) -> None:
        self._notebook = notebook()
        super().__init__(**traits)
        self._tell(read_values=False)
        watcher.add(self)

    @property
    def stale(self) -> bool:
        """Whether a table, task or model on view has changed since the view was made."""
        return bool(self._current_changes(read_values=True))

    def refresh(self) -> None:
        """Show the tables, task or models as they are now, with the same settings."""
        self._take_up(self._origins.keys())

    def _adopt(self) -> None:
        """Rebuild from `_origins` all that the constructor built from them. `_refresh` follows.

        To refuse an object, raise before changing anything.
        """
        raise NotImplementedError

    def _table_choices(self) -> list[str]:
        """Those of the notebook's tables that the view offers as a second one."""
        return []

    def _show_code(self, script: str) -> None:
        """The script calls each origin by its `source`, and its own variables what it likes."""
        self._script = script and self._with_setups(script)
        self._publish(code=with_free_names(self._script, self._notebook))

    def _as_shown(self, script: str | None = None) -> str:
        """A script, by default the one on show, as a report gives it."""
        whole = self._script if script is None else self._with_setups(script)
        return with_free_names(whole, self._notebook, for_others=True)

    def _with_setups(self, script: str) -> str:
        setups = dict.fromkeys(origin.setup for origin in self._origins.values())
        return codegen.joined(*setups, script)

    def _warnings(self) -> list[Html]:
        # In an export, each output is of the tables as they were at its cell.
        changes = (
            "" if self._exported else ", and ".join(f"{n} {what}" for n, what, _ in self._changes)
        )
        return [notice(changes and f"This view is stale: {changes}."), *super()._warnings()]

    def _on_shown(self, change: Any) -> None:
        # These change in every open widget after many a cell, and are in no snapshot.
        if change["name"] not in ("code", "_other_tables"):
            super()._on_shown(change)

    @action
    def _renew(self) -> None:
        self.refresh()

    def _take_up(self, roles: Collection[str]) -> None:
        with self._batch():
            origins = self._origins.items()
            self._switch_to({r: old.renewed() if r in roles else old for r, old in origins})

    def _switch_to(self, renewed: dict[str, Origin]) -> None:
        with self._batch():
            before = self._origins
            if renewed != before:
                self._origins = renewed
                self._publish(_lost="")
                try:
                    self._adopt()
                except BaseException:
                    self._origins = before
                    raise
                self._inputs_changed = True
            self._tell(read_values=True)

    def _relabel(self, labels: Labels) -> dict[Hashable, Hashable]:
        """For `_adopt`: keep each setting that names a column, if that is still there.

        A column that was renamed is followed. Returns the new name of each old one that remains.
        """
        old, new = list(self._labels.by_name), list(labels.by_name)
        kept = {name: name for name in old if name in labels.by_name}
        if _only_renamed(old, new, kept):
            kept = dict(zip(old, new, strict=True))
        self._labels, lost = labels, []
        for trait_name, trait in self.traits().items():
            if isinstance(trait, Name) and (value := getattr(self, trait_name)) is not None:
                several = isinstance(trait, NamePair | ByName) or isinstance(value, list)
                named = list(value) if several else [value]
                lost += [name for name in named if name not in kept]
                setattr(self, trait_name, _carried(trait, value, named, kept))
        self._note_lost(lost)
        return kept

    def _note_lost(self, names: list[Any]) -> None:
        if quoted := [f"“{name}”" for name in dict.fromkeys(names)]:
            gone = f"{in_prose(quoted)} {'is' if len(quoted) == 1 else 'are'} no longer there"
            self._publish(_lost=f"{self._lost} {gone}, and no longer selected.".lstrip())

    def _current_changes(self, read_values: bool) -> list[Change]:
        origins = list(self._origins.values())
        return list(dict.fromkeys(c for origin in origins for c in origin.changes(read_values)))

    def _look(self, at_rest: bool) -> None:
        if not self._lock.acquire(blocking=False):
            return
        try:
            if at_rest and self._glanced:
                # Some hosts drop what a thread sends.
                self.send_state(["_changes", "_other_tables", "code", "_saved"])
            self._glanced = self._tell(read_values=at_rest) and not at_rest
            for origin in self._origins.values() if at_rest else ():
                origin.outlasted_its_cell |= not origin.changes(read_values=False)
        finally:
            self._lock.release()

    def _tell(self, read_values: bool) -> bool:
        """Publish how the notebook stands. Returns whether that was news."""
        changes = [[*c, c.what != DELETED] for c in self._current_changes(read_values)]
        found = {
            "_changes": changes,
            "_other_tables": self._table_choices(),
            "code": with_free_names(self._script, self._notebook),
        }
        news = {name: value for name, value in found.items() if value != getattr(self, name)}
        # Not `_publish`: a thread must not hold back what the kernel's own thread sends.
        for name, value in news.items():
            self.set_trait(name, value)
        return bool(news)

    def close(self) -> None:
        """Stop the widget's work, remove it from the page, and let go of what it was made from."""
        watcher.remove(self)
        super().close()
        self._origins = {}


def _only_renamed(old: list[Hashable], new: list[Hashable], kept: Collection[Hashable]) -> bool:
    """Whether the columns that keep their names also keep their places."""
    places = zip(old, new, strict=False)
    return len(old) == len(new) and all(was == now for was, now in places if was in kept)


def _carried(trait: Name, value: Any, named: list[Hashable], kept: dict[Hashable, Hashable]) -> Any:
    if isinstance(trait, ByName):
        return {kept[name]: setting for name, setting in value.items() if name in kept}
    remaining = [kept[name] for name in named if name in kept]
    if isinstance(trait, Names):
        return remaining if remaining or not named else None
    if len(remaining) < len(named):
        return None
    return tuple(remaining) if isinstance(trait, NamePair) else remaining[0]
