"""Tables that no other benchmark uses. Each takes the scale, 1 or 10, and is made once."""

from functools import cache

import numpy as np
import pandas as pd

from benchmarks.pps_tables import real
from benchmarks.timing import sized

BRANDS = ["yoplait", "dannon", "hiland", "weight"]


def _share(package: str, item: str, scale: int) -> pd.DataFrame:
    table = real(package, item)
    return table.sample(sized(len(table) * scale // 10, 1_000), random_state=0, ignore_index=True)


def _resampled(table: pd.DataFrame, rows: int) -> pd.DataFrame:
    return table.sample(sized(rows, 2_000), replace=True, random_state=0, ignore_index=True)


@cache
def survey(scale: int) -> pd.DataFrame:
    return _share("stevedata", "gss_abortion", scale)


@cache
def long(scale: int) -> pd.DataFrame:
    return _share("openintro", "military", scale)


@cache
def wide(scale: int) -> pd.DataFrame:
    """The scale multiplies the pairs of columns."""
    return real("modeldata", "pd_speech").iloc[:, -round(sized(200, 20) * (scale / 10) ** 0.5) :]


@cache
def high_cardinality(scale: int) -> pd.DataFrame:
    return _share("dslabs", "movielens", scale)


@cache
def text_heavy(scale: int) -> pd.DataFrame:
    return _share("openintro", "seattlepets", scale)


@cache
def mostly_missing(scale: int) -> pd.DataFrame:
    table = real("mosaicData", "HELPfull")
    sparse = table.loc[:, table.isna().mean().between(0.5, 0.95)]
    return _resampled(sparse.iloc[:, ::15], 50_000 * scale)


@cache
def football(scale: int) -> pd.DataFrame:
    games = _resampled(real("vcd", "Bundesliga").dropna(), 100_000 * scale)
    lead = np.sign(games.HomeGoals - games.AwayGoals)
    winner = games.HomeTeam.where(lead > 0, games.AwayTeam).where(lead != 0, "draw")
    return games.assign(Winner=winner)


@cache
def ladder(scale: int) -> pd.DataFrame:
    """Seeded games in which a few players are far busier than the rest. Both counts scale."""
    rng, players = np.random.default_rng(5), sized(1_000 * scale, 30)
    games = 30 * players
    busy = 1 / np.sqrt(np.arange(players) + 10)
    first, second = rng.choice(players, (2, games), p=busy / busy.sum())
    second = np.where(first == second, (second + 1) % players, second)
    strengths = rng.normal(scale=0.7, size=players)
    won = rng.logistic(size=games) < strengths[first] - strengths[second]
    names = np.array([f"player {number}" for number in range(players)], dtype=object)
    sides = {"winner": np.where(won, first, second), "loser": np.where(won, second, first)}
    return pd.DataFrame({name: names[numbers] for name, numbers in sides.items()})


@cache
def purchases(copies: int) -> pd.DataFrame:
    """2,412 choices of yogurt by 100 households, with new households in each copy."""
    table = real("Ecdat", "Yogurt")
    parts = [table.assign(id=table.id + 1000 * copy) for copy in range(sized(copies, 1))]
    return pd.concat(parts, ignore_index=True)


@cache
def long_purchases(copies: int) -> pd.DataFrame:
    table = purchases(copies).reset_index(names="trip")
    rows = pd.wide_to_long(table, ["feat", "price"], "trip", "brand", ".", r"\w+").reset_index()
    return rows.assign(chosen=rows.pop("choice") == rows.brand)


@cache
def ratings(scale: int) -> pd.DataFrame:
    """Students' (s) marks (y) for lecturers (d), which rank them with many ties."""
    table = real("lme4", "InstEval")
    table = table[table.groupby("s").y.transform("nunique") > 1]
    return table[table.s % sized(10, 100) < scale]


@cache
def ballots(scale: int) -> pd.DataFrame:
    """The brands from cheapest to dearest, as a list and as a column of ranks for each."""
    prices = purchases(20 * scale)[[f"price.{brand}" for brand in BRANDS]].to_numpy()
    order = prices.argsort(axis=1)
    ranks = pd.DataFrame(order.argsort(axis=1) + 1, columns=BRANDS)
    return ranks.assign(order=np.array(BRANDS, dtype=object)[order].tolist())
