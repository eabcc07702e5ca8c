"""Loops over dense blocks: `copies` is (alleles, samples) and `ploidy` is (loci, samples), 0 if missing."""

import numpy as np

from genocarta.kernels.compile import kernel


@kernel
def _count_shares(copies: np.ndarray, ploidy: np.ndarray, locus: np.ndarray, counts: np.ndarray) -> None:
    for allele in range(len(copies)):
        have, out_of = copies[allele], ploidy[locus[allele]]
        called = carriers = total = squares = 0.0
        for sample in range(len(have)):
            share = np.float64(have[sample]) / np.float64(out_of[sample]) if out_of[sample] else 0.0
            called += 1.0 if out_of[sample] else 0.0
            carriers += 1.0 if share else 0.0
            total += share
            squares += share * share
        counts[0, allele], counts[1, allele] = called, carriers
        counts[2, allele], counts[3, allele] = total, squares


def count_shares(copies: np.ndarray, ploidy: np.ndarray, locus: np.ndarray) -> np.ndarray:
    """For each allele: the samples called, its carriers, and the sums of its shares and of their squares."""
    counts = np.empty((4, len(copies)))
    _count_shares(copies, ploidy, locus, counts)
    return counts


@kernel
def _standardise(
    copies: np.ndarray,
    ploidy: np.ndarray,
    locus: np.ndarray,
    centre: np.ndarray,
    factor: np.ndarray,
    missing: np.float32,
    dense: np.ndarray,
) -> None:
    for allele in range(len(copies)):
        have, out_of, target = copies[allele], ploidy[locus[allele]], dense[allele]
        mean, scale = centre[allele], factor[allele]
        for sample in range(len(have)):
            value = (np.float32(have[sample]) / np.float32(out_of[sample]) - mean) * scale
            target[sample] = value if out_of[sample] else missing


def standardise(
    copies: np.ndarray,
    ploidy: np.ndarray,
    locus: np.ndarray,
    centre: np.ndarray,
    factor: np.ndarray,
    missing: float,
) -> np.ndarray:
    """(copies / ploidy - centre) * factor for each allele and sample, as float32."""
    dense = np.empty(copies.shape, np.float32)
    _standardise(copies, ploidy, locus, centre, factor, np.float32(missing), dense)
    return dense


@kernel
def _subtract_shared(shares: np.ndarray, first: int, totals: np.ndarray) -> None:
    for start in range(0, shares.shape[1], 2048):  # Short sums stay accurate, and their rows in cache.
        for other in range(first + len(totals)):
            theirs = shares[other, start : start + 2048]
            for row in range(max(0, other - first), len(totals)):
                ours, shared = shares[first + row, start : start + 2048], np.float32(0)
                for allele in range(len(ours)):
                    shared += ours[allele] if ours[allele] < theirs[allele] else theirs[allele]
                totals[row, other] -= shared / 2 if other == first + row else shared


def add_mismatches(shares: np.ndarray, called: np.ndarray, rows: slice, totals: np.ndarray) -> None:
    """Add loci called in both, and those less the alleles shared, as `Mismatches` does.

    `shares` is float32 (samples, alleles) and `called` is float32 (samples, loci).
    """
    totals += called[rows] @ called.T / 2
    _subtract_shared(shares, rows.start, totals[1])
