"""What the spatial null gives."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from genocarta.data.map import Map
from genocarta.geography.distances import distance_between

if TYPE_CHECKING:
    from genocarta.spatial.null.stored import FittedNull

STRONG, MODERATE = "strong departure", "moderate departure"
CONSISTENT, NOISE = "consistent with distance decay", "noise"
REGION, FEW_SAMPLES, SPATIAL_BREAK, NOT_SPATIAL = (
    "genomic region",
    "few samples",
    "spatial break",
    "not spatial",
)


@dataclass(frozen=True, kw_only=True)
class Anisotropy:
    axis_degrees: float  #: The axis along which similarity reaches farthest, clockwise from north or from y.
    ratio: float  #: How many times farther it reaches there than across; from 1 to 4.


@dataclass(frozen=True, kw_only=True)
class Region:
    """A stretch of the genome, to the nearest hundredth of the loci."""

    first_locus: str
    first_chromosome: str
    first_position: int
    last_locus: str
    last_chromosome: str
    last_position: int


@dataclass(frozen=True, kw_only=True)
class Component:
    pc: int  #: Counted from 1.
    #: How many times larger the fitted spatial covariance must be to account for the PC; 0.25 to 1,024.
    excess: float | None
    verdict: str | None  #: None, like `excess`, where the verdicts are withheld.
    hint: str | None = None  #: For a departure.
    samples: tuple[str, ...] = ()  #: For the hint "few samples".
    region: Region | None = None  #: For the hint "genomic region".
    eigenvalue: float
    eigenvalue_range: tuple[float, float]  #: The middle 95% of draws from the null.

    @property
    def departs(self) -> bool:
        return self.verdict in (STRONG, MODERATE)


@dataclass(frozen=True, kw_only=True, eq=False)
class ExpectedT:
    """A Procrustes similarity beside what draws from the null give."""

    observed: float
    median: float
    range: tuple[float, float]  #: The middle 95% of the draws.
    share_below: float  #: The share of the draws with a lower t than that observed.
    draws: np.ndarray = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Misplaced:
    sample: str
    gain: float  #: The share of the error in predicting its genotypes that the best site saves over home.
    best_site: str  #: Named by a sample from there.
    best_location: tuple[float, float]  #: Longitude and latitude, or x and y.
    distance: float  #: From its own site: in km, or in the units of the plane.


@dataclass(frozen=True, kw_only=True, eq=False)
class Screen:
    """The site that each sample fits best. Arrays have a row for each."""

    ids: tuple[str, ...]
    locations: np.ndarray
    planar: bool
    gain: np.ndarray
    best: np.ndarray  #: The row of a sample at that site; its own, if no distant site fits better.
    flagged: np.ndarray

    @property
    def distances(self) -> np.ndarray:
        return distance_between(self.locations, self.locations[self.best], self.planar)

    @property
    def ranking(self) -> np.ndarray:
        """The rows by gain, with the flagged first."""
        return np.lexsort((np.array(self.ids), -self.gain, ~self.flagged))

    def misplaced(self) -> tuple[Misplaced, ...]:
        distances = self.distances
        return tuple(
            Misplaced(
                sample=self.ids[row],
                gain=float(self.gain[row]),
                best_site=self.ids[self.best[row]],
                best_location=tuple(self.locations[self.best[row]].tolist()),
                distance=float(distances[row]),
            )
            for row in self.ranking[: self.flagged.sum()]
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class SpatialNull:
    effective_loci: float  #: How many independent loci the data are worth.
    components: tuple[Component, ...]
    misplaced: tuple[Misplaced, ...]  #: The flagged samples, by gain. `screen` has everyone.
    withheld: str | None  #: Why there are no verdicts, if there are none.
    anisotropy: Anisotropy | None  #: None along a line, or with the user's own distances.
    expected_t: ExpectedT  #: Against geography.
    t_with_expected_map: ExpectedT
    samples: int  #: How many samples, or populations, had a usable location.
    fitted_on: int  #: How many of those the null was fitted on.
    distances: str | None  #: The source of the user's own distances.
    expected: Map = field(repr=False)  #: Expected PCs, each turned to face the observed one.
    screen: Screen = field(repr=False)
    fitted: "FittedNull" = field(repr=False)

    def save(self, folder: Path) -> None:
        self.fitted.save(folder)
