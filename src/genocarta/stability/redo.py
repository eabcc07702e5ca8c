"""The same ordination again on part of the samples, reusing the work done on all of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genocarta.data.map import Map
from genocarta.ordination import pairwise
from genocarta.ordination.eigen import warm_start
from genocarta.ordination.mds import classical_mds
from genocarta.ordination.method import Method, PcaMethod
from genocarta.ordination.pca import SAMPLES_PER_RANK, Warm, principal_components
from genocarta.quality.filters import Screened
from genocarta.quality.overlap import THIN_LOCI, joint_calls

#: The loci that pairs share are counted afresh for a part that gains or loses more than this share of loci.
MOST_LOCI_CHANGED = 0.05


@dataclass(frozen=True, eq=False)
class Gaps:
    """How calls go missing in all the samples, if they do so independently."""

    screened: Screened
    reciprocals: pairwise.Reciprocals

    @classmethod
    def of(cls, screened: Screened) -> Self | None:
        landmarks = pairwise.choose_landmarks(screened.calls, screened.used.ids)
        joint = joint_calls(screened.used, landmarks)
        if len(screened.calls) <= SAMPLES_PER_RANK or joint.min() < THIN_LOCI:
            return None
        reciprocals = pairwise.approximate(joint, landmarks, screened.calls)
        return cls(screened, reciprocals) if reciprocals.rank == 1 else None

    def for_part(self, rows: np.ndarray, part: Screened) -> pairwise.Reciprocals | None:
        before = self.screened.used
        if np.count_nonzero(part.used.held() != before.held()) > MOST_LOCI_CHANGED * before.n_loci:
            return None
        growth = part.calls / self.screened.calls[rows]
        return self.reciprocals.rescaled(rows, growth * np.sqrt(before.n_loci / part.used.n_loci))


@dataclass(frozen=True, eq=False)
class Redo:
    whole: Screened  #: With every locus that any part might use.
    method: Method
    full: Map  #: The map of all its samples, in order. A part's axes are sought from there.
    dims: int
    sums: np.ndarray | None = None  #: Those behind the distances among all the samples, for MDS.
    gaps: Gaps | None = None  #: For PCA.

    @classmethod
    def of(cls, whole: Screened, method: Method, full: Map | None, dims: int) -> Self:
        if isinstance(method, PcaMethod):
            everyone = whole.restricted(np.arange(len(whole.used.ids)))
            return cls(whole, method, full or method.ordinate(everyone).map, dims, gaps=Gaps.of(everyone))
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
            warm = Warm(start, self.gaps.for_part(rows, part) if self.gaps else None)
            return principal_components(
                part, pcs=self.dims, scale=method.scale, missing=method.missing, warm=warm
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
