"""Time every public function, widget action, magic and sidebar request, and each import.

Each step runs at a usual size and at ten times that. Memory is the larger run's peak above what
was in use before it. The command fails if a step grows past its bound or, in the part `names`, if a
public name has no row.
"""

import argparse
import os
import subprocess
import sys
import warnings

from benchmarks.everything import coverage, preferences, scores, widgets
from benchmarks.everything.stopwatch import LARGE, USUAL, Row, Stopwatch
from benchmarks.timing import best_seconds, peak_megabytes, print_table, sized
from pref_widgets.task import DataWarning

SCRIPTS = {
    "pps": scores.functions,
    "shapes": scores.shapes,
    "games": preferences.games,
    "scoring": preferences.scoring,
    "choices": preferences.choices,
    "rankings": preferences.rankings,
    "readers": preferences.readers,
    "entities": preferences.entities,
    "dynamics": preferences.dynamics,
    "evaluating": preferences.evaluating,
    "explorer": widgets.explorer,
    "explorer-shapes": widgets.explorer_shapes,
    "builder": widgets.builder,
    "viewer": widgets.viewer,
    "notebook": widgets.notebook,
}
PARTS = ["names", "imports", *SCRIPTS, "browser"]


def names() -> None:
    watch = Stopwatch()
    for script in SCRIPTS.values():
        script(watch)
    if untimed := coverage.untimed(watch.rows):
        sys.exit(f"These public names have no row: {', '.join(untimed)}")
    print("**names**: Every public name has a row")


def keep_bytecode() -> None:
    """New processes then import as they do after a pip install, whatever this machine's setup."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def imports() -> None:
    statements = ["import pandas", *(f"import {module}" for module in coverage.public_names())]
    widget_names = [name for name in coverage.public_names()["pref_widgets"] if name[0].isupper()]
    statements += [f"from pref_widgets import {name}" for name in widget_names]
    peak_megabytes("; ".join(statements))  # Writes the bytecode.
    print("\n**imports**: Once each in a new process, with Python's own start\n")
    print_table(["Statement", "ms", "MB"], [_import_row(statement) for statement in statements])


def _import_row(statement: str) -> list[str]:
    peaks: list[float] = []
    seconds = best_seconds(lambda: peaks.append(peak_megabytes(statement)), 1)
    return [f"`{statement}`", _milliseconds(seconds), f"{min(peaks):.0f}"]


def timed(part: str) -> dict[str, Row]:
    rows = Stopwatch().run(SCRIPTS[part])
    print(f"\n**{part}**: {' '.join(SCRIPTS[part].__doc__.split())}\n")
    print_table(
        ["Step", "Usual (ms)", "Ten times (ms)", "Growth", "MB"],
        [
            [
                label,
                *(_milliseconds(row.seconds[scale]) for scale in (USUAL, LARGE)),
                f"{row.growth:.1f}x",
                f"{max(row.megabytes, 0):.0f}",
            ]
            for label, row in rows.items()
        ],
    )
    return rows


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.everything", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or sized(PARTS, ["names"])
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}; choose from {', '.join(PARTS)}")
    warnings.simplefilter("ignore", DataWarning)
    keep_bytecode()
    if "names" in parts:
        names()
    if "imports" in parts:
        imports()
    rows = [row for part in SCRIPTS if part in parts for row in timed(part).items()]
    if "browser" in parts:
        print("\n**browser**: In JupyterLab\n", flush=True)
        subprocess.run([sys.executable, "-m", "benchmarks.interfaces"], check=True)
    failures = [
        f"{label} grows {row.growth:.1f}x, past its bound of {row.most_growth}x."
        for label, row in rows
        if row.most_growth and row.growth > row.most_growth
    ]
    sys.exit("\n".join(failures) or 0)


if __name__ == "__main__":
    main()
