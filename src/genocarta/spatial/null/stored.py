"""A fitted null in an output folder, from which `compare` can draw maps later."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from genocarta.runtime.errors import InputError
from genocarta.spatial.null.draws import Sampler
from genocarta.spatial.null.space import Space

FILE = "spatial_null.npz"
#: Raise this when the arrays change, and keep reading every earlier version.
FORMAT_VERSION = 1


def _triangle(symmetric: np.ndarray) -> np.ndarray:
    return symmetric[np.tril_indices(len(symmetric))].astype(np.float32)


def _square(triangle: np.ndarray, size: int) -> np.ndarray:
    lower = np.zeros((size, size))
    lower[np.tril_indices(size)] = triangle
    return lower + np.tril(lower, -1).T


@dataclass(frozen=True, kw_only=True, eq=False)
class FittedNull:
    ids: tuple[str, ...]  #: The sampler's samples.
    locations: np.ndarray
    planar: bool
    sampler: Sampler

    @classmethod
    def of(cls, space: Space, sampler: Sampler) -> Self:
        """Rounded as it will be stored, so that a result and its folder give the same draws."""
        rounded = replace(sampler, spatial=_square(_triangle(sampler.spatial), len(sampler.nugget)))
        return cls(ids=space.ids, locations=space.locations, planar=space.planar, sampler=rounded)

    def save(self, folder: Path) -> None:
        sampler = self.sampler
        np.savez_compressed(
            folder / FILE,
            format_version=FORMAT_VERSION,
            ids=np.array(self.ids),
            locations=self.locations,
            planar=self.planar,
            spatial=_triangle(sampler.spatial),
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
        spatial = _square(arrays["spatial"], len(nugget))
        loci = float(arrays["effective_loci"])
        locations = arrays["locations"].reshape(len(ids), 2)
        whole = len(cell) == len(ids) and np.array_equal(np.unique(cell), np.arange(len(nugget)))
        if not (whole and np.isfinite(spatial).all() and (nugget > 0).all() and 0 < loci < np.inf):
            raise ValueError("The arrays disagree.")
        sampler = Sampler(spatial=spatial, nugget=nugget, cell=cell, effective_loci=loci)
        return cls(ids=ids, locations=locations, planar=bool(arrays["planar"]), sampler=sampler)
