"""Definitions written out plainly, on unpacked calls. They share no code with the product."""

import itertools

import numpy as np


def _as_floats(calls):
    return np.where(calls < 0, np.nan, calls)


def covariance(calls, scale="binomial", missing="pairwise"):
    """Of variable loci only."""
    g = _as_floats(calls)
    p = np.nanmean(g, axis=1, keepdims=True) / 2
    variance = {
        "binomial": 2 * p * (1 - p),
        "patterson": p * (1 - p),
        "unit": np.nanvar(g, axis=1, ddof=1, keepdims=True),
        "none": 1,
    }[scale]
    z, called = np.nan_to_num((g - 2 * p) / np.sqrt(variance)), (calls >= 0).astype(float)
    return z.T @ z / (called.T @ called if missing == "pairwise" else len(calls))


def variable(calls):
    return calls[[len(set(row) - {-1}) > 1 for row in calls.tolist()]]


def scores(matrix, axes=2):
    values, vectors = np.linalg.eigh(matrix)
    return vectors[:, ::-1][:, :axes] * np.sqrt(values[::-1][:axes])


def gower(distances):
    centring = np.eye(len(distances)) - 1 / len(distances)
    return -centring @ distances**2 @ centring / 2


def similarity(x, y):
    """t, from the singular values of the cross-product of two centred maps of unit size."""
    x, y = (each - each.mean(axis=0) for each in (np.asarray(x, float), np.asarray(y, float)))
    return np.linalg.norm(x.T @ y, "nuc") / np.linalg.norm(x) / np.linalg.norm(y)


def exact_p(statistic, count, allowed=lambda order: True):
    """The share of the allowed orders whose statistic reaches that of the identity."""
    values = [statistic(list(order)) for order in itertools.permutations(range(count)) if allowed(order)]
    return np.mean(np.array(values) >= values[0] - 1e-9)


def distances(frequencies, metric, copies=None):
    """`frequencies` is (rows, loci, alleles), NaN where missing; `copies` is (rows, loci)."""
    matrix = np.zeros((len(frequencies),) * 2)
    for i, j in itertools.permutations(range(len(matrix)), 2):
        both = ~np.isnan(frequencies[i, :, 0] + frequencies[j, :, 0])
        if metric == "fst":
            both &= (copies[i] > 1) & (copies[j] > 1)
        p, q = frequencies[i, both], frequencies[j, both]
        if metric == "allele-sharing":
            matrix[i, j] = 1 - np.minimum(p, q).sum(axis=1).mean()
        elif metric == "euclidean":
            matrix[i, j] = np.sqrt(((p - q) ** 2).sum(axis=1).mean() / 2)
        elif metric == "jaccard":
            matrix[i, j] = 1 - np.minimum(p, q).sum() / np.maximum(p, q).sum()
        elif metric == "nei":
            matrix[i, j] = -np.log((p * q).sum() / np.sqrt((p * p).sum() * (q * q).sum()))
        else:
            m, n = copies[i, both], copies[j, both]
            within = (m / (m - 1) * (1 - (p * p).sum(axis=1)) + n / (n - 1) * (1 - (q * q).sum(axis=1))) / 2
            matrix[i, j] = 1 - within.sum() / (1 - (p * q).sum(axis=1)).sum()
    return matrix


def shares(calls):
    half = _as_floats(calls).T / 2
    return np.dstack([half, 1 - half])


def haversine_km(a, b):
    (lon_a, lat_a), (lon_b, lat_b) = np.radians(a).T, np.radians(b).T
    h = np.sin((lat_a - lat_b) / 2) ** 2 + np.cos(lat_a) * np.cos(lat_b) * np.sin((lon_a - lon_b) / 2) ** 2
    return 2 * 6371 * np.arcsin(np.sqrt(h))
