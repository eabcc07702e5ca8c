"""`--ld prune`: dropping each locus that is correlated with one kept shortly before it."""

from dataclasses import dataclass

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.groups import id_ranks
from genocarta.data.shares import Shares
from genocarta.kernels.linkage import drop_linked, normalise
from genocarta.runtime.parallel import map_blocks, spans

#: Two loci are compared only if this many samples are called in both.
MIN_JOINT_CALLS = 20
#: r squared times those samples must also pass this, which unlinked loci do once in 10,000 times.
BEYOND_CHANCE = 15.1
#: Pairs are first compared in this many samples, and only those that may be linked in all the samples.
GLANCE_SAMPLES = 512
#: That glance is trusted for loci with this call rate and this sum of the rarer allele's shares.
_GLANCE_CALL_RATE, _GLANCE_SHARES = 0.8, 12
_STEP, _LOCI_PER_TASK = 128, 4096


@dataclass(frozen=True, eq=False)
class _Pruner:
    everyone: Shares
    few: Shares
    chromosome: np.ndarray
    allele: np.ndarray  #: The one that stands for each locus.
    window: int
    bars: np.ndarray  #: The r squared that prunes, by the number of joint calls.
    glance_bar: float

    def _suspects(self, loci: np.ndarray, old: int) -> np.ndarray:
        """Which of the loci after the first `old` may be linked to which of all."""
        rows = self.few.of(loci, self.allele[loci])
        calls, rarer = np.empty((2, len(loci)), np.float32)
        normalise(rows, calls, rarer)
        suspects = np.abs(rows[old:] @ rows.T) > self.glance_bar
        unsure = calls < _GLANCE_CALL_RATE * self.few.n_samples
        if self.few.n_samples < self.everyone.n_samples:
            unsure |= rarer < _GLANCE_SHARES
        suspects[unsure[old:]] = suspects[:, unsure] = True
        return suspects

    def kept(self, loci: np.ndarray) -> np.ndarray:
        """Those to keep of `loci`, which are whole chromosomes in order."""
        kept = np.ones(len(loci), bool)
        for span in spans(len(loci), _STEP):
            places = np.arange(max(0, span.start - self.window + 1), span.stop)
            places = places[kept[places]]
            here, old = loci[places], len(places) - (span.stop - span.start)
            later, earlier = np.divmod(np.flatnonzero(self._suspects(here, old)), len(here))
            later += old
            near = (earlier < later) & (places[later] - places[earlier] < self.window)
            near &= self.chromosome[here[later]] == self.chromosome[here[earlier]]
            if not near.any():
                continue
            later, earlier = later[near], earlier[near]
            involved = np.bincount(np.concatenate([later, earlier]), minlength=len(here)) > 0
            row, chosen = np.cumsum(involved) - 1, here[involved]
            survives = np.ones(len(chosen), bool)
            shares = self.everyone.of(chosen, self.allele[chosen])
            drop_linked(shares, row[later], row[earlier], self.bars, survives)
            kept[places[involved]] = survives
        return loci[kept]


def _commonest_alleles(genotypes: Genotypes) -> np.ndarray:
    """Of two alleles, either gives the same r squared."""
    allele = np.zeros(len(genotypes.loci), np.intp)
    for block in genotypes.blocks:
        counts = block.counts()
        if len(counts.locus) > 2 * len(block.loci):
            first = np.searchsorted(counts.locus, np.arange(len(block.loci)))
            allele[block.loci] = np.lexsort((-counts.total, counts.locus))[first] - first
    return allele


def linked_loci(genotypes: Genotypes, *, window: int, r2: float) -> np.ndarray:
    """A mask over all the loci read of those to drop.

    Of the rest, no two in a `window` of loci on one chromosome have an r squared above `r2`.
    """
    held, n = genotypes.held(), len(genotypes.ids)
    order = genotypes.loci.genome_order()
    order = order[held[order]]
    by_name = np.argsort(id_ranks(genotypes.ids))
    few = genotypes.with_samples(np.sort(by_name[np.linspace(0, n - 1, min(n, GLANCE_SAMPLES)).astype(int)]))
    joint = np.arange(n + 1)
    bars = np.where(joint < MIN_JOINT_CALLS, np.inf, np.maximum(r2, BEYOND_CHANCE / np.maximum(joint, 1)))
    pruner = _Pruner(
        Shares(genotypes),
        Shares(few),
        genotypes.loci.chromosome,
        _commonest_alleles(few),
        window,
        bars,
        # Gaps weaken a correlation by up to a quarter, and a glance may be off by some standard errors.
        0.75 * r2**0.5 - 3 * (1 / len(few.ids) - 1 / n) ** 0.5,
    )
    starts = np.flatnonzero(np.diff(genotypes.loci.chromosome[order], prepend=-1))
    cuts = starts[np.unique(starts // _LOCI_PER_TASK, return_index=True)[1]]
    for kept in map_blocks(pruner.kept, np.split(order, cuts[1:]), "Pruning linked loci"):
        held[kept] = False
    return held
