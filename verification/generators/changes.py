"""What can be done to a study: each function returns a changed one."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from generators.study import Study


def with_migrants(study: Study, rng: Generator, count: int) -> Study:
    """Some samples are recorded at another's site, half the width of the habitat from their own."""
    places, half = study.places.copy(), np.ptp(study.places, axis=0).max() / 2
    migrants = rng.choice(len(places), count, replace=False)
    for row in migrants:
        distances = np.linalg.norm(study.places - study.places[row], axis=1)
        places[row] = study.places[np.abs(distances - half - rng.normal(0, 0.1, len(places))).argmin()]
    return replace(study, places=places, migrants=tuple(migrants.tolist()))


def with_batch(study: Study, rng: Generator, share_of_loci: float, share_of_calls: float = 1) -> Study:
    """At some loci, the calls of three tenths of the samples are off by one copy, all in one direction."""
    batch, loci = rng.random(len(study.places)) < 0.3, rng.random(len(study.calls)) < share_of_loci
    calls, cells = study.calls.copy(), np.ix_(loci, batch)
    towards = rng.choice([-1, 1], (loci.sum(), 1))
    calls[cells] = np.clip(calls[cells] + towards * (rng.random(calls[cells].shape) < share_of_calls), 0, 2)
    return replace(study, calls=calls)


def with_linked_block(study: Study, rng: Generator, share_of_loci: float) -> Study:
    """A run of loci follows one common inversion, each with a tenth of its calls at random."""
    length, frequency = round(share_of_loci * len(study.calls)), rng.uniform(0.2, 0.5)
    shape, start = (length, len(study.places)), rng.integers(len(study.calls) - length)
    calls = study.calls.copy()
    calls[start : start + length] = np.where(
        rng.random(shape) < 0.1, rng.binomial(2, frequency, shape), rng.binomial(2, frequency, shape[1])
    )
    return replace(study, calls=calls)


def with_gaps(study: Study, rng: Generator, rates: np.ndarray) -> Study:
    """Calls go missing at `rates`: one for each sample, or for each call."""
    return replace(study, calls=np.where(rng.random(study.calls.shape) < rates, np.int8(-1), study.calls))


def with_two_panels(study: Study, rng: Generator) -> Study:
    """The western samples lack half of the loci."""
    west = study.places[:, 0] < np.median(study.places[:, 0])
    return with_gaps(study, rng, np.outer(rng.random(len(study.calls)) < 0.5, west))


def with_inbreeding(study: Study, rng: Generator, most: float) -> Study:
    """Each sample has its own inbreeding coefficient, from 0 to `most`."""
    shape = study.calls.shape
    lost = (study.calls == 1) & (rng.random(shape, np.float32) < rng.uniform(0, most, shape[1]))
    return replace(study, calls=np.where(lost, 2 * rng.integers(2, size=shape, dtype=np.int8), study.calls))


def as_bands(study: Study, loci: int) -> Study:
    return replace(study, calls=2 * (study.calls[:loci] > 0).astype(np.int8), kind="bands")
