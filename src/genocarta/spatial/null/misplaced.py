"""Step 8: samples whose genotypes fit another site better than their own.

One migrant often moves no PC, so this screen works on the whole matrix. Each sample is predicted from the
others as if it stood at each site in turn. Its *gain* is the share of the error that the best site saves.
"""

from functools import partial

import numpy as np

from genocarta.data.block import Block
from genocarta.ordination.covariance import column_spans
from genocarta.runtime.parallel import spans, sum_blocks
from genocarta.spatial.null.markers import Markers
from genocarta.spatial.null.model import Model
from genocarta.spatial.null.panel import Panel
from genocarta.spatial.null.result import Screen
from genocarta.spatial.null.space import Space

#: The best site must be this share of the study's diameter away.
FAR = 0.1
#: This gain is enough. So is a smaller one that is `OF_A_NATIVE` of what a native of that site would have.
GAIN, OF_A_NATIVE = 0.05, 0.5
#: The log likelihood ratio must exceed the log of this many times the number of samples.
ODDS_PER_SAMPLE = 1000
#: Samples outside the panel are predicted from this many of the smoothest patterns in it.
SMOOTH_PATTERNS = 96
_ROWS_AT_ONCE = 4096


def _predictors(model: Model) -> np.ndarray:
    """Column j weighs the panel's genotypes into the best guess at the allele frequencies at j's site."""
    return np.eye(len(model.family.noise)) - model.nugget * model.precision() * model.family.noise


def errors_within(matrix: np.ndarray, model: Model) -> np.ndarray:
    """Entry (i, j) is the mean squared error in predicting member i from the others, at j's site."""
    precision, weights = model.precision(), _predictors(model)
    left_out = precision / precision.diagonal()  # Column i gives i's own error at home.
    weighted, with_left_out = matrix @ weights, matrix @ left_out
    plain = matrix.diagonal()[:, None] - 2 * weighted + (weights * weighted).sum(axis=0)
    cross = with_left_out.diagonal()[:, None] - with_left_out.T @ weights
    return plain + 2 * weights * cross + np.square(weights) * (left_out * with_left_out).sum(axis=0)[:, None]


def _block_products(markers: Markers, vectors: np.ndarray, block: Block) -> np.ndarray:
    n, scaling = len(markers.calls), markers.scaling(block)
    everyone = block.standardised(*scaling)
    total = np.zeros((n, vectors.shape[1]), np.float32)
    for span in column_spans(everyone, n):
        rows = everyone.to_array(span)
        total += rows.T @ (rows[:, markers.rows] @ vectors)
    return np.column_stack([total, everyone.squares()])


def _products(markers: Markers, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every sample's row of the PCA's matrix, at the panel, times `vectors`; and the matrix's diagonal."""
    n_loci = markers.genotypes.n_loci
    # Calls are taken to go missing independently, which spares counting each pair's shared loci.
    rates = markers.calls / n_loci if markers.missing == "pairwise" else np.ones(len(markers.calls))
    work = partial(_block_products, markers, (vectors / rates[markers.rows, None]).astype(np.float32))
    sums = sum_blocks(work, markers.genotypes.blocks, "Screening samples") / (n_loci * rates[:, None])
    return sums[:, :-1], sums[:, -1]


def _best(errors: np.ndarray, home: np.ndarray) -> np.ndarray:
    """Rows of (best site, error at home, error there)."""
    return np.column_stack([errors.argmin(axis=1), errors[np.arange(len(home)), home], errors.min(axis=1)])


def _best_outside(
    matrix: np.ndarray, model: Model, markers: Markers, rows: np.ndarray, home: np.ndarray
) -> np.ndarray:
    noise = model.family.noise
    variances, contrasts = (each[..., -SMOOTH_PATTERNS:] for each in model.spectrum)
    patterns = np.column_stack([contrasts, 1 / noise / np.sum(1 / noise)])
    mixtures = np.vstack([(contrasts * noise[:, None] * variances / (variances + model.nugget)).T, noise**0])
    weights = patterns @ mixtures
    spread = (weights * (matrix @ weights)).sum(axis=0)
    products, diagonal = (each[rows] for each in _products(markers, patterns))
    return np.vstack(
        [
            _best(diagonal[span, None] - 2 * products[span] @ mixtures + spread, home[span])
            for span in spans(len(rows), _ROWS_AT_ONCE)
        ]
    )


def screen_samples(
    matrix: np.ndarray,
    model: Model,
    effective_loci: float,
    markers: Markers,
    space: Space,
    panel: Panel,
    rows: np.ndarray,
) -> Screen:
    """`space` holds every sample to screen, and `rows` finds them among the markers' genotypes."""
    home, n = panel.stand_in, len(rows)
    found = np.empty((n, 3)) if panel.is_everyone else _best_outside(matrix, model, markers, rows, home)
    found[panel.rows] = _best(errors_within(matrix, model), np.arange(len(matrix)))
    best, at_home, at_best = found[:, 0].astype(int), *np.maximum(found[:, 1:], 1e-12 * matrix.trace()).T
    gain = 1 - at_best / at_home

    weights = _predictors(model)
    predictions = weights.T @ matrix @ weights
    apart = predictions[home, home] + predictions[best, best] - 2 * predictions[home, best]
    large = gain >= np.minimum(GAIN, OF_A_NATIVE * apart / at_home)
    beyond_chance = effective_loci / 2 * np.log(at_home / at_best) >= np.log(ODDS_PER_SAMPLE * n)
    far = model.family.space.distances()[home, best] >= FAR * model.family.diameter
    return Screen(
        ids=space.ids,
        locations=space.locations,
        planar=space.planar,
        gain=gain,
        best=np.where(gain > 0, panel.rows[best], np.arange(n)),
        far=far,
        flagged=large & beyond_chance & far,
    )
