"""Correlations between loci. A locus is a float32 row of shares, with NaN for no call."""

import numpy as np

from genocarta.kernels.compile import kernel


@kernel
def normalise(shares: np.ndarray, calls: np.ndarray, copies: np.ndarray) -> None:
    """Centre each row and give it unit length, with 0 for no call. `copies` gets the rarer share's sum."""
    zero, one = np.float32(0), np.float32(1)
    for locus in range(len(shares)):
        row = shares[locus]
        called = total = squares = zero
        for sample in range(len(row)):
            known = row[sample] == row[sample]
            value = row[sample] if known else zero
            called += one if known else zero
            total += value
            squares += value * value
        mean = total / max(called, one)
        spread = squares - mean * total
        factor = one / np.sqrt(spread) if spread > 1e-5 * squares else zero
        for sample in range(len(row)):
            row[sample] = (row[sample] - mean) * factor if row[sample] == row[sample] else zero
        calls[locus], copies[locus] = called, min(total, called - total)


@kernel
def drop_linked(
    shares: np.ndarray, later: np.ndarray, earlier: np.ndarray, bars: np.ndarray, kept: np.ndarray
) -> None:
    """For each pair in turn whose rows are both `kept`, drop the later if r squared is above the bar.

    r is over the samples called in both, and `bars` has an entry for each number of those.
    """
    zero, one = np.float32(0), np.float32(1)
    for pair in range(len(later)):
        if not (kept[later[pair]] and kept[earlier[pair]]):
            continue
        first, second = shares[later[pair]], shares[earlier[pair]]
        n = x = y = xx = yy = xy = zero
        for sample in range(len(first)):
            a, b = first[sample], second[sample]
            both = (a == a) & (b == b)
            a, b = a if both else zero, b if both else zero
            n += one if both else zero
            x += a
            y += b
            xx += a * a
            yy += b * b
            xy += a * b
        count, sum_x, sum_y = np.float64(n), np.float64(x), np.float64(y)
        spreads = (count * xx - sum_x**2) * (count * yy - sum_y**2)
        if spreads > 0 and (count * xy - sum_x * sum_y) ** 2 > bars[np.intp(n)] * spreads:
            kept[later[pair]] = False
