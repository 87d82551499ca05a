"""Prints the oldest versions that pyproject.toml allows: `python tests/oldest.py [EXTRA ...]`."""

import sys
import tomllib
from pathlib import Path


def oldest_requirements(*extras):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    optional = (line for extra in extras for line in project["optional-dependencies"][extra])
    # An extra may raise a floor.
    floors = dict(line.split(">=") for line in [*project["dependencies"], *optional])
    return [f"{name}=={version}" for name, version in floors.items()]


if __name__ == "__main__":
    print(*oldest_requirements(*sys.argv[1:]), sep="\n")
