"""Run each benchmark once at a toy size, to show that it works: python -m benchmarks [NAME ...]"""

import os
import runpy
import sys
import time
from pathlib import Path

os.environ["TOY_BENCHMARKS"] = "1"
FOLDER = Path(__file__).parent


def benchmarks() -> list[str]:
    scripts = [path.stem for path in FOLDER.glob("[!_]*.py") if "__main__" in path.read_text()]
    return sorted(scripts + [path.parent.name for path in FOLDER.glob("*/__main__.py")])


def run(name: str) -> None:
    print(f"\n== {name}", flush=True)
    sys.argv, start = [name], time.perf_counter()
    try:
        runpy.run_module(f"benchmarks.{name}", run_name="__main__", alter_sys=True)
    except SystemExit as ending:
        if ending.code:
            raise
    print(f"{name} took {time.perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or benchmarks():
        run(name)
