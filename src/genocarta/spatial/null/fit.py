"""Step 3: fitting the model by Wishart likelihood, with Fisher scoring."""

from dataclasses import replace
from itertools import product

import numpy as np

from genocarta.runtime.progress import track
from genocarta.spatial.null.model import Family, Model, centred
from genocarta.spatial.null.space import NO_STRETCH, allowed, no_longer_than

PILOT_ROUNDS = 4
MAX_ROUNDS = 20
#: The fit ends when a round changes the whitened covariance by less than this, in Frobenius norm.
TOLERANCE = 0.02
#: No direction counts as more than this many times the noise edge, so a departure is not absorbed.
CAP = 1.5
_FULL_STEPS = 6
_STRETCH_RIDGE = 0.5
_LONGEST_STRETCH_STEP = 0.25
_LEAST_NUGGET = 1e-6


def bounded_solution(gram: np.ndarray, products: np.ndarray, lowest: np.ndarray) -> np.ndarray:
    """Least squares from its normal equations, with a lower bound, which may be -inf, on each coefficient.

    With so few, trying every set of them at their bounds is exact, and far quicker than loading a solver.
    """
    bounded = np.isfinite(lowest)
    floor, unit = np.where(bounded, lowest, 0), 1 / np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    # At a handful of sites the curves are not all distinct.
    scaled, target = unit[:, None] * gram * unit + 1e-10 * np.eye(len(gram)), unit * (products - gram @ floor)
    free = np.array(list(product(*([True, False] if each else [True] for each in bounded))))
    systems = np.where(free[:, None] & free[:, :, None], scaled, np.eye(len(gram)))
    tried = np.linalg.solve(systems, (free * target)[:, :, None])[:, :, 0]
    tried = tried[(tried[:, bounded] >= 0).all(axis=1)]
    return floor + unit * tried[np.argmax(tried @ target)]


def _round(model: Model, matrix: np.ndarray, cap: float, step: float, turning: bool) -> tuple[Model, float]:
    """The next model, and how far it moved."""
    whitening = model.whitening()
    ratios, turn = np.linalg.eigh(whitening.T @ matrix @ whitening)
    axes = whitening @ turn  # On these the model is the identity and the data are diagonal.
    slopes = model.slopes() if turning else []
    terms = np.array([axes.T @ term @ axes for term in (np.diag(model.family.noise), *model.curves, *slopes)])
    flat, first_slope = terms.reshape(len(terms), -1), len(terms) - len(slopes)
    gram, is_slope = flat @ flat.T, np.arange(len(terms)) >= first_slope
    lowest = np.where(is_slope, -np.inf, 0)
    lowest[0] = _LEAST_NUGGET * matrix.trace() / len(matrix)
    products = np.einsum("kii,i->k", terms, np.minimum(ratios, cap))
    solved = bounded_solution(gram + _STRETCH_RIDGE * np.diag(is_slope), products, lowest)

    change = step * (solved - np.r_[model.nugget, model.weights, np.zeros(len(slopes))])
    stretch = model.stretch
    if turning:
        stretch = allowed(stretch + no_longer_than(change[first_slope:], _LONGEST_STRETCH_STEP))
        change[first_slope:] = stretch - model.stretch
    weights = model.weights + change[1:first_slope]
    moved = float(np.sqrt(abs(change @ gram @ change)))
    return replace(model, nugget=model.nugget + change[0], weights=weights, stretch=stretch), moved


def pilot_fit(family: Family, matrix: np.ndarray) -> Model:
    """A rough fit, with no cap and the same in all directions."""
    curves = family.curves(NO_STRETCH)
    unit = centred(matrix).trace() / (centred(curves.sum(axis=0)).trace() + len(curves) * family.noise.sum())
    model = Model(
        family=family, nugget=len(curves) * unit, weights=np.full(len(curves), unit), stretch=NO_STRETCH
    )
    for _ in range(PILOT_ROUNDS):
        model, _ = _round(model, matrix, np.inf, 1, turning=False)
    return model


def final_fit(pilot: Model, matrix: np.ndarray, edge: float) -> Model:
    """`edge` is the largest ratio of data to model that noise in the loci would give."""
    model, turning = pilot, pilot.family.space.has_directions
    for number in track(range(MAX_ROUNDS), "Fitting distance decay"):
        model, moved = _round(model, matrix, CAP * edge, 1 if number < _FULL_STEPS else 0.5, turning)
        if moved < TOLERANCE:
            break
    return model
