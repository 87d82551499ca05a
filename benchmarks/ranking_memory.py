"""The peak memory of two large fits: `python -m benchmarks.ranking_memory`."""

import pandas as pd

from benchmarks.pps_tables import DATA
from benchmarks.ranking_data import long_choices
from benchmarks.timing import TOY, peak_megabytes, print_table, sized
from pref_widgets.random_utility import BradleyTerry, MixedLogit
from pref_widgets.task import ChoiceTask


def fit_swissmetro() -> None:
    table = pd.read_csv(DATA / "swissmetro.dat", sep="\t").query("CHOICE != 0")
    time, cost, available = (
        {number: f"{mode}_{suffix}" for number, mode in enumerate(["TRAIN", "SM", "CAR"], 1)}
        for suffix in ("TT", "CO", "AV")
    )
    task = ChoiceTask.from_wide(table, "CHOICE", {"time": time, "cost": cost}, available)
    BradleyTerry().fit_task(task).summary()


def fit_mixed_logit() -> None:
    table = long_choices(100_000, 4, 4).eval("person = id // 10")
    names = ["x0", "x1", "x2", "x3"]
    task = ChoiceTask.from_long(table, "id", "alt", "chosen", names, groups="person")
    MixedLogit(dict.fromkeys(names, "normal"), draws=sized(600, 8)).fit_task(
        task, progress=False
    ).coefficients()


def report_memory() -> None:
    imports = "import benchmarks.ranking_memory as work"
    base = peak_megabytes(imports)
    fits = {
        "All of Swissmetro with features, Bradley-Terry": "fit_swissmetro",
        "Mixed logit, 100,000 decisions, 600 draws": "fit_mixed_logit",
    }
    if TOY or not DATA.is_dir():
        del fits["All of Swissmetro with features, Bradley-Terry"]
    peaks = {name: peak_megabytes(f"{imports}; work.{fit}()") for name, fit in fits.items()}
    rows = [[name, f"{peak:.0f}", f"{peak - base:.0f}"] for name, peak in peaks.items()]
    print_table(["Fit", "Peak (MB)", "Above the imports (MB)"], rows)


if __name__ == "__main__":
    report_memory()
