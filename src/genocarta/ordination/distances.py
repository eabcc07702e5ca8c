"""Genetic distances. Each is a formula on sums over the loci called in both of a pair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import methodcaller

import numpy as np

from genocarta.data.block import Block, Mismatches, PairTerm
from genocarta.data.distances import DistanceMatrix, require_room
from genocarta.data.genotypes import Genotypes
from genocarta.kernels.matrices import add_transpose
from genocarta.quality.overlap import thin_limit
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks, spans, sum_batches, sum_blocks
from genocarta.runtime.phrases import counted, listed
from genocarta.runtime.progress import track

_ROWS_AT_ONCE = 256
_BLOCKS_AT_ONCE = 8
_TERMS: dict[str, tuple[PairTerm, ...]] = {
    "euclidean": ("squared difference",),
    "nei": ("squared difference", "diversity"),
    "fst": ("squared difference", "diversity", "sampling noise"),
}


def _add_strip(adders: list[Mismatches], totals: np.ndarray, rows: slice) -> None:
    for add in adders:
        add(rows, totals[:, rows])


def _one_way_sums(n: int, blocks: Sequence[Block]) -> np.ndarray:
    # Threads take rows, not blocks, so that there is only ever one samples x samples array.
    totals, batches = np.zeros((2, n, n)), spans(len(blocks), _BLOCKS_AT_ONCE)
    strips = spans(n, min(_ROWS_AT_ONCE, 16 + n // 8))[::-1]

    def strips_done() -> Iterator[None]:
        for batch in batches:
            adders = list(map_blocks(methodcaller("mismatches"), blocks[batch]))
            yield from map_blocks(partial(_add_strip, adders, totals), strips)

    list(track(strips_done(), "Comparing samples", len(batches) * len(strips)))
    return totals


def _mismatch_sums(genotypes: Genotypes) -> np.ndarray:
    totals = sum_batches(partial(_one_way_sums, len(genotypes.ids)), genotypes.blocks, "Comparing samples")
    list(map_blocks(add_transpose, totals))
    return totals


def _without_single_copies(block: Block) -> Block:
    """One copy says nothing of the diversity around it, so the correction for sample size needs two."""
    dense = block.to_dense()
    enough = dense.ploidy > 1
    return replace(dense, copies=dense.copies * enough[dense.locus], ploidy=dense.ploidy * enough)


@dataclass(frozen=True)
class Distance:
    metric: str
    bands: bool = False  #: Jaccard's distance ignores the bands that both lack.
    sampled: bool = False  #: Whether rows are pooled samples, whose sizes Fst corrects for.

    def sums(self, genotypes: Genotypes) -> np.ndarray:
        """A stack of (samples, samples) arrays that add up over loci. The first counts the loci."""
        require_room(len(genotypes.ids), genotypes.source)
        if self.metric == "fst" and self.sampled:
            genotypes = replace(genotypes, blocks=tuple(map(_without_single_copies, genotypes.blocks)))
        totals = _mismatch_sums(genotypes)
        terms = ("presence",) if self.metric == "jaccard" and self.bands else _TERMS.get(self.metric, ())
        further = [
            sum_blocks(methodcaller("pair_sums", term), genotypes.blocks, "Comparing samples")
            for term in terms
        ]
        return np.stack([*totals, *further]) if further else totals

    def from_sums(self, sums: np.ndarray) -> np.ndarray:
        """NaN for a pair with no locus in common, and infinite for Nei's distance with no allele."""
        joint, mismatches, *further = sums
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.metric == "allele-sharing":
                values = mismatches / joint
            elif self.metric == "jaccard":
                either = (mismatches + (further[0] + further[0].T if self.bands else joint)) / 2
                values = np.where(either > 0, mismatches / either, 0 / joint)
            elif self.metric == "euclidean":
                values = np.sqrt(np.maximum(further[0], 0) / joint)
            else:
                squared, diversity = further[:2]
                between = squared + (diversity + diversity.T) / 2
                if self.metric == "nei":
                    identity = joint - diversity
                    values = np.log(np.sqrt(identity * identity.T) / np.maximum(joint - between, 0))
                else:
                    excess = squared - (further[2] + further[2].T) / 2
                    values = np.where(between > 0, excess / between, 0 / joint)
        if self.metric != "fst":  # Which alone is below zero for a reason other than rounding.
            np.maximum(values, 0, out=values)
        np.fill_diagonal(values, 0)
        return values

    def matrix(
        self, genotypes: Genotypes, sums: np.ndarray | None = None, rough: int = 0
    ) -> tuple[DistanceMatrix, tuple[str, ...]]:
        """The distances, and warnings. The last `rough` samples are known to have few calls."""
        ids = genotypes.ids
        sums = self.sums(genotypes) if sums is None else sums
        values, joint, core = self.from_sums(sums), sums[0], len(ids) - rough
        limit = thin_limit(genotypes, joint[:core, :core], np.arange(core))
        thin = np.argwhere(np.triu(joint < limit, 1)) if joint.min() < limit else np.empty((0, 2), int)
        thin = thin[(thin[:, 1] < core) | (joint[tuple(thin.T)] == 0)]
        if np.isinf(values.max()) or (len(thin) and np.isinf(values).any()):
            first, second = np.argwhere(np.isinf(values))[0]
            raise InputError(
                f"{ids[first]} and {ids[second]} have no allele in common, so Nei's distance is infinite.",
                file=genotypes.source,
                hint="use --metric allele-sharing, or leave one out with --exclude.",
            )
        warnings = []
        if len(thin):
            _shrink(values, joint / limit, thin, genotypes)
            pairs = listed((f"{ids[first]} and {ids[second]}" for first, second in thin), 3)
            warnings.append(
                f"{counted(len(thin), 'pair shares', 'pairs share')} under {limit:.0f} loci, so their "
                f"distances lean on the two samples' other distances: {pairs}."
            )
        distances = DistanceMatrix(
            ids=ids, values=values, families=genotypes.families, source=genotypes.source
        )
        return distances, tuple(warnings)


def _shrink(values: np.ndarray, trust: np.ndarray, thin: np.ndarray, genotypes: Genotypes) -> None:
    """Move thin pairs towards what their row means predict, which in MDS is a covariance of zero."""
    weights = np.minimum(trust, 1)
    np.fill_diagonal(weights, 0)
    if len(alone := np.flatnonzero(~weights.any(axis=1))):
        raise InputError(
            f"no locus is called both in {listed(genotypes.ids[row] for row in alone)} and in any other.",
            file=genotypes.source,
            hint="leave it out with --exclude. For fst, a population needs two gene copies at a locus.",
        )
    np.nan_to_num(values, copy=False)
    means = (values * weights).sum(axis=1) / weights.sum(axis=1)
    first, second = thin.T
    predicted = np.maximum(means[first] + means[second] - means.mean(), 0)
    share = weights[first, second]
    values[first, second] = values[second, first] = share * values[first, second] + (1 - share) * predicted
