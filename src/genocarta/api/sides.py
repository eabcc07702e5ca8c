"""Either side of `compare` as a study, where it is more than a plain map."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from genocarta.api.fitting import sites_of
from genocarta.api.null import with_spatial_null
from genocarta.api.ordinate import ordinate
from genocarta.api.result import Result
from genocarta.api.study import read_study
from genocarta.io.genotypes import holds_genotypes
from genocarta.io.maps import read_map
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.comparisons import CompareOptions
from genocarta.runtime.options.null import NullOptions
from genocarta.runtime.provenance import Provenance
from genocarta.spatial.null import stored
from genocarta.spatial.null.stored import FittedNull


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class _Saved(Result):
    fitted: FittedNull | None = field(repr=False)


def _read_folder(folder: Path, provenance: Provenance) -> Result:
    if not (folder / "map.tsv").is_file():
        raise InputError(
            "this folder holds no map.tsv.",
            file=folder,
            hint="give the --out folder of `run`, `null` or `pca`.",
        )
    fitted = FittedNull.load(folder) if (folder / stored.FILE).exists() else None
    return _Saved(provenance=provenance, map=read_map(folder / "map.tsv"), fitted=fitted)


def _analysed(genotypes: Any, options: CompareOptions, provenance: Provenance) -> Result:
    """As `null` would by default. Without a sheet, or a second study, the map alone."""
    own_sheet = genotypes is options.to and options.to_samples is not None
    sheet = options.to_samples if own_sheet else options.samples
    given = {
        each.name: getattr(options, each.name) for each in fields(NullOptions) if hasattr(options, each.name)
    }
    given |= {"genotypes": genotypes, "samples": sheet}
    if genotypes is options.to:  # --exclude names samples of the first study.
        given |= {"exclude": (), "dims": options.to_dims or options.dims}
    chosen, judging = NullOptions(**given), sheet is not None and options.to is not None
    analysis = ordinate(read_study(chosen, need_coordinates=False), chosen, provenance)
    if not (judging and analysis.roster.sheet_for(analysis.screened.used.ids).located.any()):
        return analysis.result
    target = sites_of(analysis, chosen)
    return with_spatial_null(analysis.result.adding(warnings=target.warnings), analysis, target, chosen)


def read_side(source: Any, options: CompareOptions, provenance: Provenance) -> Result | None:
    """The study that `source` holds, or None if it is a plain map."""
    if isinstance(source, Result):
        return source
    if holds_genotypes(source):  # First, since some formats are folders.
        return _analysed(source, options, provenance)
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):  # noqa: PTH112 (Path.is_dir can raise)
        return _read_folder(Path(source), provenance)
    return None


def null_of(side: Result | None) -> FittedNull | None:
    if isinstance(side, _Saved):
        return side.fitted
    return side.spatial_null.fitted if side and side.spatial_null else None
