"""Which demes to sample. Each function gives deme numbers, which may repeat."""

import numpy as np

from genocarta.runtime.errors import InputError
from genocarta.simulation.habitat import Habitat

#: A cluster's centre is the first of this many random demes to lie well clear of the earlier centres.
_CANDIDATES = 30


def central(habitat: Habitat, columns: int, rows: int = 1) -> np.ndarray:
    """The block in the middle of a lattice or a line."""
    cells = (habitat.positions - habitat.positions.min(axis=0)) / habitat.spacing
    if not habitat.planar or not np.allclose(cells, cells.round()):
        raise InputError(
            f"--central needs a --lattice or a --line, not {habitat.name}.",
            hint="use --random or --samples, or leave it out to sample every deme.",
        )
    cells, block = cells.round(), np.array([columns, rows])
    first = (cells.max(axis=0) + 1 - block) // 2
    demes = np.flatnonzero(((cells >= first) & (cells < first + block)).all(axis=1))
    if len(demes) < columns * rows:
        raise InputError(
            f"the central {columns} x {rows} demes reach outside the habitat ({habitat.name}).",
            hint="choose a smaller --central.",
        )
    return demes


def scattered(habitat: Habitat, count: int, rng: np.random.Generator) -> np.ndarray:
    return np.sort(rng.integers(len(habitat), size=count))


def clustered(
    habitat: Habitat, count: int, clusters: int, rng: np.random.Generator, radius: float | None = None
) -> np.ndarray:
    """Demes shared evenly among clusters that lie well apart, and at random within `radius` of each."""
    if clusters > count:
        raise InputError(
            f"{clusters} clusters cannot be made of {count} draws.",
            hint="raise --random or lower --clusters.",
        )
    if radius is None:
        far_end = habitat.positions[habitat.distances(habitat.positions[0]).argmax()]
        radius = habitat.distances(far_end).max() / 8
    gaps, demes = np.full(len(habitat), np.inf), []
    for cluster in range(clusters):
        candidates = rng.integers(len(habitat), size=_CANDIDATES)
        distances = habitat.distances(
            habitat.positions[candidates[np.minimum(gaps[candidates], 3 * radius).argmax()]]
        )
        gaps = np.minimum(gaps, distances)
        demes.append(np.sort(rng.choice(np.flatnonzero(distances <= radius), (count + cluster) // clusters)))
    return np.concatenate(demes)
