"""A fitted null in an output folder, from which `compare` can draw maps later."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from genocarta.runtime.errors import InputError
from genocarta.spatial.null.draws import Sampler

FILE = "spatial_null.npz"
#: Raise this when the arrays change, and keep reading every earlier version.
FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedNull:
    ids: tuple[str, ...]  #: The sampler's samples.
    locations: np.ndarray
    planar: bool
    sampler: Sampler

    def save(self, folder: Path) -> None:
        sampler = self.sampler
        np.savez_compressed(
            folder / FILE,
            format_version=FORMAT_VERSION,
            ids=np.array(self.ids),
            locations=self.locations,
            planar=self.planar,
            spatial=sampler.spatial[np.tril_indices(len(sampler.nugget))].astype(np.float32),
            nugget=sampler.nugget,
            cell=sampler.cell.astype(np.int32),
            effective_loci=sampler.effective_loci,
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / FILE
        try:
            with path.open("rb") as stream, np.load(stream, allow_pickle=False) as arrays:
                version = int(arrays["format_version"])
                if version <= FORMAT_VERSION:
                    return cls._from_arrays(dict(arrays))
        except (OSError, EOFError, BadZipFile, ZlibError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                "this is not a whole fitted null.",
                file=path,
                hint="make the folder again with `genocarta run`.",
            ) from error
        raise InputError(
            f"it has format version {version}, and this release reads up to {FORMAT_VERSION}.",
            file=path,
            hint="upgrade genocarta.",
        )

    @classmethod
    def _from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        ids, nugget, cell = tuple(arrays["ids"].tolist()), arrays["nugget"], arrays["cell"].astype(np.intp)
        spatial = np.zeros((len(nugget), len(nugget)))
        spatial[np.tril_indices(len(nugget))] = arrays["spatial"]
        spatial += np.tril(spatial, -1).T
        loci = float(arrays["effective_loci"])
        locations = arrays["locations"].reshape(len(ids), 2)
        whole = len(cell) == len(ids) and np.array_equal(np.unique(cell), np.arange(len(nugget)))
        if not (whole and np.isfinite(spatial).all() and (nugget > 0).all() and 0 < loci < np.inf):
            raise ValueError("The arrays disagree.")
        sampler = Sampler(spatial=spatial, nugget=nugget, cell=cell, effective_loci=loci)
        return cls(ids=ids, locations=locations, planar=bool(arrays["planar"]), sampler=sampler)
