"""Testing alleles against a phenotype under nested sets of covariates, on the samples called at each.

`shares` is float32 (alleles, samples), centred, with 0 for a missing call; `called` is 1 or 0 beside it.
A test returns the statistics and their two-sided P, each (models, alleles), with NaN where it fails.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from genocarta.kernels import logistic

#: With less than this share of its variance left, single precision cannot tell a variable from zero.
_NOTHING_LEFT = 1e-4


class Test(Protocol):
    def __call__(self, shares: np.ndarray, called: np.ndarray) -> tuple[np.ndarray, np.ndarray]: ...


def _design(covariates: np.ndarray) -> np.ndarray:
    """Uncorrelated rows of mean square 1, whose first k + 1 span a constant and the first k covariates."""
    columns = np.column_stack([np.ones(len(covariates)), covariates - covariates.mean(axis=0)])
    return np.linalg.qr(columns)[0].T * np.sqrt(len(covariates))


class Linear:
    """The t test of least squares. One elimination serves every model in `sizes`, its covariates' count."""

    def __init__(self, phenotype: np.ndarray, covariates: np.ndarray, sizes: Sequence[int]) -> None:
        terms = np.vstack([_design(covariates), (phenotype - phenotype.mean()) / phenotype.std()])
        self.sizes, self.whole = list(sizes), terms @ terms.T
        self.terms = terms.astype(np.float32)

    @cached_property
    def _each_sample(self) -> np.ndarray:
        """What each sample adds to the upper half of `whole`, and a missing call takes away."""
        return np.vstack([term * self.terms[row:] for row, term in enumerate(self.terms)])

    def _products(self, shares: np.ndarray, called: np.ndarray) -> np.ndarray:
        """Sums of products of the terms, the phenotype and the allele; (rows, rows, alleles), upper half."""
        count = len(self.terms)
        sums = np.zeros((count + 1, count + 1, len(shares)))
        sums[:-1, :-1] = self.whole[:, :, None]
        sums[:-1, -1], sums[-1, -1] = (shares @ self.terms.T).T, np.einsum("ij,ij->i", shares, shares)
        if called.min() == 0:
            rows, columns = np.triu_indices(count)
            sums[rows, columns] -= ((1 - called) @ self._each_sample.T).T
        return sums

    def __call__(self, shares: np.ndarray, called: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        from scipy.special import stdtr

        sums = self._products(shares, called)
        samples, allele_spread = np.rint(sums[0, 0]), sums[-1, -1].copy()
        freedom, least = samples - 1, _NOTHING_LEFT * samples
        found = []
        for term in range(max(self.sizes) + 1):
            usable = sums[term, term] > least
            factors = sums[term] / np.where(usable, sums[term, term], np.inf)
            for row in range(term + 1, len(sums)):
                sums[row, row:] -= factors[row] * sums[term, row:]
            freedom = freedom - usable
            if term in self.sizes:
                phenotype, both, allele = sums[-2, -2], sums[-2, -1], sums[-1, -1]
                allele = np.where(allele > _NOTHING_LEFT * allele_spread, allele, np.nan)
                residual = np.maximum(phenotype - both**2 / allele, 1e-7 * samples)
                left = np.where((phenotype > least) & (freedom > 0), freedom, np.nan)
                t = both * np.sqrt(left / (allele * residual))
                found.append((t, 2 * stdtr(left, -np.abs(t))))
        statistics, p_values = np.stack(found, axis=1)
        return statistics, p_values


def _without_loci(design: np.ndarray, case: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """The slopes and risks from the covariates alone; None if they separate cases from controls."""
    slopes = np.zeros(len(design))
    for _ in range(2 * logistic.MOST_STEPS):
        risk = (1 + np.tanh(slopes @ design / 2)) / 2
        step = np.linalg.lstsq((design * risk * (1 - risk)) @ design.T, design @ (case - risk))[0]
        if np.abs(case - risk).max() < 0.5:
            break
        if np.abs(step).max() < 1e-6:
            return slopes, risk
        slopes += step
    return None


class Logistic:
    """The Wald test of a logistic regression, for a phenotype of 0 and 1."""

    def __init__(self, phenotype: np.ndarray, covariates: np.ndarray, sizes: Sequence[int]) -> None:
        design = _design(covariates)
        self.case = phenotype
        self.models = [(design[: size + 1], _without_loci(design[: size + 1], phenotype)) for size in sizes]

    def _start(
        self, design: np.ndarray, slopes: np.ndarray, risk: np.ndarray, shares: np.ndarray, called: np.ndarray
    ) -> np.ndarray:
        """Newton's first step away from the fit without loci, which is close enough to save most others."""
        weight, residual = risk * (1 - risk), self.case - risk
        inverse = np.linalg.pinv((design * weight) @ design.T)
        products = shares @ np.vstack([design * weight, residual]).T.astype(np.float32)
        overlap, score = products[:, :-1], products[:, -1]
        shift, trade = called @ (design * residual).T.astype(np.float32) @ inverse, overlap @ inverse
        information = np.square(shares) @ weight.astype(np.float32) - (overlap * trade).sum(axis=1)
        slope = np.clip((score - (overlap * shift).sum(axis=1)) / np.maximum(information, 1e-9), -2, 2)
        return np.column_stack([slopes + shift - trade * slope[:, None], slope])

    def __call__(self, shares: np.ndarray, called: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        from scipy.special import ndtr

        z = np.full((len(self.models), len(shares)), np.nan)
        chunked = logistic.in_chunks(shares), logistic.in_chunks(called)
        for row, (design, fit) in enumerate(self.models):
            if fit:
                z[row] = logistic.wald(design, self.case, *chunked, self._start(design, *fit, shares, called))
        return z, 2 * ndtr(-np.abs(z))
