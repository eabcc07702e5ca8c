"""Stretches of a chromosome that drive an axis, as an inversion does."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genocarta.data.loci import Loci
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
    shares: np.ndarray  #: (axes, loci)
    variance: np.ndarray  #: Each one's share of the variance.
    signal: np.ndarray  #: The share of each axis that is not noise.

    @classmethod
    def of(cls, loadings: Loadings, loci: Loci) -> Self:
        variance = np.bincount(loadings.locus, loadings.variance, len(loci))
        order = loci.genome_order()
        order = order[variance[order] > 0]
        squares = np.square(loadings.values[:, :LEADING_PCS].T, order="C")
        if not np.array_equal(order, loadings.locus):
            squares = np.array([np.bincount(loadings.locus, axis, len(loci))[order] for axis in squares])
        squares /= squares.sum(axis=1, keepdims=True)
        return cls(loci, order, squares, variance[order] / variance.sum(), loadings.shrinkage)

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


def _stretches(shares: np.ndarray, bar: np.ndarray, breaks: np.ndarray, least: float) -> list[slice]:
    """The stretches with an excess of `least` or more that do not run over one of the `breaks`."""
    # A step down by more than any excess comes before each break, so that no stretch gains by crossing it.
    steps = np.insert(shares - bar, breaks, -1)
    found: list[slice] = []
    while True:
        height = np.cumsum(steps)
        rise = height - np.minimum.accumulate(height)
        last = int(rise.argmax())
        if rise[last] < least:
            return found
        first = int(height[:last].argmin()) + 1
        steps[first : last + 1] = -1
        inserted = int(np.searchsorted(breaks + np.arange(len(breaks)), first))
        found.append(slice(first - inserted, last + 1 - inserted))


def find_drivers(profile: Profile) -> list[Driver]:
    """The stretches that drive the leading axes. One that drives several is named for the first."""
    loci, order = profile.loci, profile.order
    chromosome, bar = loci.chromosome[order], ENRICHMENT * profile.variance
    breaks = np.flatnonzero(np.diff(chromosome, prepend=-1))
    found: list[Driver] = []
    for axis, shares in enumerate(profile.shares):
        trigger = max(TRIGGER * profile.signal[axis], LEAST_TRIGGER)
        spans = [
            span
            for span in _stretches(shares, bar, breaks, max(trigger / 2, TRIGGER_LOCI / len(order)))
            if shares[span].sum() ** 2 >= FEWEST_CARRYING * np.square(shares[span]).sum()
        ]
        if sum((shares[span] - bar[span]).sum() for span in spans) < trigger:
            continue
        for span in spans:
            if any(span.start < each.span.stop and each.span.start < span.stop for each in found):
                continue
            inside = order[span]
            region = Region(
                chromosome=loci.chromosome_names[chromosome[span.start]],
                start=int(loci.positions[inside[0]]),
                end=int(loci.positions[inside[-1]]),
                loci=len(inside),
                pc=axis + 1,
                share=float(shares[span].sum()),
            )
            found.append(Driver(region, span, int(inside[shares[span].argmax()])))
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
