"""How often the 95% intervals on shares and elasticities hold a simulated truth.

Run `python -m benchmarks.market_coverage [MODEL ...]`. Each run has 300 people with 15 choices.
"""

import numpy as np
import pandas as pd
from scipy.special import softmax

from benchmarks.timing import named_or_all, print_table, sized
from pref_widgets.random_utility import ConditionalLogit, LatentClassLogit, MixedLogit
from tests import panels
from tests.panels import FEATURES, panel_task, survey

POPULATIONS = {
    "logit": (ConditionalLogit(), lambda people, seed: np.tile(panels.MEANS, (people, 1))),
    "classes": (LatentClassLogit(3), panels.class_tastes),
    "correlated": (
        MixedLogit(dict.fromkeys(FEATURES, "normal"), sized(None, 8), correlated=True),
        panels.normal_tastes,
    ),
}
MARKET = survey(np.zeros((1, 3)), 5, seed=10_000)


def _truth(tastes: np.ndarray) -> dict[str, np.ndarray]:
    x = MARKET[FEATURES].to_numpy().reshape(-1, 3, 3)
    chances = softmax(x @ tastes.T, axis=1)  # Decisions x alternatives x people.
    pulls = chances * x[..., :1] * tastes[:, 0]
    changes = np.diag(pulls.sum(axis=(0, 2))) - np.einsum("dip,djp->ij", pulls, chances)
    elasticities = changes / chances.sum(axis=(0, 2))
    return {"Shares": chances.mean(axis=(0, 2)), "Elasticities": elasticities.ravel()}


def coverage(name: str) -> list[object]:
    (model, population), market, runs = POPULATIONS[name], panel_task(MARKET), []
    truth = _truth(population(sized(500_000, 100), 10_000))
    for seed in range(sized(150, 1)):
        tastes = population(sized(300, 40), seed)
        model.fit_task(panel_task(survey(tastes, 15, seed=seed)), progress=False)
        tables = model.predict_shares(market, 0.95), model.elasticities(market, "price")
        run = {
            what: ((table["lower"] < true) & (true < table["upper"])).mean()
            for (what, true), table in zip(truth.items(), tables, strict=True)
        }
        if hasattr(model, "individual_coefficients"):
            own = model.individual_coefficients()[FEATURES]
            run["Own"] = own.corrwith(pd.DataFrame(tastes, own.index, FEATURES)).min()
        runs.append(run)
    means = pd.DataFrame(runs).mean()
    own = f"{means['Own']:.2f}" if "Own" in means else ""
    return [name, f"{means['Shares']:.1%}", f"{means['Elasticities']:.1%}", own]


if __name__ == "__main__":
    header = ["Model", "Shares", "Elasticities", "Individual coefficients' lowest correlation"]
    print_table(header, [coverage(name) for name in named_or_all(POPULATIONS)])
