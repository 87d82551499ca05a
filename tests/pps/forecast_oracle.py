"""The default PPS computed the slow, plain way: row by row, one fold and one level at a time."""

import numpy as np
import pandas as pd


def ascending_from_first_change(values):
    """The values, negated if the first change among them is a fall."""
    present = values.dropna()
    return -values if present[present != present.iloc[0]].iloc[0] < present.iloc[0] else values


def quantile_bins(values, n_bins):
    sizes = values.value_counts().sort_index()
    sizes = sizes.clip(upper=max(1, sizes.sum() - sizes.max()))
    return values.map((sizes.cumsum() - sizes / 2) * n_bins // sizes.sum())


def events(y):
    """Rows by events, each scaled by the root of its weight, and the order of dealing."""
    if y.dtype.kind not in "iuf" or y.nunique() == 2:
        return pd.get_dummies(y).to_numpy(float) * np.sqrt(0.5), pd.factorize(y)[0]
    y = ascending_from_first_change(y)
    bins = quantile_bins(y, 16)
    sizes = bins.value_counts().sort_index()
    beside = sizes.to_numpy()[:-1] + sizes.to_numpy()[1:]
    at_or_below = bins.to_numpy()[:, None] <= sizes.index.to_numpy()[:-1]
    order = y if 2 * y.nunique() <= len(y) else bins
    return at_or_below * np.sqrt(beside / beside.sum()), order.to_numpy()


def levels(x, depth, most_values):
    """For each level from the widest, a label for each row's bin."""
    found = [x.isna()]
    if x.dtype.kind in "iuf":
        x = ascending_from_first_change(x)
        for power in range(1, depth + 4):
            bins, wide = quantile_bins(x, 2**power), quantile_bins(x, 2**depth)
            found.append(bins.where((power <= depth) | wide.isin([0, 2**depth - 1]), -wide))
        found += [x] if x.nunique() <= most_values else []
    else:
        found.append(x.where(x.isna() | x.duplicated(keep=False), "rare"))
    return [pd.factorize(level, use_na_sentinel=False)[0] for level in found]


def squares(z):
    return ((z - z.mean(axis=0)) ** 2).sum()


def forecast(z, bins, train, noisiness):
    """Every row's forecast, from the training rows."""
    forecasts = np.tile(z[train].mean(axis=0), (len(z), 1))
    parents = np.zeros(len(z), int)
    for level in bins:
        between = by_chance = variance = freedom = contrast = within = spare = 0
        children = []
        for parent in set(parents[train]):
            rows = train & (parents == parent)
            parts = [(parents == parent) & (level == child) for child in set(level[rows])]
            if len(parts) == 1:
                continue
            spread, extra = squares(z[rows]) / (rows.sum() - 1), len(parts) - 1
            inside = sum(squares(z[part & train]) for part in parts)
            between, within = between + squares(z[rows]) - inside, within + inside
            by_chance, variance = by_chance + extra * spread, variance + 2 * extra * spread**2
            freedom, spare = freedom + extra, spare + rows.sum() - len(parts)
            contrast += rows.sum() - sum((part & train).sum() ** 2 for part in parts) / rows.sum()
            children += parts
        signal = between - by_chance - 0.5 * noisiness * np.sqrt(variance)
        for part in children if signal > 1e-9 else []:
            prior_rows = (within + by_chance / freedom) / (spare + 1) * contrast / signal
            size = (part & train).sum()
            forecasts[part] += (
                size / (size + prior_rows) * (z[part & train].mean(axis=0) - forecasts[part])
            )
        parents = pd.factorize(parents * (level.max() + 1) + level)[0]
    return forecasts


def held_out(df, x, y, depth, most_values, n_folds=4, seed=123):
    """The shuffled rows, each one's fold, its events, and the naive and the fitted forecast."""
    bins = pd.DataFrame(np.transpose(levels(df[x], depth, most_values)), df.index)
    rows = df.dropna(subset=y).sample(frac=1, random_state=seed)
    z, order = events(rows[y])
    fold = np.argsort(order, kind="stable").argsort() % n_folds
    covariance = np.cov(z.T, bias=True)
    noisiness = np.sqrt(np.sum(covariance**2)) / np.trace(np.atleast_2d(covariance))
    naive, fitted = np.empty((2, *z.shape))
    for k in range(n_folds):
        naive[fold == k] = z[fold != k].mean(axis=0)
        fitted[fold == k] = forecast(z, bins.loc[rows.index].to_numpy().T, fold != k, noisiness)[
            fold == k
        ]
    return rows, fold, z, naive, fitted


def mean_loss(z, forecasts, fold):
    return pd.Series(((z - forecasts) ** 2).sum(axis=1)).groupby(fold).mean().mean()
