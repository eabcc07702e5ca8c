"""Step 8: samples whose genotypes fit another site better than their own.

One migrant often moves no PC, so this screen works on the whole matrix. Each sample is predicted from the
others as if it stood at each site in turn. Its *gain* is the share of the error that the best site saves
over the best one near home. Home alone would not do: beside a barrier it is predicted from both sides.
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

#: Sites within this share of the study's diameter of a sample's own are near home.
NEAR = 0.1
#: A sample alone at its site is predicted from the next sites, so those up to this much farther are too.
NEXT = 1.5
#: This gain is enough. Where sites differ little, so is this share of a typical migrant's gain.
GAIN, OF_A_MIGRANT = 0.05, 0.2
#: The likelihood ratio of the two sites must also exceed this many times the number of samples.
ODDS_PER_SAMPLE = 5000
#: Among few loci one shared rare allele can decide, so at this many the evidence counts half.
_FEW_LOCI = 100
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
    panel = block.subset(samples=markers.rows).standardised(*scaling)
    by_column = np.vstack([panel.to_array(span) @ vectors for span in column_spans(panel, len(vectors))])
    total = np.zeros((n, vectors.shape[1] + 1), np.float32)
    for rows in spans(n, _ROWS_AT_ONCE):
        some = block.subset(samples=np.arange(rows.start, rows.stop)).standardised(*scaling)
        for span in column_spans(some, rows.stop - rows.start):
            total[rows, :-1] += some.to_array(span).T @ by_column[span]
    total[:, -1] = block.standardised(*scaling).squares()
    return total


def _products(markers: Markers, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every sample's row of the PCA's matrix, at the panel, times `vectors`; and the matrix's diagonal."""
    n_loci = markers.genotypes.n_loci
    # Calls are taken to go missing independently, which spares counting each pair's shared loci.
    rates = markers.calls / n_loci if markers.missing == "pairwise" else np.ones(len(markers.calls))
    work = partial(_block_products, markers, (vectors / rates[markers.rows, None]).astype(np.float32))
    sums = sum_blocks(work, markers.genotypes.blocks, "Screening samples")
    sums /= n_loci * rates[:, None]
    return sums[:, :-1], sums[:, -1]


def _best(errors: np.ndarray, near: np.ndarray) -> np.ndarray:
    """Rows of (best site, least error near home, least error)."""
    return np.column_stack(
        [errors.argmin(axis=1), errors.min(axis=1, where=near, initial=np.inf), errors.min(axis=1)]
    )


def _best_outside(
    matrix: np.ndarray,
    model: Model,
    markers: Markers,
    rows: np.ndarray,
    near: np.ndarray,
    stand_in: np.ndarray,
) -> np.ndarray:
    noise = model.family.noise
    variances, contrasts = (each[..., -SMOOTH_PATTERNS:] for each in model.spectrum)
    patterns = np.column_stack([contrasts, 1 / noise / np.sum(1 / noise)])
    mixtures = np.vstack([(contrasts * noise[:, None] * variances / (variances + model.nugget)).T, noise**0])
    weights = patterns @ mixtures
    spread = (weights * (matrix @ weights)).sum(axis=0)
    products, diagonal = _products(markers, patterns)
    return np.vstack(
        [
            _best(
                diagonal[rows[span], None] - 2 * products[rows[span]] @ mixtures + spread,
                near[stand_in[span]],
            )
            for span in spans(len(rows), _ROWS_AT_ONCE)
        ]
    )


def _typical_gain(matrix: np.ndarray, model: Model, error_at_home: float) -> float:
    """The gain of a migrant between two sites picked at random."""
    weights = _predictors(model)
    guesses = weights.T @ matrix @ weights
    apart = float(np.median(guesses.diagonal() + guesses.diagonal()[:, None] - 2 * guesses))
    return apart / (apart + error_at_home)


def _near_home(model: Model) -> np.ndarray:
    """Entry (i, j) says whether j's site is near member i's."""
    distances, diameter = model.family.space.distances(), model.family.diameter
    to_nearest = np.partition(distances, 1, axis=1)[:, [1]]
    return distances <= np.maximum(NEAR * diameter, NEXT * to_nearest)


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
    near, n = _near_home(model), len(rows)
    found = np.empty((n, 3))
    if not panel.is_everyone:
        found = _best_outside(matrix, model, markers, rows, near, panel.stand_in)
    found[panel.rows] = _best(errors_within(matrix, model), near)
    best = found[:, 0].astype(int)
    # Where pairs share few loci the matrix can imply errors far below a sample's own noise.
    at_home, at_best = np.maximum(found[:, 1:].T, model.nugget * model.family.noise[panel.stand_in] / 2)
    gain = 1 - at_best / at_home

    large = gain >= min(GAIN, OF_A_MIGRANT * _typical_gain(matrix, model, float(np.median(at_home))))
    own_loci = effective_loci * np.minimum(markers.calls[rows] / np.median(markers.calls), 1)
    trusted_loci = own_loci**2 / (own_loci + _FEW_LOCI)
    beyond_chance = trusted_loci / 2 * np.log(at_home / at_best) >= np.log(ODDS_PER_SAMPLE * n)
    return Screen(
        ids=space.ids,
        locations=space.locations,
        planar=space.planar,
        gain=gain,
        best=np.where(gain > 0, panel.rows[best], np.arange(n)),
        flagged=large & beyond_chance,
    )
