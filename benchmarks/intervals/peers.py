"""The same games through evalica's bootstrap and arena-rank's sandwich. Neither takes groups."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.intervals.measure import generator
from benchmarks.intervals.simulate import study
from benchmarks.intervals.situations import BRADLEY_TERRY, CONTESTANTS, SITUATIONS
from benchmarks.timing import sized

# One of each kind that a peer can take: a bootstrap costs twenty times what our fit does.
COMPARED = (
    "plain",
    "draws-30",
    "draws-60",
    "fractions",
    "weights-5m",
    "twins",
    "groups-3",
    "groups-10",
    "seen-1",
    "crossed",
)


def by_evalica(tables: list[pd.DataFrame], entities: int) -> np.ndarray | None:
    """Runs x 2 x entities: percentiles of the centred logarithms of its scores."""
    import evalica

    if (tables[0].share % 0.5).any():
        return None
    winners, bounds = {1.0: evalica.Winner.X, 0.0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}, []
    for table in tables:
        result = evalica.bootstrap(
            evalica.bradley_terry,
            *(table.a.tolist(), table.b.tolist(), table.share.map(winners).tolist()),
            weights=table.weight.tolist() if "weight" in table else None,
            n_resamples=sized(200, 5),
            bootstrap_method="percentile",
            random_state=0,
        )
        logs = np.log(result.distribution[list(range(entities))].to_numpy().clip(1e-12))
        bounds.append(np.quantile(logs - logs.mean(axis=1, keepdims=True), [0.025, 0.975], axis=0))
    return np.array(bounds)


def by_arena_rank(tables: list[pd.DataFrame], entities: int) -> np.ndarray | None:
    """It compiles for each fit, so the runs are fitted together, as leagues that never meet."""
    import jax.numpy as jnp
    from arena_rank.models.bradley_terry import BradleyTerry
    from arena_rank.utils.data_utils import PairDataset

    if "weight" in tables[0]:
        return None
    pairs = np.vstack([table[["a", "b"]] + run * entities for run, table in enumerate(tables)])
    shares, ones = np.concatenate([table.share for table in tables]), jnp.ones(len(pairs))
    names: Any = list(range(entities * len(tables)))
    games = PairDataset(names, jnp.array(pairs, jnp.int32), jnp.array(shares), ones, ones, ones)
    model = BradleyTerry(len(names))
    model.hessian_reg /= len(tables)  # It multiplies this by the number of games.
    result = model.compute_ratings_and_cis(games)
    ratings, lower, upper = (
        np.reshape(np.asarray(result[key]), (len(tables), 1, entities))
        for key in ("ratings", "rating_lower", "rating_upper")
    )
    return (np.hstack([lower, upper]) - ratings.mean(axis=2, keepdims=True)) / model.alpha


PEERS = {"evalica": by_evalica, "arena_rank": by_arena_rank}


def peer_coverage(name: str, peer: str, runs: int) -> float:
    """NaN where the peer cannot take such data."""
    situation, model = SITUATIONS[name], BRADLEY_TERRY
    if name not in COMPARED:
        return np.nan
    with warnings.catch_warnings(action="ignore"):
        studies = [
            study(situation, CONTESTANTS[model], generator(name, model, run)) for run in range(runs)
        ]
        truth = np.array([it.strengths - it.strengths.mean() for it in studies])
        bounds = PEERS[peer]([it.table for it in studies], truth.shape[1])
    if bounds is None:
        return np.nan
    covered = (bounds[:, 0] <= truth) & (truth <= bounds[:, 1])
    return float(covered[:, studies[0].watched].mean())
