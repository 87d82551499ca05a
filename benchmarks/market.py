"""Mixed logit and latent classes against their peers, from a DataFrame to standard errors.

Run `python -m benchmarks.market [ROW ...]`. The rows `mixed` and `classes` read Train's electricity
data from `../shared/data/electricity.csv`, and simulate a table of that shape where it is absent.
"""

import contextlib
import io
import tempfile
import time

import numpy as np
import pandas as pd

from benchmarks.pps_tables import DATA
from benchmarks.timing import installed, named_or_all, peak_megabytes, print_table, sized
from pref_widgets.random_utility import LatentClassLogit, MixedLogit
from pref_widgets.task import ChoiceTask

ROLES = ["chid", "id", "alt", "choice"]
MOST_PEER_STARTS = 10


def simulated_panel(people: int, choices: int, attributes: int) -> pd.DataFrame:
    generator, offers = np.random.default_rng(0), people * choices
    x = generator.integers(2, size=(offers, 4, attributes)).astype(float)
    tastes = generator.normal(np.linspace(-1, 1, attributes), 0.8, (people, attributes))
    utilities = np.vecdot(x, tastes.repeat(choices, 0)[:, None]) + generator.gumbel(
        size=(offers, 4)
    )
    rows = np.arange(4 * offers)
    chosen = (utilities == utilities.max(axis=1, keepdims=True)).ravel()
    table = pd.DataFrame(x.reshape(-1, attributes)).add_prefix("x")
    return table.assign(chid=rows // 4, id=rows // (4 * choices), alt=rows % 4 + 1, choice=chosen)


def _electricity() -> tuple[pd.DataFrame, list[str]]:
    path = DATA / "electricity.csv"
    table = (
        pd.read_csv(path)
        if sized(path.exists(), False)
        else simulated_panel(sized(361, 40), 12, sized(6, 2))
    )
    return table, [name for name in table if name not in ROLES]


def _task(table: pd.DataFrame) -> ChoiceTask:
    names = [name for name in table if name not in ROLES]
    return ChoiceTask.from_long(table, "chid", "alt", "choice", names, groups="id")


def mixed() -> None:
    """The error is the root mean square distance from a fit on many draws, in standard errors."""
    table, names = _electricity()
    normal = dict.fromkeys(names, "normal")

    def ours(**options: int) -> pd.DataFrame:
        model = MixedLogit(normal, intercepts=False, **options)
        return model.fit_task(_task(table), progress=False).coefficients()

    exact, rows = ours(draws=sized(4096, 64), random_state=1), []

    def add_row(name: str, started: float, estimates: np.ndarray) -> None:
        seconds = time.perf_counter() - started
        error = np.sqrt((((estimates - exact["estimate"]) / exact["std_error"]) ** 2).mean())
        rows.append([name, f"{seconds:.2f} s", f"{error:.2f}"])

    add_row("`MixedLogit`, by default", time.perf_counter(), ours()["estimate"].to_numpy())
    if installed("xlogit"):
        import xlogit

        for draws in sized((600, 2000), (8,)):
            started, peer = time.perf_counter(), xlogit.MixedLogit()
            data = table[names], table.choice, names, table.alt, table.chid
            peer.fit(*data, dict.fromkeys(names, "n"), panels=table.id, n_draws=draws, verbose=0)
            means, spreads = np.split(peer.coeff_, 2)
            add_row(f"xlogit, {draws:,} draws", started, np.append(means, np.abs(spreads)))
    print_table(["Panel mixed logit", "Time", "Simulation error"], rows)


def _biogeme(table: pd.DataFrame, names: list[str], start: np.ndarray) -> float:
    """The log-likelihood that biogeme reaches from one start, which is classes x features."""
    from biogeme import models
    from biogeme.biogeme import BIOGEME
    from biogeme.database import Database
    from biogeme.expressions import Beta, MultipleSum, PanelLikelihoodTrajectory, Variable, exp, log
    from biogeme.parameters import Parameters

    wide = table.pivot(index=["id", "chid"], columns="alt", values=names)
    wide.columns = [f"{name}_{alt}" for name, alt in wide.columns]
    wide = wide.reset_index().assign(choice=table.alt[table.choice].to_numpy()).astype(float)
    database = Database("electricity", wide)
    database.panel("id")
    odds, chances = [], []
    for number, values in enumerate(start):
        betas = [
            Beta(f"{name}{number}", float(x), None, None, 0)
            for name, x in zip(names, values, strict=True)
        ]
        utilities = {
            alt: MultipleSum(
                [b * Variable(f"{n}_{alt}") for b, n in zip(betas, names, strict=True)]
            )
            for alt in range(1, 5)
        }
        odds.append(exp(Beta(f"share{number}", 0, None, None, int(number == 0))))
        choices = PanelLikelihoodTrajectory(models.logit(utilities, None, Variable("choice")))
        chances.append(odds[-1] * choices)
    formula = log(MultipleSum(chances) / MultipleSum(odds))
    silent = {"generate_html": False, "generate_yaml": False, "save_iterations": False}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        model = BIOGEME(database, formula, parameters=Parameters(), **silent)
        model.model_name = "classes"
        return model.estimate().final_log_likelihood


def classes() -> None:
    """biogeme has one start a run, so it runs from new ones until it reaches the same optimum."""
    (table, names), rows, has_peer = _electricity(), [], installed("biogeme")
    pooled = LatentClassLogit(1, False).fit_task(_task(table)).coefficients()["estimate"][names]
    for count in sized((2, 3, 4), (2,)):
        started, reached = time.perf_counter(), []
        for seed in range(seeds := sized(10, 1)):
            model = LatentClassLogit(count, False, random_state=seed).fit_task(_task(table), False)
            model.coefficients()
            reached.append(model.log_likelihood_)
        ours, best = (time.perf_counter() - started) / seeds, max(reached)
        hits = f"{np.isclose(reached, best, atol=0.01, rtol=0).sum()} of {seeds}"
        rows.append([count, f"{best:.3f}", hits, f"{ours:.2f} s", "", ""])
        generator, started = np.random.default_rng(0), time.perf_counter()
        for attempt in range(1, 1 + sized(MOST_PEER_STARTS, 0) * has_peer):
            start = pooled.to_numpy() * generator.normal(1, 0.5, (count, len(names)))
            is_best = _biogeme(table, names, start) > best - 0.01
            peer = time.perf_counter() - started
            rows[-1][4:] = (
                f"{peer:.0f} s, {attempt} starts" if is_best else f"{peer:.0f} s, not reached",
                f"{peer / ours:.0f}x",
            )
            if is_best:
                break
    print_table(["Classes", "Log-likelihood", "Seeds", "Time", "biogeme", "Ratio"], rows)


def fit_large() -> None:
    table = simulated_panel(sized(5000, 30), 12, sized(20, 2))
    random = dict.fromkeys(table.columns.drop(ROLES), "normal")
    model = MixedLogit(random, intercepts=False).fit_task(_task(table))
    model.coefficients()
    model.individual_coefficients()


def large() -> None:
    started = time.perf_counter()
    peak = peak_megabytes("from benchmarks.market import fit_large; fit_large()")
    work = "5,000 people x 12 choices x 20 random attributes"
    row = [work, f"{time.perf_counter() - started:.0f} s", f"{peak:,.0f} MB"]
    print_table(["Mixed logit", "Time", "Peak memory"], [row])


if __name__ == "__main__":
    benchmarks = {"mixed": mixed, "classes": classes, "large": large}
    for name in named_or_all(benchmarks, toy=2):
        benchmarks[name]()
