"""Whether two studies' maps are more alike than their shared geography alone would make them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from genocarta.data.groups import NO_GROUP, group_means, renumbered
from genocarta.geography.distances import as_vectors
from genocarta.geography.sites import find_sites
from genocarta.kernels.neighbours import diameter
from genocarta.spatial.null.result import ExpectedT
from genocarta.spatial.null.similarity import BEND_FROM_EXPECTED, beside_draws
from genocarta.spatial.null.stored import FittedNull

#: A random bend is a mixture of the compared axes and of so many more.
_BENDING_AXES = 8
#: On lattices the leading PCs are a little larger than the model's, and so as clean as with more loci.
_CLEANER = 1.1
#: Two studies may place one group this share of their diameter apart.
_SAME_PLACE = 0.05


@dataclass(frozen=True, kw_only=True, eq=False)
class SharedHistory:
    t: ExpectedT  #: The observed similarity, beside that of independent draws from the two nulls.
    p_value: float  #: The chance that such draws are as alike.
    n: int  #: The sites, groups or samples that the two have in common.


@dataclass(frozen=True, kw_only=True, eq=False)
class Side:
    """One study. Arrays have a row for each sample of its null."""

    null: FittedNull
    scores: np.ndarray  #: Its PCs, from the first.
    axes: Sequence[int]  #: Those that are compared.
    point: np.ndarray  #: The point of the comparison that each sample is averaged into, or NO_GROUP.


def common_sites(first: FittedNull, second: FittedNull) -> tuple[np.ndarray, np.ndarray]:
    """A site label for each sample of either study; NO_GROUP where the other has no sample."""
    locations = np.vstack([first.locations, second.locations])
    precedence = np.argsort(np.lexsort(locations.T))
    ours, theirs = np.split(find_sites(locations, first.planar, precedence), [len(first.ids)])
    return in_both(ours, theirs)


def paired_by_id(first: FittedNull, second: FittedNull) -> bool:
    """Whether most IDs name the same sample or group in both. Two species may both be numbered from 1."""
    shared, ours, theirs = np.intersect1d(first.ids, second.ids, return_indices=True)
    if 2 * len(shared) <= min(len(first.ids), len(second.ids)):
        return False
    here, there = (as_vectors(each.locations, each.planar) for each in (first, second))
    gaps = np.linalg.norm(here[ours] - there[theirs], axis=1)
    return bool(np.quantile(gaps, 0.9) <= _SAME_PLACE * diameter(here))


def in_both(ours: np.ndarray, theirs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels that both have, numbered without gaps."""
    labels = np.concatenate([ours, theirs])
    labels = renumbered(np.where(np.isin(labels, np.intersect1d(ours, theirs)), labels, NO_GROUP), labels)
    return labels[: len(ours)], labels[len(ours) :]


def _unit(maps: np.ndarray) -> np.ndarray:
    maps = maps - maps.mean(axis=1, keepdims=True)
    return maps / np.maximum(np.linalg.norm(maps, axis=(1, 2), keepdims=True), 1e-300)


def _similarities(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """t between each of two stacks of (points, axes) maps that are centred and of unit size."""
    products = np.tensordot(ours, theirs, (1, 1)).transpose(0, 2, 1, 3)
    return np.minimum(np.linalg.svd(products, compute_uv=False).sum(axis=-1), 1)


def _maps(side: Side, seed: np.random.SeedSequence) -> np.ndarray:
    """The observed map, and then maps with a history of their own; (maps, points, axes).

    A map that departs from its null would match no draw, and so could never be shown to share anything.
    So the draws are bent as far as the observed map is beyond the null's range, each in a random way.
    """
    sampler, count = side.null.sampler, max(side.axes) + 1
    sampler = replace(sampler, effective_loci=_CLEANER * sampler.effective_loci)
    expected = group_means(sampler.expected()[:, : count + _BENDING_AXES][sampler.cell], side.point)
    drawn = (sampler.scores(draw, count) for draw in sampler.draws(count, seed))
    maps = _unit(
        np.array([group_means(scores[:, side.axes], side.point) for scores in (side.scores, *drawn)])
    )
    angles = np.arccos(_similarities(maps, _unit(expected[None, :, side.axes])))[:, 0]
    allowed = np.quantile(angles[1:], 0.975) ** 2 + (2 * BEND_FROM_EXPECTED) ** 2
    bend = np.sqrt(max(angles[0] ** 2 - allowed, 0))
    mixtures = np.random.default_rng(seed).standard_normal((len(maps) - 1, expected.shape[1], len(side.axes)))
    maps[1:] = _unit(np.cos(bend) * maps[1:] + np.sin(bend) * _unit(expected @ mixtures))
    return maps


def shared_history(first: Side, second: Side, seed: int) -> SharedHistory:
    """Test t against every pairing of a draw from one null with a draw from the other."""
    ours, theirs = map(_maps, (first, second), np.random.SeedSequence(seed).spawn(2))
    t = _similarities(ours, theirs)
    observed, drawn = float(t[0, 0]), t[1:, 1:]
    # The pairs reuse the draws, so P claims no more than one round of them can resolve.
    p_value = (1 + len(drawn) * np.mean(drawn >= observed)) / (1 + len(drawn))
    return SharedHistory(t=beside_draws(observed, drawn), p_value=float(p_value), n=ours.shape[1])
