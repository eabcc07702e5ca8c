"""What an ordination gives."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from genocarta.data.map import Map
from genocarta.ordination.loadings import Loadings


@dataclass(frozen=True, kw_only=True)
class TracyWidom:
    """Patterson, Price & Reich's (2006) test of one axis against no structure."""

    statistic: float
    p_value: float
    effective_loci: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Ordination:
    method: str  #: "pca" or "mds".
    eigenvalues: np.ndarray  #: One per axis, largest first; on the scale of plink2 or of cmdscale.
    variance_explained: np.ndarray  #: Each eigenvalue over the trace.
    scale: str | None = None  #: How PCA scaled each locus.
    missing: str | None = None  #: How PCA treated missing calls.
    metric: str | None = None  #: The distance that MDS was made from, if genocarta computed it.
    correction: str | None = None  #: "lingoes" or "cailliez", if one was applied to the distances.
    correction_constant: float | None = None
    #: The negative eigenvalues' share of the sum of absolute ones, before any correction. It is an
    #: estimate where the axes were found by iteration.
    negative_share: float | None = None
    #: |K u - eigenvalue u| / eigenvalue for each axis, where the axes were found by iteration.
    residuals: np.ndarray | None = None
    tracy_widom: tuple[TracyWidom, ...] | None = None  #: Per axis, where the whole spectrum was computed.
    warnings: tuple[str, ...] = field(default=(), repr=False)
    #: Of a PCA. They cost half a sweep over the calls, once, when first asked for.
    loadings: Callable[[], Loadings] | None = field(default=None, repr=False)
    map: Map = field(repr=False)  #: Eigenvectors times the root of their eigenvalue.
