"""Placing samples on axes that they did not shape, by least squares on the loci they have."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.groups import id_ranks
from genocarta.data.shares import Shares
from genocarta.ordination.loadings import Loadings, trailing_mean
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.progress import track

#: An axis of an MDS that is mostly noise is stretched by no more than this.
MAX_STRETCH = 2
#: Runs of neighbouring loci that are left out in turn to measure a position's uncertainty.
SEGMENTS = 50
#: With a call rate below this, the shrinkage is measured as well as modelled.
FEW_GAPS = 0.9
_CALIBRATING_SAMPLES = 200
_CELLS_AT_ONCE = 1 << 21


def unshrunk(placed: np.ndarray, scores: np.ndarray, trace: float) -> np.ndarray:
    """Newcomers' scores in an MDS, on the scale of the reference samples' `scores`.

    Part of each axis is the reference samples' own noise, about one typical trailing eigenvalue of it.
    A newcomer does not share that noise, so it is pulled towards the centre.
    """
    values = np.square(scores).sum(axis=0)
    return placed / np.maximum(1 - trailing_mean(values, trace, len(scores)) / values, 1 / MAX_STRETCH)


@dataclass(frozen=True, eq=False)
class Estimates:
    """Plain least-squares scores, with a row for each sample."""

    scores: np.ndarray
    covariances: np.ndarray  #: (samples, axes, axes)
    #: What corrects each score for shrinkage. It is less where it would magnify noise, so that
    #: newcomers spread as widely as their like among the reference.
    stretch: np.ndarray


def _normal_equations(source: Shares, loadings: Loadings, rows: np.ndarray) -> np.ndarray:
    """[V'V | V'z] over each sample's calls in `rows`, with V the loadings; (samples, axes, axes + 1)."""
    n, axes = source.n_samples, loadings.values.shape[1]
    equations = np.zeros((n, axes, axes + 1))
    for span in spans(len(rows), max(64, _CELLS_AT_ONCE // max(n, 256))):
        part = loadings.with_rows(rows[span])
        shares = source.of(part.locus, part.allele)
        called = (shares == shares).astype(np.float32)
        deviations = (np.fmax(shares, 0, out=shares) - part.centre[:, None]) * called
        equations[:, :, -1] += deviations.T @ (part.values * part.factor[:, None])
        for some in spans(axes, 10):
            products = (part.values[:, some, None] * part.values[:, None]).reshape(len(shares), -1)
            equations[:, some, :-1] += (called.T @ products).reshape(n, -1, axes)
    return equations


def _estimates(genotypes: Genotypes, loadings: Loadings) -> Estimates:
    segment = np.cumsum(np.diff(loadings.locus, prepend=-1) != 0) - 1
    segment = segment * SEGMENTS // (segment[-1] + 1)
    runs = np.split(np.arange(len(segment)), np.flatnonzero(np.diff(segment)) + 1)
    parts = np.array(list(map_blocks(partial(_normal_equations, Shares(genotypes), loadings), runs)))
    whole = parts.sum(axis=0)
    inverse = np.linalg.pinv(whole[..., :-1], rcond=1e-6, hermitian=True)
    scores = inverse @ whole[..., -1:]
    # How far each run pulls the scores. Their spread allows for linkage and for errors in the calls.
    pulls = (inverse @ (parts[..., -1:] - parts[..., :-1] @ scores))[..., 0].transpose(1, 2, 0)
    covariances = pulls @ pulls.swapaxes(1, 2) * len(runs) / max(1, len(runs) - 1)
    noise = np.sqrt(loadings.noise * np.abs(inverse.diagonal(axis1=1, axis2=2)))
    return Estimates(
        scores[..., 0],
        covariances,
        1 / np.minimum(np.hypot(noise, loadings.shrinkage), loadings.own_shrinkage),
    )


def least_squares(genotypes: Genotypes, loadings: Loadings) -> Estimates:
    """The rows of `loadings` refer to loci and alleles of `genotypes`, and neighbours should be adjacent."""
    everyone = np.arange(len(genotypes.ids))
    batches = spans(len(everyone), max(8, _CELLS_AT_ONCE // 10 // loadings.values.shape[1] ** 2))
    found = [
        _estimates(genotypes.with_samples(everyone[batch]), loadings)
        for batch in track(batches, "Placing samples", len(batches))
    ]
    return Estimates(*(np.concatenate([vars(each)[name] for each in found]) for name in vars(found[0])))


def calibrated(loadings: Loadings, reference: Genotypes, calls: np.ndarray, scores: np.ndarray) -> Loadings:
    """With the further shrinkage that many gaps bring, measured by placing reference samples themselves."""
    if calls.mean() >= FEW_GAPS * reference.n_loci:
        return loadings
    rows = np.argsort(id_ranks(reference.ids))[:: 1 + len(calls) // _CALIBRATING_SAMPLES]
    placed, true = least_squares(reference.with_samples(rows), loadings).scores, scores[rows]
    slopes = np.clip((placed * true).sum(axis=0) / (np.square(true).sum(axis=0) + 1e-30), 0.5, 1.5)
    return replace(loadings, shrinkage=loadings.shrinkage * slopes, own_shrinkage=slopes)


def place(genotypes: Genotypes, loadings: Loadings, inherited: np.ndarray, twins: np.ndarray) -> np.ndarray:
    """Scores on the reference samples' scale.

    `inherited` is the part of each that it shares, noise and all, with relatives among them. `twins` marks
    those that share everything.
    """
    found = least_squares(genotypes, loadings)
    scores = inherited + (found.scores - inherited * loadings.own_shrinkage) * found.stretch
    return np.where(twins[:, None], found.scores / loadings.own_shrinkage, scores)
