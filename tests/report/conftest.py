from dataclasses import replace

import numpy as np
import pytest

import genocarta

from support import as_map, as_sheet


@pytest.fixture(scope="session")
def fit():
    """Compares a noisy copy of `places` with them; `columns` are the sheet's."""

    def compare(places, *, ids=None, columns=None, planar=False, noise=0.5, **options):
        places = np.asarray(places, float)
        unwrapped = places if planar else np.unwrap(places, period=360, axis=0)
        points = unwrapped + np.random.default_rng(0).normal(size=places.shape) * noise
        sheet = as_sheet(places, ids, planar, **columns or {})
        sheet = replace(sheet, population_column="population" if "population" in sheet.columns else None)
        return genocarta.compare(as_map(points, ids), samples=sheet, **{"permutations": 20} | options)

    return compare
