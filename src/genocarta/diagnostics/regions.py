"""Stretches of a chromosome that drive an axis, as an inversion does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from genocarta.data.loci import Loci
from genocarta.kernels.stretches import best_stretches
from genocarta.ordination.loadings import Loadings
from genocarta.quality.ledger import Region

LEADING_PCS = 10
#: A stretch's *excess* is its share of an axis's squared loadings, less this many times its share of
#: the variance.
ENRICHMENT = 3
#: An axis is driven when its stretches' excesses add up to this share of its signal, as opposed to its
#: noise, and to LEAST_TRIGGER of the whole axis. Each must have half of that.
TRIGGER, LEAST_TRIGGER = 0.15, 0.03
#: With few loci, chance gives large shares, so each excess is also at least this many loci's worth.
TRIGGER_LOCI = 75
#: The effective number of loci that must carry a stretch's loadings.
FEWEST_CARRYING = 10


@dataclass(frozen=True, eq=False)
class Profile:
    """The loci of a PCA in genome order, with each one's share of the leading axes."""

    loci: Loci
    order: np.ndarray  #: Which of `loci` they are.
    values: np.ndarray  #: float32 (loci, axes): the size of each one's loadings.
    scale: np.ndarray  #: For each leading axis, what turns their squares into shares.
    variance: np.ndarray  #: Each one's share of the variance.
    signal: np.ndarray  #: The share of each axis that is not noise.

    @classmethod
    def of(cls, loadings: Loadings, loci: Loci) -> Self:
        variance = np.bincount(loadings.locus, loadings.variance, len(loci))
        order, values = loci.genome_order(), loadings.values
        order = order[(variance > 0)[order]]
        if not np.array_equal(order, loadings.locus):
            squares = np.square(values[:, :LEADING_PCS].T)
            values = np.sqrt([np.bincount(loadings.locus, axis, len(loci))[order] for axis in squares]).T
        values = np.ascontiguousarray(values, np.float32)
        leading = values[:, :LEADING_PCS]
        scale = 1 / (leading.T @ leading).diagonal().astype(float)
        return cls(loci, order, values, scale, variance[order] / variance.sum(), loadings.shrinkage)

    def shares(self, axis: int, span: slice = slice(None)) -> np.ndarray:
        return np.square(self.values[span, axis]) * self.scale[axis]

    @property
    def placed(self) -> np.ndarray:
        """Which loci have a position. Chromosome 0 is PLINK's name for none."""
        named = np.array(self.loci.chromosome_names) != "0"
        return named[self.loci.chromosome[self.order]] & (self.loci.positions[self.order] > 0)


@dataclass(frozen=True, eq=False)
class Driver:
    region: Region
    span: slice  #: Of the profile.
    strongest: int  #: The locus, among all those read, with the largest share.


def _stretches(
    search: Callable[[int, int], list[tuple[float, int, int]]], axis: int, start: int, stop: int, least: float
) -> list[tuple[float, int, int]]:
    """The best stretch from `start` to `stop` and then those on either side, while they reach `least`."""
    excess, first, last = search(start, stop)[axis]
    if excess < least:
        return []
    first, last = start + first, start + last
    before, after = _stretches(search, axis, start, first, least), _stretches(search, axis, last, stop, least)
    return [(excess, first, last), *before, *after]


def _is_carried_by_many(shares: np.ndarray) -> bool:
    return shares.sum() ** 2 >= FEWEST_CARRYING * np.square(shares).sum()


def find_drivers(profile: Profile) -> list[Driver]:
    """The stretches that drive the leading axes. One that drives several is named for the first."""
    loci, order = profile.loci, profile.order
    chromosome, bar = loci.chromosome[order], ENRICHMENT * profile.variance

    @cache
    def search(start: int, stop: int) -> list[tuple[float, int, int]]:
        span = slice(start, stop)
        return best_stretches(profile.values[span], profile.scale, bar[span], chromosome[span])

    found: list[Driver] = []
    for axis in range(len(profile.scale)):
        trigger = max(TRIGGER * profile.signal[axis], LEAST_TRIGGER)
        least = max(trigger / 2, TRIGGER_LOCI / len(order))
        stretches = [
            (excess, slice(first, last))
            for excess, first, last in sorted(_stretches(search, axis, 0, len(order), least), reverse=True)
            if _is_carried_by_many(profile.shares(axis, slice(first, last)))
        ]
        if sum(excess for excess, _ in stretches) < trigger:
            continue
        for _, span in stretches:
            if any(span.start < each.span.stop and each.span.start < span.stop for each in found):
                continue
            inside, shares = order[span], profile.shares(axis, span)
            region = Region(
                chromosome=loci.chromosome_names[chromosome[span.start]],
                start=int(loci.positions[inside[0]]),
                end=int(loci.positions[inside[-1]]),
                loci=len(inside),
                pc=axis + 1,
                share=float(shares.sum()),
            )
            found.append(Driver(region, span, int(inside[shares.argmax()])))
    return found


def thinned(profile: Profile, drivers: list[Driver]) -> np.ndarray:
    """A mask of the loci read that lie in the drivers' regions, but for the strongest of each."""
    loci = profile.loci
    order, dropped = loci.genome_order(), np.zeros(len(loci), bool)
    rank = np.argsort(order)
    for driver in drivers:
        first, last = rank[profile.order[driver.span][[0, -1]]]
        dropped[order[first : last + 1]] = True
        dropped[driver.strongest] = False
    return dropped
