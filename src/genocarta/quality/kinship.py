"""Finding duplicates and close relatives, where the calls can show them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from heapq import heapify, heappop, heappush
from statistics import NormalDist

import numpy as np

from genocarta.data.block import Block
from genocarta.data.genotypes import Genotypes
from genocarta.data.groups import id_ranks
from genocarta.quality import king
from genocarta.runtime.parallel import map_blocks

#: The least kinship of each degree (Manichaikul et al. 2010).
DEGREES = {"duplicate": 2**-1.5, "first degree": 2**-2.5, "second degree": 2**-3.5}
CLOSE = DEGREES["second degree"]
#: The chance of naming any pair in a study that has no relatives.
FALSE_ALARM = 0.001
#: With fewer heterozygotes than this share of those that random mating gives, the screen does not apply.
LEAST_OUTBRED = 0.2
#: Kinship's standard error in unrelated pairs is this over the root of H, or more if loci are linked.
UNLINKED_SPREAD = 0.6
#: Past this spread loci are linked, and one shared haplotype can add that many of the further standard
#: errors, or as much as the longest chromosome would.
LINKED_SPREAD, HAPLOTYPE_ERRORS = 0.9, 20
#: Every pair is first compared at evenly spaced loci, as many as give most samples this H. Those within
#: GLANCE_MARGIN standard errors of the threshold are then compared at every locus.
GLANCE_HETEROZYGOTES, GLANCE_MARGIN = 4000, 5
#: Past this, chance reaches the kinship of duplicates.
MOST_THRESHOLD = 0.4
MOST_CANDIDATES = 2_000_000
_SEGMENTS, _PROBES = 20, 100


@dataclass(frozen=True, kw_only=True)
class Pair:
    first: str
    second: str
    kinship: float
    degree: str  #: A key of DEGREES.
    ibs0: float  #: The share of loci with opposite homozygotes; about 0 for a parent and its offspring.


@dataclass(frozen=True, kw_only=True)
class Kinship:
    skipped: str | None = None  #: Why there was no screen.
    threshold: float | None = None  #: The least kinship that can be told from none, in a typical pair.
    pairs: tuple[Pair, ...] = ()  #: The closest first.


def _heterozygosity(block: Block) -> np.ndarray:
    """For each locus: heterozygotes, those expected, and whether it has far more than mating can give."""
    counts = block.counts()
    per_locus = partial(np.bincount, counts.locus, minlength=len(block.loci))
    seen = 4 * (counts.total - counts.squares)
    expected = 2 * counts.total * (1 - counts.frequency)
    excess = seen > counts.called / 2 + 2.5 * np.sqrt(counts.called)
    return np.array([per_locus(seen), per_locus(expected), per_locus(excess)])


def _informative(genotypes: Genotypes) -> Genotypes | None:
    """Without invariant loci and collapsed paralogues, which make everyone alike. None if inbred."""
    totals = np.zeros((3, len(genotypes.loci)))
    for block, found in zip(genotypes.blocks, map_blocks(_heterozygosity, genotypes.blocks), strict=True):
        totals[:, block.loci] = found
    seen, expected, excess = totals
    keep = (excess == 0) & (expected > 0)
    return genotypes.with_loci(keep) if seen[keep].sum() > LEAST_OUTBRED * expected[keep].sum() else None


def _spread(sums: np.ndarray) -> float:
    """The standard error times the root of H, from how `king.pair_sums` vary between segments."""
    squares, heterozygous = sums[:, 0], (sums[:, 1] + sums[:, 2]) / 2
    usable = (squares.sum(axis=0) > 0) & (heterozygous.sum(axis=0) > 0)
    if not usable.any():
        return UNLINKED_SPREAD
    squares, heterozygous = squares[:, usable], heterozygous[:, usable]
    departures = squares / squares.sum(axis=0) - heterozygous / heterozygous.sum(axis=0)
    spreads = np.linalg.norm(departures, axis=0) / 2 * np.sqrt(heterozygous.sum(axis=0))
    return max(UNLINKED_SPREAD, float(np.median(spreads)))


def _by_one_haplotype(genotypes: Genotypes, spread: float, root: float) -> float:
    """The kinship that distant cousins get from one long shared haplotype. `root` is that of a typical H."""
    sizes = np.bincount(genotypes.loci.chromosome[genotypes.held()])
    linkage = max(0, spread - LINKED_SPREAD) / root
    return float(min(sizes.max() / sizes.sum() / 4, HAPLOTYPE_ERRORS * linkage))


def _candidates(genotypes: Genotypes, stride: int, close: float, bar: float) -> np.ndarray | None:
    """Pairs, (2, pairs), that may reach `close` and `bar` over the root of H. None if there are too many."""
    held = genotypes.held()
    glance = genotypes.with_loci(held & (np.cumsum(held) % stride == 0))
    margin = GLANCE_MARGIN * UNLINKED_SPREAD * (1 - 1 / stride) ** 0.5 + 1e-3
    found, n = [], len(genotypes.ids)
    for rows, columns, squares, heterozygous in king.every_pair(glance):
        root = np.sqrt(heterozygous)
        least = np.maximum(close * root, bar / stride**0.5) - margin
        row, column = np.nonzero(squares < 2 * heterozygous - 4 * root * least)
        found.append((rows[row] * n + columns[column])[rows[row] > columns[column]])
        if sum(map(len, found)) > MOST_CANDIDATES:
            return None
    return np.array(np.divmod(np.unique(np.concatenate(found)), n))


def _named(genotypes: Genotypes, pairs: np.ndarray, close: float, bar: float) -> list[Pair]:
    parts = [replace(genotypes, blocks=(block,)) for block in genotypes.blocks]
    squares, ours, theirs, opposite, loci = np.array(sum(map_blocks(partial(king.pair_sums, pairs), parts)))
    heterozygous = np.maximum(np.minimum(ours, theirs), 1e-9)
    kinship = 1 / 2 - squares / (4 * heterozygous)
    named = []
    for row in np.flatnonzero(kinship >= np.maximum(close, bar / np.sqrt(heterozygous))):
        first, second = sorted(genotypes.ids[sample] for sample in pairs[:, row])
        degree = next(name for name, least in DEGREES.items() if kinship[row] >= least)
        evidence = {"kinship": float(kinship[row]), "ibs0": float(opposite[row] / loci[row])}
        named.append(Pair(first=first, second=second, degree=degree, **evidence))
    return sorted(named, key=lambda pair: (-pair.kinship, pair.first, pair.second))


def find_relatives(genotypes: Genotypes) -> Kinship:
    """The pairs of second degree or closer whose kinship is also beyond chance."""
    if genotypes.kind not in ("snp", "multiallelic"):
        return Kinship(skipped="it needs diploid genotypes")
    informative = _informative(genotypes)
    if informative is None:
        return Kinship(skipped="there are too few heterozygotes, as in haploids, selfers or inbred lines")
    n = len(genotypes.ids)
    by_name = np.argsort(id_ranks(genotypes.ids))
    chain = by_name[np.random.default_rng(0).permutation(n)[: _PROBES + 1]]
    probes = np.array([chain[:-1], chain[1:]])
    sums = np.array(list(map_blocks(partial(king.pair_sums, probes), informative.segments(_SEGMENTS))))
    heterozygous = sums[:, 1:3].sum(axis=0).min(axis=0)
    if not np.median(heterozygous):
        return Kinship(skipped="it needs diploid genotypes")
    spread, root = _spread(sums), float(np.median(heterozygous)) ** 0.5
    bar = -NormalDist().inv_cdf(FALSE_ALARM / (n * (n - 1) / 2)) * spread
    haplotype = _by_one_haplotype(informative, spread, root)
    threshold = max(CLOSE, haplotype + bar / root)
    close = threshold if haplotype else CLOSE
    if threshold > MOST_THRESHOLD:
        return Kinship(skipped="there are too few independent loci to tell even a duplicate from chance")
    stride = max(1, int(np.quantile(heterozygous, 0.1) // GLANCE_HETEROZYGOTES))
    pairs = _candidates(informative, stride, close, bar)
    if pairs is None:
        return Kinship(skipped=f"over {MOST_CANDIDATES:,} pairs look alike, as in a clonal species")
    return Kinship(
        threshold=threshold, pairs=tuple(_named(informative, pairs, close, bar) if pairs.size else ())
    )


def to_drop(pairs: tuple[Pair, ...], calls: dict[str, float]) -> set[str]:
    """Samples without which no pair is left: first those with most relatives, then with fewest calls."""
    relatives = defaultdict(set)
    for pair in pairs:
        relatives[pair.first].add(pair.second)
        relatives[pair.second].add(pair.first)
    place = {name: -rank for rank, name in enumerate(sorted(relatives))}
    queue = [(-len(others), calls[name], place[name], name) for name, others in relatives.items()]
    heapify(queue)
    dropped: set[str] = set()
    while queue:
        count, *_, name = heappop(queue)
        left = len(relatives[name] - dropped)
        if left == -count:
            dropped.add(name)
        elif left:
            heappush(queue, (-left, calls[name], place[name], name))
    return dropped
