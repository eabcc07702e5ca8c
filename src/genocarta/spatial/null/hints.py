"""Step 7: what a departure looks like. A hint describes a pattern and does not prove a cause."""

from dataclasses import dataclass

import numpy as np

from genocarta.ordination.covariance import column_spans
from genocarta.runtime.parallel import map_blocks
from genocarta.spatial.null.markers import Markers, Part
from genocarta.spatial.null.result import FEW_SAMPLES, NOT_SPATIAL, REGION, SPATIAL_BREAK, Region

#: A region: two neighbouring segments hold this share of the departure.
REGION_SHARE = 0.25
#: With fewer loci than this, two segments could hold that share by chance.
_LEAST_LOCI_FOR_REGION = 50
#: A few samples: setting up to `FEW` free removes this share of the departure.
FEW, FEW_SHARE = 3, 0.6
#: A spatial break: neighbours predict nearly all of the PC; or half, with errors in a minority of samples.
NEARLY_ALL, HALF, MINORITY = 0.87, 0.5, 0.3


@dataclass(frozen=True)
class Hint:
    kind: str
    rows: tuple[int, ...] = ()
    region: Region | None = None


def _loadings(part: Part, residuals: np.ndarray) -> np.ndarray:
    """The part's sum of squared loadings on each column of `residuals`."""
    rows = (each.to_array(span) for each in part.columns for span in column_spans(each, len(residuals)))
    return np.sum([np.square(each @ residuals).sum(axis=0) for each in rows], axis=0)


def _region(parts: list[Part]) -> Region:
    loci = parts[0].genotypes.loci
    order = loci.genome_order()
    held = np.concatenate([block.loci for part in parts for block in part.genotypes.blocks])
    first, last = order[np.isin(order, held)][[0, -1]]
    details = loci.details()
    chromosomes = [loci.chromosome_names[loci.chromosome[end]] for end in (first, last)]
    return Region(
        first_locus=details[first].name,
        first_chromosome=chromosomes[0],
        first_position=details[first].position,
        last_locus=details[last].name,
        last_chromosome=chromosomes[1],
        last_position=details[last].position,
    )


def few_samples(precision: np.ndarray, score: np.ndarray, surplus: float) -> tuple[int, ...]:
    """The samples that hold most of `surplus`, if a few do."""
    freed, removed = [], []
    for _ in range(FEW):
        gains = np.square(precision @ score) / np.maximum(precision.diagonal(), 1e-9 * precision.max())
        freed.append(row := int(gains.argmax()))
        removed.append(gains[row])
        precision = precision - np.outer(precision[row], precision[row]) / precision[row, row]
    if sum(removed) < FEW_SHARE * surplus:
        return ()
    return tuple(row for row, gain in zip(freed, removed, strict=True) if gain >= 0.15 * max(removed))


def is_spatial(precision: np.ndarray, score: np.ndarray) -> bool:
    """A barrier misleads a prediction from neighbours only beside it; a batch effect does so everywhere."""
    errors = precision @ score / precision.diagonal()
    predicted = 1 - np.square(errors).sum() / np.square(score).sum()
    surprises = np.square(errors) * precision.diagonal()
    share_of_samples = surprises.mean() ** 2 / np.square(surprises).mean()
    return predicted >= NEARLY_ALL or (predicted >= HALF and share_of_samples < MINORITY)


def hints_for(
    scores: np.ndarray, surpluses: np.ndarray, precision: np.ndarray, markers: Markers
) -> list[Hint]:
    """A hint for each column of `scores`, whose size is over the null's mean by its surplus."""
    residuals, segments = (precision @ scores).astype(np.float32), markers.segments
    loadings = np.array(list(map_blocks(lambda part: _loadings(part, residuals), segments)))
    pairs = (loadings[:-1] + loadings[1:]) / loadings.sum(axis=0)
    hints = []
    for score, surplus, shares, own in zip(scores.T, surpluses, pairs.T, loadings.T, strict=True):
        if shares.max() >= REGION_SHARE and len(segments) >= _LEAST_LOCI_FOR_REGION:
            pair = shares.argmax() + np.arange(2)
            carrying = pair[own[pair] >= 0.15 * own[pair].max()]
            hints.append(Hint(REGION, region=_region([segments[each] for each in carrying])))
        elif rows := few_samples(precision, score, surplus):
            hints.append(Hint(FEW_SAMPLES, rows))
        else:
            hints.append(Hint(SPATIAL_BREAK if is_spatial(precision, score) else NOT_SPATIAL))
    return hints
