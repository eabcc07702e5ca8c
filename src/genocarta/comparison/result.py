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


@dataclass(frozen=True, kw_only=True, eq=False)
class Procrustes:
    t: float  #: Similarity, from 0 to 1 (the same shape).
    D: float  #: 1 - t squared; equation 6 of Wang et al. (2010).
    p_value: float | None  #: Never zero. None if no permutation was asked for.
    permutations: int  #: Arrangements tried.
    exceedances: int  #: Those that reached the observed t.
    exact: bool  #: Whether every arrangement was tried.
    permuted: int  #: How many sites, groups or points changed places.
    level: str  #: What was fitted: "site", "group" or "individual".
    n: int  #: How many of those.
    dims: int  #: Axes of the map that were fitted.
    scale: float
    rotation_degrees: float | None  #: Counterclockwise, after negating the first axis if `reflection`.
    reflection: bool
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
