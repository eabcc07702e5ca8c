import numpy as np
import pytest

from genocarta.comparison.alignment import Alignment


@pytest.fixture
def make_alignment():
    """Builds an alignment whose samples scatter around their sites."""

    def make(sites, *, per_site=3, projection=None, noise=1.0, **fields):
        locations = np.repeat(np.asarray(sites, float), per_site, axis=0)
        target = locations if projection is None else projection.forward(locations)
        defaults = {
            "ids": tuple(f"s{row}" for row in range(len(target))),
            "fitted": target + np.random.default_rng(0).normal(size=target.shape) * noise,
            "target": target,
            "unit": np.repeat(np.arange(len(sites)), per_site),
            "reasons": ("",) * len(target),
            "projection": projection,
            "locations": None if projection is None else locations,
        }
        return Alignment(**defaults | fields)

    return make
