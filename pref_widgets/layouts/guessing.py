"""Recognise how a table records preferences, from its names and a sample of its values."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from pref_widgets._names import in_prose
from pref_widgets.layouts.layout import Layout, Reading
from pref_widgets.layouts.registry import LAYOUTS
from pref_widgets.layouts.roles import Guess
from pref_widgets.layouts.sample import Sample
from pref_widgets.layouts.shared_roles import with_shared_roles

MOST_TRIED = 40


class Recognition(NamedTuple):
    """The readings that fit a table. With a `question`, the user must choose among them."""

    readings: tuple[Reading, ...] = ()
    question: str = ""

    @property
    def certain(self) -> Reading | None:
        return self.readings[0] if self.readings and not self.question else None


def recognise(
    sample: Sample, layout: str | None = None, layouts: Mapping[str, Layout] = LAYOUTS
) -> Recognition:
    """The likeliest reading that explains the table, among all `layouts` or in the one named."""
    doubted: Reading | None = None
    left_over: list[Hashable] = []
    for found in islice(_guesses(sample, layout, layouts), MOST_TRIED):
        readings = [
            Reading(layouts[one.layout], one.values)
            for one in (found, *found.rivals)
            if one.layout in layouts and layout in (None, one.layout)
        ]
        unexplained = readings[0].layout.unexplained(sample, readings[0])
        # A later reading is better only if it has a use for what the first left over.
        if not unexplained and (doubted is None or set(left_over) & set(readings[0].columns)):
            settled = len(readings) == 1 and layout is not None
            readings = [with_shared_roles(sample, one) for one in readings]
            return Recognition(tuple(readings), "" if settled else found.question)
        if doubted is None:
            doubted, left_over = readings[0], unexplained
    if doubted is None:
        return Recognition()
    question = (
        f"{in_prose([f'“{name}”' for name in left_over])} may also say who took part or who won, "
        "and this reading has no use for that."
    )
    return Recognition((with_shared_roles(sample, doubted),), "" if layout else question)


def _guesses(sample: Sample, layout: str | None, layouts: Mapping[str, Layout]) -> Iterator[Guess]:
    """From the rules that chance can least easily satisfy."""
    wanted = set(layouts) if layout is None else {layout} & set(layouts)
    in_order = sorted(layouts.values(), key=lambda one: one.precedence)
    for search in dict.fromkeys(one.guess for one in in_order) if sample.rows.size else ():
        for found in search(sample):
            if any(one.layout in wanted for one in (found, *found.rivals)):
                yield found
