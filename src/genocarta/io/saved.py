"""analysis.npz: what `place` needs of a PCA. docs/placing.md describes the format.

Every later release must open every earlier version. A reader ignores entries that it does not know, so
VERSION rises only when the meaning of an entry changes.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from genocarta.data.loci import Loci
from genocarta.io.formats.locus_lines import Fields, list_loci
from genocarta.runtime.errors import InputError
from genocarta.runtime.version import __version__

FILE_NAME = "analysis.npz"
FORMAT, VERSION = "genocarta analysis", 1
#: Each array's dimensions. Those of one name have one length.
_SHAPES = {
    **dict.fromkeys(("locus", "allele", "centre", "factor", "variance"), ("rows",)),
    "values": ("rows", "axes"),
    **dict.fromkeys(("shrinkage", "own_shrinkage", "noise"), ("axes",)),
    "scores": ("samples", "axes"),
}
_GEOGRAPHY_SHAPES = {
    "matrix": ("axes", "2"),
    "offset": ("2",),
    "sites": ("fitted", "2"),
    "misfit": ("fitted",),
}
_REDO = "run `genocarta run` or `genocarta pca` again, with --out."


@dataclass(frozen=True, kw_only=True, eq=False)
class Saved:
    kind: str  #: Of the markers.
    ids: tuple[str, ...]  #: The reference points.
    loci: Loci
    arrays: Mapping[str, np.ndarray]
    #: None without a fit to geography. It has `projection`, which is None on a plane, and `unit`.
    geography: Mapping[str, Any] | None
    source: str = "the reference"

    def write(self, folder: Path) -> None:
        listing = self.loci.listing
        header = {"format": FORMAT, "version": VERSION, "written_by": __version__, "kind": self.kind}
        header |= {"ids": self.ids, "geography": self.geography, "fields": listing and listing.fields}
        texts = {
            "header": json.dumps(header).encode(),
            "loci": listing.lines if listing else _as_json(self.loci),
        }
        entries: dict[str, Any] = {name: np.frombuffer(text, np.uint8) for name, text in texts.items()}
        entries.update(self.arrays)
        np.savez(folder / FILE_NAME, **entries)


def _as_json(loci: Loci) -> bytes:
    details = loci.details()
    columns = {
        "chromosomes": [loci.chromosome_names[code] for code in loci.chromosome.tolist()],
        "names": [locus.name for locus in details],
        "positions": loci.positions.astype(int).tolist(),
        "alleles": [locus.alleles for locus in details],
    }
    return json.dumps(columns, separators=(",", ":")).encode()


def _from_json(text: bytes) -> Loci:
    columns = json.loads(text)
    if len({len(column) for column in columns.values()}) != 1:
        raise ValueError("its list of loci is uneven")
    alleles = [tuple(map(str, each)) for each in columns["alleles"]]
    return Loci.named(columns["names"], alleles, columns["chromosomes"], np.array(columns["positions"], int))


def _checked_arrays(
    archive: Any, shapes: Mapping[str, tuple[str, ...]], samples: int
) -> dict[str, np.ndarray]:
    lengths, arrays = {"2": 2, "samples": samples}, {name: archive[name] for name in shapes}
    for name, array in arrays.items():
        fits = array.ndim == len(shapes[name]) and array.shape == tuple(
            map(lengths.setdefault, shapes[name], array.shape)
        )
        kind = "i" if name in ("locus", "allele") else "f"
        if not (fits and array.size and array.dtype.kind == kind and np.isfinite(array).all()):
            raise ValueError(f"its {name!r} does not fit the rest")
    return arrays


def _read(archive: Any, path: Path) -> Saved:
    header = json.loads(archive["header"].tobytes())
    if header["format"] != FORMAT:
        raise ValueError("it holds something else")
    if header["version"] > VERSION:
        raise InputError(
            f"it is in format {header['version']}, from genocarta {header.get('written_by')}, and this "
            f"release reads up to format {VERSION}.",
            file=path,
            hint="upgrade genocarta.",
        )
    ids, geography, text = tuple(map(str, header["ids"])), header["geography"], archive["loci"].tobytes()
    arrays = _checked_arrays(archive, _SHAPES | (_GEOGRAPHY_SHAPES if geography else {}), len(ids))
    loci = list_loci(text, Fields(**header["fields"]), path) if header["fields"] else _from_json(text)
    if min(arrays["locus"].min(), arrays["allele"].min()) < 0 or arrays["locus"].max() >= len(loci):
        raise ValueError("it refers to loci that it does not list")
    return Saved(
        kind=header["kind"], ids=ids, loci=loci, arrays=arrays, geography=geography, source=str(path)
    )


def read_saved(path: Path) -> Saved:
    """`path` is an output folder, or the file itself."""
    if path.is_dir() and not (path / FILE_NAME).exists():
        raise InputError(
            f"there is no {FILE_NAME} here; only a PCA by `run` or `pca` saves one.", file=path, hint=_REDO
        )
    path = path / FILE_NAME if path.is_dir() else path
    try:
        with path.open("rb") as stream:
            return _read(np.lib.npyio.NpzFile(stream, allow_pickle=False), path)
    except FileNotFoundError as error:
        raise InputError(
            "there is no such folder.", file=path, hint="give --on the --out of a run."
        ) from error
    except (
        OSError,
        BadZipFile,
        EOFError,
        KeyError,
        ValueError,
        TypeError,
        RuntimeError,
        MemoryError,
    ) as error:
        raise InputError(
            f"this is not a saved analysis, or it is damaged ({error}).",
            file=path,
            hint=f"copy it again, or {_REDO}",
        ) from error
