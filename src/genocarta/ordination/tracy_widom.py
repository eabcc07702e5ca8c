"""Patterson, Price & Reich's (2006) test of each eigenvalue against no structure."""

import numpy as np

from genocarta.ordination.result import TracyWidom

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(32)
_SLOPE = np.exp(1j * np.pi / 3)


def _airy_of_means(points: np.ndarray, least: float) -> np.ndarray:
    """Ai((x + y) / 2) for each pair of `points`, none below `least`. SciPy's takes 0.1 s to import.

    Ai(x) is the integral of exp(z^3 / 3 - xz) / 2 pi i. Its path leaves the saddle, where nothing cancels.
    """
    saddle = np.sqrt(max(least, 0))
    step = 2 / (1 + saddle) ** 0.5
    path = saddle + _SLOPE * step * (np.arange(4)[:, None] + (_NODES + 1) / 2).ravel()
    halves = np.exp(path**3 / 6 - points[:, None] * path / 2)
    return (halves * np.tile(_WEIGHTS, 4) @ halves.T * _SLOPE * step / 2).imag / np.pi


def upper_tail(statistic: float) -> float:
    """P(TW1 > statistic), from the Fredholm determinant of Ai((x + y) / 2) / 2 (Bornemann 2010)."""
    if statistic < -7:
        return 1.0
    width = 14 - statistic if statistic < 4 else 20 / np.sqrt(statistic)  # Beyond it, Ai has vanished.
    points, roots = statistic + width * (_NODES + 1) / 2, np.sqrt(_WEIGHTS * width / 2)
    values = np.linalg.eigvalsh(roots[:, None] * _airy_of_means(points, statistic) / 2 * roots)
    tail = -np.expm1(np.log1p(-np.minimum(values, 1 - 1e-16)).sum())
    return float(np.clip(tail, 1e-300, 1))


def tracy_widom(spectrum: np.ndarray, axes: int) -> tuple[TracyWidom, ...]:
    """Test each leading eigenvalue against those after it, for as long as three that differ remain."""
    tests = []
    for axis in range(min(axes, len(spectrum) - 2)):
        rest = spectrum[axis:]
        size, total = len(rest), rest.sum()
        spread = size * (rest @ rest) - total**2
        if total <= 0 or spread <= 1e-10 * total**2 or (size + 2) * total**2 <= spread:
            break
        loci = (size + 2) * total**2 / spread
        root_sum = np.sqrt(loci - 1) + np.sqrt(size)
        mean = root_sum**2 / loci
        deviation = root_sum / loci * (1 / np.sqrt(loci - 1) + 1 / np.sqrt(size)) ** (1 / 3)
        statistic = float((size * rest[0] / total - mean) / deviation)
        tests.append(
            TracyWidom(statistic=statistic, p_value=upper_tail(statistic), effective_loci=float(loci))
        )
    return tuple(tests)
