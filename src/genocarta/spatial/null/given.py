"""A user's own distances, such as resistance or river distance, in place of straight lines."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genocarta.data.distances import DistanceMatrix
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed
from genocarta.spatial.null.model import centred
from genocarta.spatial.null.space import Space

#: Least-cost paths imply a little negative variance, which the model drops. More than this share is refused.
MOST_NEGATIVE = 0.2
_MOST_CHECKED = 500


def _require_usable(values: np.ndarray, source: str) -> None:
    if values.min() < 0 or values.max() == 0:
        raise InputError(
            "some of its distances are below zero." if values.min() < 0 else "all of its distances are zero.",
            file=source,
            hint="give distances through the landscape, which grow as travel gets harder.",
        )
    step = -(-len(values) // _MOST_CHECKED)
    variances = np.linalg.eigvalsh(centred(-values[::step, ::step]))
    negative = -variances[variances < 0].sum() / max(np.abs(variances).sum(), 1e-300)
    if negative > MOST_NEGATIVE:
        raise InputError(
            f"no covariance can fall with these distances: {negative:.0%} of the variance that they imply is "
            f"negative, and the limit is {MOST_NEGATIVE:.0%}.",
            file=source,
            hint="check that they are distances and not similarities; resistance distances always qualify.",
        )


def along(space: Space, matrix: DistanceMatrix, groups: Sequence[str] | None) -> Space:
    """`space` with the distances of a matrix that is labelled by its samples or by their `groups`."""
    ids = space.ids
    row_of = {name: row for row, name in enumerate(matrix.ids)}
    names = max(ids, groups or ids, key=lambda names: sum(name in row_of for name in names))
    if absent := [sample for sample, name in zip(ids, names, strict=True) if name not in row_of]:
        raise InputError(
            f"it has no distances for {counted(len(absent), 'sample')}: {listed(absent)}.",
            file=matrix.source,
            hint=f"label its rows, now {listed(matrix.ids, 3)}, with every sample's ID or --group-by group; "
            "or leave those samples out with --exclude.",
        )
    rows = np.array([row_of[name] for name in names])
    distinct = rows[np.sort(np.unique(rows, return_index=True)[1])]
    _require_usable(matrix.values[np.ix_(distinct, distinct)], matrix.source)
    return replace(space, given=matrix.values, given_row=rows)
