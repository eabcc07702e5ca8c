"""The same ordination again on part of the samples, reusing the work done on all of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genocarta.data.map import Map
from genocarta.ordination.eigen import warm_start
from genocarta.ordination.mds import classical_mds
from genocarta.ordination.method import Method, PcaMethod
from genocarta.ordination.pca import principal_components
from genocarta.quality.filters import Screened


@dataclass(frozen=True, eq=False)
class Redo:
    whole: Screened  #: With every locus that any part might use.
    method: Method
    full: Map  #: The map of all its samples, in order. A part's axes are sought from there.
    dims: int
    sums: np.ndarray | None  #: Those behind the distances among all the samples, for MDS.

    @classmethod
    def of(cls, whole: Screened, method: Method, full: Map | None, dims: int) -> Self:
        if isinstance(method, PcaMethod):
            everyone = np.arange(len(whole.used.ids))
            return cls(whole, method, full or method.ordinate(whole.restricted(everyone)).map, dims, None)
        sums = method.distance.sums(whole.used)
        full = (
            full
            or classical_mds(
                method.distance.matrix(whole.used, sums)[0], axes=method.axes, correction="none"
            ).map
        )
        return cls(whole, method, full, dims, sums)

    def map_of(self, rows: np.ndarray, part: Screened) -> Map:
        """`part` holds these `rows` of the whole, at some of its loci."""
        method, start = self.method, warm_start(self.full.with_samples(rows))
        if isinstance(method, PcaMethod):
            return principal_components(
                part, pcs=self.dims, scale=method.scale, missing=method.missing, start=start
            ).map
        # A distance does not depend on who else is there, so only the loci that were dropped need work.
        dropped = self.whole.used.with_samples(rows).with_loci(~part.used.held())
        if self.sums is None or dropped.n_loci >= part.used.n_loci:
            sums = method.distance.sums(part.used)
        else:
            sums = self.sums.take(rows, axis=1).take(rows, axis=2)
            sums -= method.distance.sums(dropped) if dropped.n_loci else 0
        distances = method.distance.matrix(part.used, sums)[0]
        return classical_mds(distances, axes=self.dims, correction=method.correction, start=start).map
