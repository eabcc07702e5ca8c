"""What a tested Procrustes fit gives."""

from dataclasses import dataclass, field

import numpy as np

from genocarta.comparison.alignment import Alignment
from genocarta.comparison.procrustes import Transform


@dataclass(frozen=True)
class Position:
    longitude: float
    latitude: float


@dataclass(frozen=True)
class Cut:
    """The similarity when the world is cut open at one meridian."""

    longitude: float
    t: float


@dataclass(frozen=True, kw_only=True)
class Robust:
    t: float  #: With each point weighted by how well it fits. Always flattering, and not tested.
    outliers: tuple[str, ...]  #: The IDs that got no weight.


@dataclass(frozen=True, kw_only=True, eq=False)
class Procrustes:
    t: float  #: Similarity, from 0 to 1 (the same shape).
    D: float  #: 1 - t squared; equation 6 of Wang et al. (2010).
    tested_t: float | None = None  #: What P is for: t with each permuted unit at its mean position.
    p_value: float | None  #: Never zero. None if no permutation was asked for.
    p_approximate: float | None = None  #: From a fitted curve, where no arrangement reached t.
    permutations: int  #: Arrangements tried.
    exceedances: int  #: Those that reached the observed t.
    exact: bool  #: Whether every arrangement was tried.
    permuted: int  #: How many sites, groups or points changed places.
    strata: int = 1  #: They changed places only within this many strata.
    level: str  #: What was fitted: "site", "group" or "individual".
    n: int  #: How many of those.
    dims: int  #: Axes of the map that were fitted.
    target_dims: int = 2
    projected: bool = False  #: Whether further axes were projected away, not matched to zeros.
    scale: float
    rotation_degrees: float | None  #: Counterclockwise, after negating the first axis if `reflection`.
    reflection: bool
    robust: Robust | None = None  #: If set, the transform is the robust one; t and P are not.
    projection: str | None = None  #: None on a plane or against another map.
    cut_longitude: float | None = None
    cuts: tuple[Cut, ...] = ()  #: Every cut tried; the best is kept.
    centroid: Position | None = None  #: The mean of the projected sites, projected back.
    transform: Transform = field(repr=False)  #: Applies the fit to other points.
    null_distribution: np.ndarray = field(repr=False)  #: t under each arrangement.
    alignment: Alignment = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class RV:
    """Escoufier's correlation between the same points, tested on the same arrangements."""

    coefficient: float
    p_value: float | None
    p_approximate: float | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Mantel:
    r: float  #: Over every pair of points.
    tested_r: float  #: What P is for: r with the mean distance between each two permuted units.
    p_value: float | None  #: One-sided, for a positive correlation.
    p_approximate: float | None
    correlation: str  #: "pearson" or "spearman".
    permutations: int
    exceedances: int
    exact: bool
    permuted: int  #: How many sites, groups or points changed places.
    n: int  #: Points.
    subset: bool = False  #: Whether those are a random part of a larger study.
    null_distribution: np.ndarray = field(repr=False)
    distances: tuple[np.ndarray, np.ndarray] = field(repr=False)  #: The two matrices, in the same order.
