"""Signs that an axis reflects how samples were collected or typed, and not their ancestry."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from genocarta.data.groups import NO_GROUP, group_means, group_sizes, label_names
from genocarta.quality.balance import effective_sites

#: An axis follows a measure that explains this share of it, with a P below this over the axes tried.
FOLLOWS, SIGNIFICANCE = 0.3, 0.001
#: An axis is carried by up to this many samples, and one in twenty, if they hold this share of it.
FEW, CARRIED = 5, 0.5
#: Sampling is uneven if the effective sites are this share of them or less, and one has this many samples.
UNEVEN, CROWDED_SITE = 0.5, 10


@dataclass(frozen=True, kw_only=True)
class Finding:
    check: Literal["measure", "batch", "few samples", "sampling"]
    pc: int | None = None  #: Counted from 1.
    column: str | None = None  #: "call rate", or the sheet's column.
    #: What the column explains or the samples hold of the axis, or the largest site holds of the samples.
    share: float
    #: The share that the column explains of what a smooth surface over geography leaves.
    beyond_geography: float | None = None
    samples: tuple[str, ...] = ()  #: The few, or one from the largest site.
    sites: int | None = None
    effective_sites: float | None = None


def _surface(places: np.ndarray) -> np.ndarray:
    """The terms of a cubic trend surface, or of a plane if the samples are few."""
    x, y = ((places - places.mean(axis=0)) / places.std(axis=0).max()).T
    degree = 3 if len(places) >= 40 else 1
    return np.column_stack([x**a * y**b for a in range(degree + 1) for b in range(degree + 1 - a)])


def _unexplained(scores: np.ndarray, terms: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, int]:
    """Each axis's residual variance after `terms` and a mean for each label, and its degrees of freedom."""
    scores, terms = (each - group_means(each, labels)[labels] for each in (scores, terms))
    left, singular, _ = np.linalg.svd(terms, full_matrices=False)
    basis = left[:, singular > 1e-6]
    freedom = len(scores) - labels.max() - 1 - basis.shape[1]
    return np.square(scores - basis @ (basis.T @ scores)).sum(axis=0) / max(freedom, 1), freedom


def _explained(before: tuple[np.ndarray, int], after: tuple[np.ndarray, int]) -> np.ndarray:
    """The adjusted share of each axis's variance that went, or 0 where an F test puts it down to chance."""
    from scipy.special import fdtrc

    (whole, freedom), (rest, left) = before, after
    if not 0 < left < freedom:
        return np.zeros(len(whole))
    whole, rest = np.maximum(whole, 1e-200), np.maximum(rest, 1e-200)
    chance = fdtrc(freedom - left, left, np.maximum(whole * freedom / rest - left, 0) / (freedom - left))
    return np.where(chance < SIGNIFICANCE / len(whole), 1 - rest / whole, 0)


def following(
    scores: np.ndarray, places: np.ndarray, column: str, values: np.ndarray | tuple[str, ...]
) -> list[Finding]:
    """The axes that follow a measure (numbers, NaN for none) or a batch (names, empty for none)."""
    if isinstance(values, np.ndarray):
        known = np.isfinite(values)
        batches = np.zeros(known.sum(), int)
        measure = values[known, None] / (np.abs(values[known]).max(initial=0) or 1)
    else:
        batches = label_names(values)[0]
        known = batches != NO_GROUP
        batches, measure = batches[known], np.zeros((known.sum(), 1))
    if len(batches) < 3:
        return []
    scores, places, together = scores[known], places[known], np.zeros(len(batches), int)
    shares = _explained(_unexplained(scores, 0 * measure, together), _unexplained(scores, measure, batches))
    beyond = np.zeros(len(shares))
    located = np.isfinite(places).all(axis=1)
    if shares.max() >= FOLLOWS and located.any() and np.ptp(places[located], axis=0).any():
        scores, surface = scores[located], _surface(places[located])
        batches = np.unique(batches[located], return_inverse=True)[1]
        beyond = _explained(
            _unexplained(scores, surface, together[located]),
            _unexplained(scores, np.hstack([surface, measure[located]]), batches),
        )
    return [
        Finding(
            check="measure" if isinstance(values, np.ndarray) else "batch",
            pc=axis + 1,
            column=column,
            share=float(shares[axis]),
            beyond_geography=float(beyond[axis]),
        )
        for axis in np.flatnonzero(shares >= FOLLOWS).tolist()
    ]


def carried_by_few(scores: np.ndarray, ids: tuple[str, ...]) -> list[Finding]:
    found = []
    for axis, squares in enumerate(np.square(scores).T):
        top = np.argsort(-squares)[: min(FEW, len(ids) // 20)]
        held = np.cumsum(squares[top]) / squares.sum()
        if len(top) and held[-1] >= CARRIED:
            count = max(
                np.searchsorted(held, CARRIED) + 1, np.count_nonzero(squares[top] > squares.max() / 2)
            )
            names = tuple(ids[row] for row in top[:count])
            found.append(Finding(check="few samples", pc=axis + 1, share=held[count - 1], samples=names))
    return found


def uneven(sites: np.ndarray, ids: tuple[str, ...]) -> list[Finding]:
    sizes, effective = group_sizes(sites), effective_sites(sites)
    if effective > UNEVEN * len(sizes) or sizes.max() < CROWDED_SITE:
        return []
    member = min(ids[row] for row in np.flatnonzero(sizes[sites] == sizes.max()))
    share = sizes.max() / len(ids)
    return [
        Finding(check="sampling", share=share, samples=(member,), sites=len(sizes), effective_sites=effective)
    ]
