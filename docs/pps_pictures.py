"""Draw the pictures in trust.md. Needs matplotlib: `python docs/pps_pictures.py`."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pref_widgets import pps

IMAGES = Path(__file__).parent / "images"
DATA, MISLED, BETTER = "#aab2bd", "#d9822b", "#2563eb"
STYLE = {"axes.spines.top": False, "axes.spines.right": False, "axes.titlelocation": "left"}


def picture(title: str) -> tuple[Axes, Axes]:
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3), layout="constrained")
    left.set_title(title)
    return left, right


def save(name: str) -> None:
    plt.savefig(IMAGES / f"pps-{name}.png", dpi=110)
    plt.close()


def score_bars(axes: Axes, df: pd.DataFrame, choices: dict[str, dict[str, Any]]) -> None:
    scores = [pps.score(df, *df.columns[:2], **options)["ppscore"] for options in choices.values()]
    colours = [MISLED] * (len(scores) - 1) + [BETTER]
    axes.bar_label(axes.barh(list(choices), scores, 0.55, color=colours), fmt="%.2f", padding=4)
    axes.set(xlim=(0, 1.12), title="Score")
    axes.invert_yaxis()


def noisy_line(random: np.random.Generator) -> None:
    x, noise = random.normal(size=(2, 5_000))

    def line(r: float) -> pd.DataFrame:
        return pd.DataFrame({"x": x, "y": r * x + np.sqrt(1 - r**2) * noise})

    left, right = picture("A line with correlation 0.7")
    rows = pps.Scorer(line(0.7)).fit("x", "y").rows.sort_values("x")
    left.scatter(rows["x"], rows["y"], s=3, color=DATA)
    left.fill_between(rows["x"], rows["lower"], rows["upper"], color=BETTER, alpha=0.2, lw=0)
    left.plot(rows["x"], rows["prediction"], color=BETTER, label="forecast: median, and 80%")
    left.set(xlabel="x", ylabel="y")
    left.legend(frameon=False)
    correlations = np.linspace(0, 0.98, 25)
    xi = 3 / np.pi * np.arcsin((1 + correlations**2) / 2) - 0.5
    right.plot(correlations, xi, color=DATA, lw=6, label="true skill")
    for learner, label, colour in (("binned", "default", BETTER), ("tree", "ppscore", MISLED)):
        scores = [pps.score(line(r), "x", "y", learner=learner)["ppscore"] for r in correlations]
        right.plot(correlations, scores, color=colour, label=label)
    right.set(title="Score", xlabel="correlation")
    right.legend(frameon=False)
    save("binned")


def groups(random: np.random.Generator) -> None:
    person = np.arange(60).repeat(20)
    df = pd.DataFrame({"height": random.normal(170, 9, 60)[person]})
    df["mood"] = random.normal(size=60)[person] + random.normal(0, 0.15, len(person))
    left, right = picture("60 people, each measured 20 times")
    left.scatter(df["height"], df["mood"], s=4, color=DATA)
    left.set(xlabel="height", ylabel="mood")
    choices = {"shuffled": {}, "grouped by person": {"groups": "person"}}
    score_bars(right, df.assign(person=person), choices)
    save("groups")


def random_walk(random: np.random.Generator) -> None:
    df = pd.DataFrame({"row": np.arange(2_000), "price": random.normal(size=2_000).cumsum()})
    left, right = picture("A random walk")
    left.plot(df["row"], df["price"], color=DATA)
    left.set(xlabel="row", ylabel="price")
    choices = {"shuffled": {}, "on later rows": {"cross_validation": "time"}}
    score_bars(right, df, choices)
    save("time")


if __name__ == "__main__":
    with plt.rc_context(STYLE):
        for draw in (noisy_line, groups, random_walk):
            draw(np.random.default_rng(0))
