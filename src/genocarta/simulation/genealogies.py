"""Genealogies of gene copies sampled from a habitat.

Time is in units of 4N generations. A lineage moves along an edge at its rate, 4Nm, and a deme that holds
k lineages loses one at rate k(k - 1).
"""

from typing import NamedTuple

import numpy as np

from genocarta.kernels.coalescent import WAY, trace
from genocarta.runtime.errors import InputError
from genocarta.simulation.habitat import Habitat

#: Every deme reserves memory for twice the lineages that the fullest starts with.
MAX_SEATS = 100_000_000


class Traced(NamedTuple):
    lengths: np.ndarray  #: The sum of each genealogy's branches.
    heights: np.ndarray  #: The time back to its root.
    carriers: np.ndarray  #: (genealogies, copies): 1 for those below the mutation, if there is one.


def _neighbours(habitat: Habitat) -> tuple[np.ndarray, np.ndarray]:
    """Each deme's neighbours and its rates to them, padded with itself at rate 0. Column 0 is padding."""
    source, target = np.vstack([habitat.edges, habitat.edges[:, ::-1]]).T
    order = np.argsort(source, kind="stable")
    source = source[order]
    column = 1 + np.arange(len(source)) - np.searchsorted(source, source)
    neighbours = np.repeat(np.arange(len(habitat))[:, None], column.max() + 1, axis=1)
    rates = np.zeros(neighbours.shape)
    neighbours[source, column], rates[source, column] = target[order], np.tile(habitat.rates, 2)[order]
    return neighbours, rates


def _alias_tables(neighbours: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Walker's tables, which draw from each row of `chances` in constant time."""
    demes, ways = np.arange(len(chances)), chances.shape[1]
    unspent = chances * ways
    odds, table = np.ones(chances.shape), np.empty(chances.shape, WAY)
    table["first"] = table["second"] = neighbours
    for _ in range(ways - 1):
        least = np.nanargmin(unspent, axis=1)
        odds[demes, least], unspent[demes, least] = unspent[demes, least], np.nan
        most = np.nanargmax(unspent, axis=1)
        table["second"][demes, least] = neighbours[demes, most]
        unspent[demes, most] -= 1 - odds[demes, least]
    table["odds"] = np.clip(np.round(odds * 2**32), 0, 2**32 - 1)
    return table


class Genealogies:
    """Draws the ancestry of two or more gene copies, sampled in the demes `origins`."""

    def __init__(self, habitat: Habitat, origins: np.ndarray) -> None:
        habitat.require_connected()
        self.origins = np.asarray(origins)
        if len(self.origins) < 2 or not 0 <= self.origins.min() <= self.origins.max() < len(habitat):
            raise ValueError(f"give two or more gene copies, in demes numbered from 0 to {len(habitat) - 1}")
        if (fullest := np.bincount(self.origins).max()) * len(habitat) > MAX_SEATS:
            raise InputError(
                f"{fullest:,} gene copies from one deme are too many among {len(habitat):,} demes.",
                hint=f"keep their product under {MAX_SEATS:,}.",
            )
        neighbours, rates = _neighbours(habitat)
        #: Every lineage tries to move this often. In a deme with less migration, it often stays.
        self.rate = float(rates.sum(axis=1).max())
        rates[:, 0] = self.rate - rates.sum(axis=1)
        self._ways = _alias_tables(neighbours, rates / self.rate)

    def trace(self, states: np.ndarray, limits: np.ndarray | float = np.inf, *, timed: bool = True) -> Traced:
        """One genealogy for each of `random_states`, with a mutation where its length passes its limit."""
        limits = np.full(len(states), limits, float)
        return Traced(*trace(states, limits, self.origins, self._ways, self.rate, timed))

    def stray_lengths(self, rng: np.random.Generator, count: int, limit: float) -> np.ndarray:
        """The length that it takes a lineage from anywhere in the habitat to meet a sampled one."""
        pairs = np.column_stack([rng.choice(self.origins, count), rng.integers(len(self._ways), size=count)])
        limits = np.array([limit])
        return np.concatenate(
            [trace(random_states(rng, 1), limits, pair, self._ways, self.rate, False)[0] for pair in pairs]
        )

    def events(self, length: float) -> float:
        """About how many moves and mergers a genealogy of this length takes."""
        return self.rate * length + len(self.origins)


def random_states(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.integers(2**64, size=count, dtype=np.uint64)
