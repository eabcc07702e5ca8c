"""Random permutations, and cross-products under them."""

import numpy as np

from genocarta.kernels.compile import inlined, kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _mix(state: np.uint64) -> np.uint64:
    """SplitMix64's output function."""
    state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state ^ state >> np.uint64(31)


@kernel
def _shuffle(seed: np.uint64, first: int, bounds: np.ndarray, bits: np.ndarray, orders: np.ndarray) -> None:
    draws = bits.view(np.uint32)
    for row in range(len(orders)):
        state, order = _mix(_mix(seed + _GOLDEN) + np.uint64(first + row) * _GOLDEN), orders[row]
        for word in range(len(bits)):
            bits[word] = _mix(state + np.uint64(word + 1) * _GOLDEN)
        for stratum in range(len(bounds) - 1):
            start = np.uint64(bounds[stratum])
            for at in range(start, np.uint64(bounds[stratum + 1])):  # Fisher and Yates, inside out.
                other = start + (np.uint64(draws[at]) * (at - start + np.uint64(1)) >> np.uint64(32))
                order[at] = order[other]
                order[other] = at


def shuffles(seed: int, numbers: slice, bounds: np.ndarray) -> np.ndarray:
    """Permutations that move items only within `bounds[s]:bounds[s + 1]`, one to a row.

    Each depends on the seed and its own number alone, whichever thread draws it.
    """
    orders = np.empty((numbers.stop - numbers.start, bounds[-1]), np.uint32)
    _shuffle(np.uint64(seed), numbers.start, bounds, np.empty(bounds[-1] // 2 + 1, np.uint64), orders)
    return orders


@kernel
def _cross_products(orders: np.ndarray, x: np.ndarray, y: np.ndarray, products: np.ndarray) -> None:
    for row in range(len(orders)):
        order = orders[row]
        for i in range(0, len(x), 2):
            for j in range(0, len(y), 2):
                x0, x1, y0, y1 = x[i], x[i + 1], y[j], y[j + 1]
                a = b = c = d = 0.0
                for at in range(len(order)):
                    partner = order[at]
                    a += x0[at] * y0[partner]
                    b += x0[at] * y1[partner]
                    c += x1[at] * y0[partner]
                    d += x1[at] * y1[partner]
                products[row, i, j], products[row, i, j + 1] = a, b
                products[row, i + 1, j], products[row, i + 1, j + 1] = c, d


def _paired_rows(points: np.ndarray) -> np.ndarray:
    rows = np.zeros((points.shape[1] + points.shape[1] % 2, len(points)))
    rows[: points.shape[1]] = points.T
    return rows


def cross_products(orders: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """x' y[order] for each order; shape (orders, x's columns, y's columns)."""
    x_rows, y_rows = _paired_rows(x), _paired_rows(y)
    products = np.empty((len(orders), len(x_rows), len(y_rows)))
    _cross_products(orders, x_rows, y_rows, products)
    return products[:, : x.shape[1], : y.shape[1]]
