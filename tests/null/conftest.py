from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

import genocarta

from support import as_genotypes, as_sheet


def _decaying(n=60, loci=3000, *, seed=0, places=None, step=0.0, stretch=(1, 1), strength=0.03):
    """Calls whose frequencies have a covariance that falls with distance, plus a `step` across x = 0."""
    rng = np.random.default_rng(seed)
    places = rng.uniform(-1, 1, (n, 2)) if places is None else places
    distances = np.linalg.norm((places[:, None] - places) * stretch, axis=-1)
    sides = np.sign(places[:, 0])
    covariance = strength * np.exp(-distances) + step * np.outer(sides, sides)
    drift = rng.multivariate_normal(np.zeros(len(places)), covariance, loci, method="eigh")
    return rng.binomial(2, np.clip(0.5 + drift, 0, 1)).astype(np.int8), places


def _judge(calls, places, ids=None, **options):
    return genocarta.null(as_genotypes(calls, ids), samples=as_sheet(places, ids, planar=True), **options)


@pytest.fixture(scope="session")
def sim():
    return SimpleNamespace(decaying=_decaying, sheet=partial(as_sheet, planar=True), judge=_judge)


@pytest.fixture(scope="session")
def plain():
    """A study under distance decay alone, and its result."""
    calls, places = _decaying()
    return calls, places, _judge(calls, places)
