"""Step 5: the PCs that the fitted model expects, and those it gives by chance with so many loci."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from genocarta.runtime.parallel import map_blocks
from genocarta.spatial.null.effective_loci import noise_edge
from genocarta.spatial.null.model import Model, centred

DRAWS = 100


@dataclass(frozen=True, eq=False)
class Draw:
    eigenvalues: np.ndarray
    cells: np.ndarray  #: (cells, axes) mean scores.
    within: np.ndarray  #: The part of each eigenvalue that lies between the samples of a cell.
    seed: np.random.SeedSequence  #: For that part.


@dataclass(frozen=True, kw_only=True, eq=False)
class Sampler:
    """All that it takes to draw maps. A *cell* is a member of the panel and those it stands in for."""

    spatial: np.ndarray  #: (cells, cells) covariance without the nugget.
    nugget: np.ndarray  #: The variance of a sample's own noise, in each cell.
    cell: np.ndarray  #: Each sample's cell.
    effective_loci: float

    @classmethod
    def of(cls, model: Model, cell: np.ndarray, effective_loci: float) -> Self:
        nugget = model.nugget * model.family.noise
        return cls(spatial=centred(model.spatial), nugget=nugget, cell=cell, effective_loci=effective_loci)

    @cached_property
    def _sizes(self) -> np.ndarray:
        return np.bincount(self.cell)

    @cached_property
    def _axes(self) -> tuple[np.ndarray, np.ndarray]:
        """Eigenvalues of the samples' covariance, largest first, and its unit eigenvectors by cell."""
        sizes = self._sizes
        centring = np.sqrt(sizes)[:, None] * (np.eye(len(sizes)) - sizes / sizes.sum())
        covariance = centring @ (self.spatial + np.diag(self.nugget / sizes)) @ centring.T
        values, vectors = np.linalg.eigh(covariance)
        return np.maximum(values[:0:-1], 0), vectors[:, :0:-1] / np.sqrt(sizes)[:, None]

    def expected(self) -> np.ndarray:
        """(cells, cells - 1) scores with endless loci."""
        values, vectors = self._axes
        return vectors * np.sqrt(values)

    def draws(self, axes: int, seed: np.random.SeedSequence, count: int = DRAWS) -> list[Draw]:
        values, vectors = self._axes
        loci = max(round(self.effective_loci), axes)
        rank = min(len(values), loci)

        def draw(seed: np.random.SeedSequence) -> Draw:
            # Bartlett's triangle has the products of a whole matrix of loci, in far fewer numbers.
            rng = np.random.default_rng(seed)
            triangle = np.tril(rng.standard_normal((len(values), rank)), -1)
            np.fill_diagonal(triangle, np.sqrt(rng.chisquare(loci - np.arange(rank))))
            factor = np.sqrt(values / loci)[:, None] * triangle
            found, mixtures = np.linalg.eigh(factor.T @ factor)
            leading = slice(-1, -axes - 1, -1)
            scores = vectors @ (factor @ mixtures[:, leading])
            eigenvalues = self._with_noise_in_cells(found[leading])
            return Draw(eigenvalues, scores, eigenvalues - found[leading], seed.spawn(1)[0])

        return list(map_blocks(draw, seed.spawn(count), "Drawing from the null"))

    def _with_noise_in_cells(self, values: np.ndarray) -> np.ndarray:
        """Eigenvalues as the contrasts within cells inflate them, by the formula for a spiked covariance."""
        hidden = (len(self.cell) - len(self._sizes)) / self.effective_loci
        if not hidden:
            return values
        nugget = self.nugget.mean()
        spikes = np.maximum(values / nugget, np.sqrt(noise_edge(len(self.cell), self.effective_loci)))
        return nugget * spikes * (1 + hidden / (spikes - 1))

    def scores(self, draw: Draw, axes: int, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The scores of the samples in `rows`: their cell's, with the noise that tells its samples apart."""
        cell, hidden = self.cell[rows], max(1, len(self.cell) - len(self._sizes))
        spread = np.sqrt(np.outer(1 - 1 / self._sizes[cell], draw.within[:axes] / hidden))
        return draw.cells[cell, :axes] + spread * np.random.default_rng(draw.seed).standard_normal(
            spread.shape
        )
