"""Draw the pictures in trust.md. Needs matplotlib: `python docs/pps_pictures.py`."""

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.model_selection import TimeSeriesSplit

from pref_widgets import pps

IMAGES = Path(__file__).parent / "images"
DATA, DEFAULT, BETTER = "#aab2bd", "#d9822b", "#2563eb"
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
    colours = [DEFAULT] * (len(scores) - 1) + [BETTER]
    axes.bar_label(axes.barh(list(choices), scores, 0.55, color=colours), fmt="%.2f", padding=4)
    axes.set(xlim=(0, 1.12), title="Score")
    axes.invert_yaxis()


def noisy_line(random: np.random.Generator) -> None:
    x, noise = random.normal(size=(2, 5_000))

    def line(r: float) -> pd.DataFrame:
        return pd.DataFrame({"x": x, "y": r * x + np.sqrt(1 - r**2) * noise})

    left, right = picture("A line with correlation 0.7")
    rows = pps.Scorer(line(0.7), learner="binned").fit("x", "y").rows.sort_values("x")
    left.scatter(rows["x"], rows["y"], s=3, color=DATA)
    left.plot(rows["x"], rows["prediction"], color=BETTER, label="binned prediction")
    left.set(xlabel="x", ylabel="y")
    left.legend(frameon=False)
    correlations = np.linspace(0, 0.98, 25)
    right.plot(correlations, 1 - np.sqrt(1 - correlations**2), color=DATA, lw=6, label="best")
    for learner, colour in (("binned", BETTER), ("tree", DEFAULT)):
        scores = [pps.score(line(r), "x", "y", learner=learner)["ppscore"] for r in correlations]
        right.plot(correlations, scores, color=colour, label=learner)
    right.set(title="Score", xlabel="correlation")
    right.legend(frameon=False)
    save("binned")


def rare_class(random: np.random.Generator) -> None:
    is_fraud = random.permutation(5_000) < 70
    df = pd.DataFrame({"x": random.normal(size=5_000) + 2.2 * is_fraud, "fraud": is_fraud})
    left, right = picture("1.4% of the rows are positive")
    left.hist(df["x"][~is_fraud], 50, range=(-4, 5), color=DATA, log=True, label="negative")
    left.hist(df["x"][is_fraud], 50, range=(-4, 5), color=BETTER, label="positive")
    left.set(xlabel="x", ylabel="rows")
    left.legend(frameon=False)
    auc = {"metric": "roc_auc"}
    score_bars(right, df, {"default": {}, "AUC": auc, "AUC, binned": auc | {"learner": "binned"}})
    save("auc")


def missing_values(random: np.random.Generator) -> None:
    has_left = random.random(2_000) < 0.3
    df = pd.DataFrame({"bill": random.gamma(4, 10, 2_000), "left": has_left})
    df["bill"] = df["bill"].mask(has_left)
    left, right = picture("Customers who left have no bill")
    counts = pd.crosstab(df["bill"].isna(), df["left"])
    left.bar(["bill present", "bill missing"], counts[False], 0.5, color=DATA, label="stayed")
    left.bar(["bill present", "bill missing"], counts[True], 0.5, color=BETTER, label="left")
    left.set(ylabel="rows")
    left.legend(frameon=False)
    score_bars(right, df, {"default": {}, "missing as category": {"missing": "category"}})
    save("missing")


def groups(random: np.random.Generator) -> None:
    person = np.arange(60).repeat(20)
    df = pd.DataFrame({"height": random.normal(170, 9, 60)[person]})
    df["mood"] = random.normal(size=60)[person] + random.normal(0, 0.15, len(person))
    left, right = picture("60 people, each measured 20 times")
    left.scatter(df["height"], df["mood"], s=4, color=DATA)
    left.set(xlabel="height", ylabel="mood")
    choices = {"default": {}, "grouped by person": {"groups": "person"}}
    score_bars(right, df.assign(person=person), choices)
    save("groups")


def random_walk(random: np.random.Generator) -> None:
    df = pd.DataFrame({"row": np.arange(2_000), "price": random.normal(size=2_000).cumsum()})
    left, right = picture("A random walk")
    left.plot(df["row"], df["price"], color=DATA)
    left.set(xlabel="row", ylabel="price")
    choices = {"default": {}, "TimeSeriesSplit": {"cross_validation": TimeSeriesSplit(4)}}
    score_bars(right, df, choices)
    save("time")


if __name__ == "__main__":
    with plt.rc_context(STYLE):
        for draw in (noisy_line, rare_class, missing_values, groups, random_walk):
            draw(np.random.default_rng(0))
