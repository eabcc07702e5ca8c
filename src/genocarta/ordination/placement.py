"""Placing samples on axes that they did not shape, by least squares on the loci they have."""

from functools import partial

import numpy as np

from genocarta.data.block import Block
from genocarta.ordination.covariance import column_spans
from genocarta.ordination.scaling import centres_and_weights
from genocarta.quality.filters import AlleleRule
from genocarta.runtime.parallel import sum_blocks

#: An axis that is mostly noise is stretched by no more than this.
MAX_STRETCH = 2


def unshrunk(placed: np.ndarray, scores: np.ndarray, trace: float) -> np.ndarray:
    """Newcomers' least-squares scores, on the scale of the reference samples' `scores`.

    Part of each axis is the reference samples' own noise, about one typical trailing eigenvalue of it.
    A newcomer does not share that noise, so plain least squares pulls it towards the centre.
    """
    values = np.square(scores).sum(axis=0)
    trailing = len(scores) - 1 - len(values)
    noise = max(0, trace - values.sum()) / trailing if trailing > 0 else values[-1]
    return placed / np.maximum(1 - noise / values, 1 / MAX_STRETCH)


def _normal_equations(
    scores: np.ndarray, scale: str, rule: AlleleRule, blocks: tuple[Block, Block]
) -> np.ndarray:
    """[V'V | V'z] over each new sample's calls, with V the loadings; shape (new, axes, axes + 1)."""
    scaling = centres_and_weights(blocks[0], scale, rule)
    reference, new = (block.standardised(*scaling) for block in blocks)
    axes = scores.shape[1]
    parts = []
    for span in column_spans(reference, len(scores)):
        known, given = reference.to_array(span, np.nan), new.to_array(span, np.nan)
        gaps, called = np.isnan(known), ~np.isnan(given)
        known[gaps] = 0
        loadings = known @ scores / np.maximum(~gaps @ np.square(scores), 1e-30)
        left = np.stack([called.T @ (loadings * loadings[:, [axis]]) for axis in range(axes)], axis=1)
        parts.append(np.dstack([left, np.where(called, given, 0).T @ loadings]))
    return np.sum(parts, axis=0, dtype=float)


def place(
    reference: tuple[Block, ...],
    new: tuple[Block, ...],
    scores: np.ndarray,
    trace: float,
    scale: str,
    rule: AlleleRule,
) -> np.ndarray:
    """Scores for the samples in `new`, whose blocks hold the same loci as `reference`."""
    pairs = list(zip(reference, new, strict=True))
    equations = sum_blocks(
        partial(_normal_equations, scores.astype(np.float32), scale, rule), pairs, "Placing samples"
    )
    solved = (np.linalg.pinv(equations[:, :, :-1], rcond=1e-6) @ equations[:, :, -1:])[:, :, 0]
    return unshrunk(solved, scores, trace)
