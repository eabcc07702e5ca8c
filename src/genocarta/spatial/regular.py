"""Covariances of evenly spaced sites, and the waves that are their eigenvectors, exactly or nearly."""

from collections.abc import Callable

import numpy as np

#: Covariance as a function of distance, counted in steps between neighbours.
Decay = Callable[[np.ndarray], np.ndarray]


def _steps(sites: int) -> np.ndarray:
    return np.abs(np.arange(sites)[:, None] - np.arange(sites))


def toeplitz_covariance(sites: int, decay: Decay) -> np.ndarray:
    """Along a line. Its eigenvectors are close to `cosine_basis`."""
    return decay(_steps(sites))


def circulant_covariance(sites: int, decay: Decay) -> np.ndarray:
    """Around a ring. Its eigenvectors are `fourier_basis`."""
    return decay(np.minimum(_steps(sites), sites - _steps(sites)))


def block_toeplitz_covariance(columns: int, rows: int, decay: Decay) -> np.ndarray:
    """On a grid numbered along its rows. Its eigenvectors are close to `cosine_basis(columns, rows)`."""
    across, up = np.tile(_steps(columns), (rows, rows)), np.kron(_steps(rows), np.ones((columns, columns)))
    return decay(np.hypot(across, up))


def _cells(size: np.ndarray) -> np.ndarray:
    """The column and row of each cell of a grid, along its rows."""
    return np.indices(size[::-1].tolist()).reshape(2, -1)[::-1].T


def cosine_orders(lengths: np.ndarray, most: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Counts of half-waves along two sides, under `most` on each, and their squared frequencies.

    The slowest come first, and the constant is left out.
    """
    orders = _cells(most)[1:]
    squares = np.square(orders / lengths).sum(axis=1)
    order = np.argsort(squares, kind="stable")
    return orders[order], squares[order]


def cosines(shares: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """A column for each pair of `orders`, at (n, 2) points given as shares of a rectangle's sides."""
    return np.cos(np.pi * shares[:, None] * orders).prod(axis=2)


def sinusoids(turns: np.ndarray, count: int) -> np.ndarray:
    """At shares of a whole turn: the cosine and the sine of one cycle, then of two, for `count` columns."""
    number = np.arange(count)
    return np.cos(2 * np.pi * turns[:, None] * (number // 2 + 1) - np.pi / 2 * (number % 2))


def cosine_basis(columns: int, rows: int = 1) -> np.ndarray:
    """The orthonormal discrete cosine transform of a line or a grid, without the constant, slowest first."""
    size = np.array([columns, rows])
    waves = cosines((_cells(size) + 0.5) / size, cosine_orders(size, size)[0])
    return waves / np.linalg.norm(waves, axis=0)


def fourier_basis(sites: int) -> np.ndarray:
    """The real orthonormal Fourier basis of a ring, without the constant, slowest first."""
    waves = sinusoids(np.arange(sites) / sites, sites - 1)
    return waves / np.linalg.norm(waves, axis=0)
