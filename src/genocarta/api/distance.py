"""`distance`."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from genocarta.api.command import command
from genocarta.api.ordinate import described, select
from genocarta.api.result import Result
from genocarta.api.study import read_study
from genocarta.data.distances import DistanceMatrix
from genocarta.io.writers.distances import write_distances
from genocarta.io.writers.tables import Columns
from genocarta.ordination.method import EVERY_LOCUS, choose_distance
from genocarta.report.distances import distance_section
from genocarta.runtime.options.commands import DistanceOptions
from genocarta.runtime.provenance import Provenance


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class DistanceResult(Result):
    metric: str
    distances: DistanceMatrix = field(repr=False)

    def frames(self) -> dict[str, Columns]:
        ids = self.distances.ids
        square = {
            "" if "sample" in ids else "sample": ids,
            **dict(zip(ids, self.distances.values, strict=True)),
        }
        return {"distances": square, **self.tables()}

    def write_data(self, folder: Path) -> None:
        super().write_data(folder)
        write_distances(self.distances, folder, binary=self.provenance.options["binary"])


def as_distances(source: Any) -> Any:
    """The result of `distance`, or its output folder, stands for its matrix."""
    if isinstance(source, str | os.PathLike):
        inside = (Path(source, name) for name in ("distances.tsv", "distances.npy"))
        return next(filter(os.path.isfile, inside), source)
    return source.distances if isinstance(source, DistanceResult) else source


@command(DistanceOptions)
def distance(options: DistanceOptions, provenance: Provenance) -> DistanceResult:
    """Compute genetic distances between samples or populations, on the loci called in both of each pair.

    The matrix is the result's `distances`.
    """
    study = read_study(options, need_coordinates=False)
    chosen = choose_distance(options, study.genotypes.kind)
    screened, roster = select(study, options, EVERY_LOCUS, placing=False)
    distances, warnings = chosen.matrix(screened.used)
    result = described(study, screened, roster, provenance).adding(
        distance_section(distances, chosen), warnings=warnings
    )
    return result.becoming(DistanceResult, metric=chosen.metric, distances=distances)
