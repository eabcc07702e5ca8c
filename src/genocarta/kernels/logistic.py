"""A logistic regression for every locus."""

import numpy as np

from genocarta.kernels.compile import inlined, kernel

MOST_STEPS = 25
#: A fit is done when a step would move the log odds by less than this, as a weighted root mean square.
TOLERANCE = 1e-3
#: Samples summed at once: few enough for the fastest cache, and for single precision.
CHUNK = 512
_ONE = np.float32(1)


@inlined
def _exp(x: np.float32) -> np.float32:
    """A series for exp(x / 32), squared five times. Unlike the library's, it is vectorised."""
    x = min(max(x, np.float32(-20)), np.float32(20)) * np.float32(1 / 32)
    total = _ONE
    for order in (7, 6, 5, 4, 3, 2, 1):
        total = _ONE + total * x * np.float32(1 / order)
    for _ in range(5):
        total *= total
    return total


@kernel
def _add_chunk(
    terms: np.ndarray,
    case: np.ndarray,
    called: np.ndarray,
    slopes: np.ndarray,
    work: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to the information matrix's lower triangle, and to the gradient in the row below it."""
    count, width = terms.shape
    residual, weight, weighted = work[0], work[1], work[2]
    for sample in range(width):
        residual[sample] = 0
    for a in range(count):
        slope = np.float32(slopes[a])
        for sample in range(width):
            residual[sample] -= slope * terms[a, sample]
    for sample in range(width):
        risk = _ONE / (_ONE + _exp(residual[sample]))
        weight[sample] = called[sample] * risk * (_ONE - risk)
        residual[sample] = called[sample] * (case[sample] - risk)
    for a in range(count):
        total = np.float32(0)
        for sample in range(width):
            weighted[sample] = weight[sample] * terms[a, sample]
            total += residual[sample] * terms[a, sample]
        sums[count, a] += total
        for b in range(0, a + 1, 2):  # Two sums at once share their loads.
            other = min(b + 1, a)
            total = second = np.float32(0)
            for sample in range(width):
                total += weighted[sample] * terms[b, sample]
                second += weighted[sample] * terms[other, sample]
            sums[a, b] += total
            sums[a, b + 1] += second


@kernel
def _solve(sums: np.ndarray, step: np.ndarray) -> float:
    """Cholesky's method in place. Returns step' information step, or NaN if that matrix is singular."""
    count, length = len(step), 0.0
    for a in range(count + 1):
        for b in range(min(a + 1, count)):
            total = sums[a, b]
            for c in range(b):
                total -= sums[a, c] * sums[b, c]
            if a == b and not total > 1e-6 * sums[a, a]:
                return np.nan
            sums[a, b] = np.sqrt(total) if a == b else total / sums[b, b]
    for a in range(count - 1, -1, -1):
        total = sums[count, a]
        length += total * total
        for b in range(a + 1, count):
            total -= sums[b, a] * step[b]
        step[a] = total / sums[a, a]
    return length


@kernel
def _fit(
    terms: np.ndarray,
    case: np.ndarray,
    shares: np.ndarray,
    called: np.ndarray,
    slopes: np.ndarray,
    work: np.ndarray,
    sums: np.ndarray,
    step: np.ndarray,
    z: np.ndarray,
) -> None:
    chunks, count, width = terms.shape
    last = count - 1
    for locus in range(len(z)):
        for chunk in range(chunks):
            for sample in range(width):
                terms[chunk, last, sample] = shares[locus, chunk, sample]
        for _ in range(MOST_STEPS):
            for a in range(count + 1):
                for b in range(count + 1):
                    sums[a, b] = 0
            for chunk in range(chunks):
                _add_chunk(terms[chunk], case[chunk], called[locus, chunk], slopes[locus], work, sums)
            total_weight = sums[0, 0]
            length = _solve(sums, step)
            if np.isnan(length):
                break
            for a in range(count):  # A long step can overshoot and never come back.
                slopes[locus, a] += step[a] / max(1, abs(step[last]) / 2)
            # If the allele separates cases from controls, its slope grows on while the weights vanish.
            if length < TOLERANCE**2 * total_weight and abs(step[last]) < 0.05:
                z[locus] = slopes[locus, last] * sums[last, last]
                break


def in_chunks(rows: np.ndarray) -> np.ndarray:
    """(rows, samples) as float32 (rows, chunks, width), padded with zeros."""
    samples = rows.shape[1]
    chunks = -(-samples // CHUNK)
    padded = np.zeros((len(rows), chunks * 32 * -(-samples // (32 * chunks))), np.float32)
    padded[:, :samples] = rows
    return padded.reshape(len(rows), chunks, -1)


def wald(
    design: np.ndarray, case: np.ndarray, shares: np.ndarray, called: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Each locus's slope over its standard error, or NaN where Newton's method does not converge.

    `design` is (terms, samples) with a constant of size 1 first. `shares` and `called` are `in_chunks`, a
    row for each locus. `start` is (loci, terms + 1), with the locus's slope last.
    """
    terms = np.ascontiguousarray(in_chunks(np.vstack([design, case])).transpose(1, 0, 2))
    count, z = len(design) + 1, np.full(len(shares), np.nan)
    work, sums = np.empty((3, terms.shape[2]), np.float32), np.empty((count + 1, count + 1))
    slopes = np.array(start, float, order="C")
    _fit(terms, terms[:, -1].copy(), shares, called, slopes, work, sums, np.empty(count), z)
    return z
