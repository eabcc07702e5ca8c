"""Migration that is not the same everywhere. Each function returns a changed habitat."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from genocarta.geography import sphere
from genocarta.runtime.errors import InputError
from genocarta.simulation.habitat import Habitat


def _steps(habitat: Habitat) -> tuple[np.ndarray, np.ndarray]:
    """Where each edge starts, and the step to its other end."""
    start, end = habitat.positions[habitat.edges.T]
    step = end - start
    if not habitat.planar:
        step[:, 0] = sphere.wrap_longitude(step[:, 0])
    return start, step


def _scaled(habitat: Habitat, edges: np.ndarray, factor: float, what: str) -> Habitat:
    if not edges.any():
        (west, south), (east, north) = habitat.positions.min(axis=0), habitat.positions.max(axis=0)
        raise InputError(
            f"{what} would change no migration on {habitat.name}.",
            hint=f"put it among the demes, which lie from {west:g}, {south:g} to {east:g}, {north:g}.",
        )
    return replace(habitat, rates=np.where(edges, habitat.rates * factor, habitat.rates))


def anisotropic(habitat: Habitat, ratio: float) -> Habitat:
    """With migration between rows (along y, or north and south) multiplied by `ratio`."""
    across, up = np.abs(_steps(habitat)[1]).T
    return _scaled(habitat, up > across if habitat.planar else up > 0, ratio, "anisotropy")


def varying(habitat: Habitat, factors: np.ndarray) -> Habitat:
    """With a factor for each deme. An edge's rate is multiplied by the geometric mean of its two."""
    if not np.all(factors > 0):
        raise InputError(
            f"migration cannot be multiplied by {np.min(factors):g}.", hint="give factors above zero."
        )
    return replace(habitat, rates=habitat.rates * np.sqrt(factors[habitat.edges]).prod(axis=1))


def with_zone(habitat: Habitat, centre: np.ndarray, radius: float, factor: float) -> Habitat:
    """With migration to and from the demes within `radius` of `centre` multiplied by `factor`."""
    inside = habitat.distances(np.asarray(centre, float)) <= radius
    return _scaled(habitat, inside[habitat.edges].any(axis=1), factor, "the zone")


def _turn(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def with_barrier(habitat: Habitat, path: np.ndarray, factor: float) -> Habitat:
    """With migration across a path of (n, 2) points multiplied by `factor`."""
    start, step = _steps(habitat)
    crossed = np.zeros(len(start), bool)
    for first, last in pairwise(habitat.unwrapped(path)):
        # A deme right on the path counts as being on one side, so the barrier has no holes.
        parted = (_turn(last - first, start - first) > 0) != (_turn(last - first, start + step - first) > 0)
        crossed |= parted & (_turn(step, first - start) * _turn(step, last - start) <= 0)
    return _scaled(habitat, crossed, factor, "the barrier")


def with_link(habitat: Habitat, ends: np.ndarray, rate: float) -> Habitat:
    """With migration at `rate` between the demes at two points, however far apart."""
    demes = habitat.demes_at(habitat.unwrapped(ends), ("the start of a link", "the end of a link"))
    if demes[0] == demes[1]:
        x, y = habitat.positions[demes[0]]
        raise InputError(
            f"both ends of a link are in the deme at {x:g}, {y:g}.", hint="move them further apart."
        )
    return replace(habitat, edges=np.vstack([habitat.edges, demes]), rates=np.append(habitat.rates, rate))
