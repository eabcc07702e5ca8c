"""Distance matrices."""

import os
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tokenize import TokenError
from typing import TYPE_CHECKING, Any

import numpy as np

from genocarta.data.distances import DistanceMatrix, require_room
from genocarta.io.files.filesets import suffix_of
from genocarta.io.files.lines import Lines
from genocarta.io.files.text import decode, read_bytes, uncompressed_name
from genocarta.io.genotypes import holds_genotypes
from genocarta.io.matrices.matrix_labels import PLINK_DISTANCES, companion_labels, own_labels, unlabelled_size
from genocarta.io.matrices.matrix_text import WrittenMatrix, parse_matrix, starts_like_matrix
from genocarta.io.matrices.matrix_values import SIMILARITIES, Labels, to_distances
from genocarta.io.matrices.phylip import is_phylip, read_phylip
from genocarta.io.tables.dialect import parse_grid
from genocarta.io.tables.frames import cell_text, has_own_index, is_frame
from genocarta.io.tables.table import TableSource, is_workbook, read_grid
from genocarta.runtime.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

NUMPY_MAGIC = b"\x93NUMPY"
MATRIX_SUFFIXES = (*PLINK_DISTANCES, *SIMILARITIES, ".king", ".phylip", ".phy", ".npy")
PEEKED_BYTES = 1 << 22
IN_MEMORY = "the distances"


def _only(source: Any) -> Any:
    """The one input in a list of one, as the command line gives it."""
    return source[0] if isinstance(source, list | tuple) and len(source) == 1 else source


def holds_distances(source: Any) -> bool:
    """Whether a file is a matrix of distances rather than genotypes, judged from its first lines."""
    source = _only(source)
    if not isinstance(source, str | PathLike) or not os.path.isfile(source):  # noqa: PTH113 (is_file can raise)
        return isinstance(source, DistanceMatrix)
    path = Path(source)
    start = read_bytes(path, PEEKED_BYTES)
    if start.startswith(NUMPY_MAGIC) or uncompressed_name(path).name.lower().removesuffix(".bin").endswith(
        MATRIX_SUFFIXES
    ):
        return True
    if start.startswith((b"\x6c\x1b", b"##fileformat=VCF")):
        return False
    try:
        whole_lines = start if len(start) < PEEKED_BYTES else start.rpartition(b"\n")[0]
        return starts_like_matrix(
            read_grid(path)
            if is_workbook(path)
            else parse_grid(Lines.of(decode(whole_lines, path).split("\n")), "")
        )
    except InputError:
        return False


def read_distances(
    source: "TableSource | np.ndarray | DistanceMatrix", *, ids: Sequence[str] | None = None
) -> DistanceMatrix:
    """Read a square or a triangle of distances.

    Parameters
    ----------
    source : path, DataFrame, array or DistanceMatrix
        A table, a PHYLIP or PLINK matrix, or a ``.npy`` file.
    ids : sequence of str, optional
        The samples, in order, of a matrix that has neither labels nor a file of IDs beside it.
    """
    source = _only(source)
    if isinstance(source, DistanceMatrix):
        return source
    if holds_genotypes(source):
        raise InputError(
            "these are genotypes, not distances.",
            file=source if isinstance(source, str | PathLike) else None,
            hint="make a matrix of them with `genocarta distance`.",
        )
    name, suffix, labels = IN_MEMORY, "", None
    if isinstance(source, np.ndarray):
        written = _from_array(source, name)
    elif is_frame(source):
        written = _from_frame(source)
    elif isinstance(source, str | PathLike):
        path = Path(source)
        name, suffix = str(path), suffix_of(path)
        written, labels = _from_file(path), companion_labels(path)
    else:
        raise InputError(
            f"a {type(source).__name__} cannot be read as distances.",
            hint="give a path, a DataFrame or an array.",
        )

    notes = []
    if own := own_labels(written, name):
        labels = own
    elif labels is None and ids is not None:
        labels = Labels(ids, "the other input")
        notes.append(f"{name} has no IDs, so its rows were paired with the {len(ids):,} samples in order.")
    elif labels is None:
        start = int(name != IN_MEMORY)
        size = unlabelled_size(written, name, suffix)
        labels = Labels([str(row + start) for row in range(size)], "its rows")
        notes.append(f"{name} has no IDs; its rows are numbered from {start}.")

    values, rules = to_distances(written, labels, name, suffix)
    return DistanceMatrix(
        ids=tuple(labels.ids), values=values, families=labels.families, source=name, notes=(*notes, *rules)
    )


def _from_array(array: np.ndarray, source: str) -> WrittenMatrix:
    if array.ndim != 2 or len(array) != array.shape[1] or array.dtype.kind not in "iuf" or not array.size:
        raise InputError(
            f"an array of {array.dtype} with shape {array.shape} is not a square of numbers.",
            file=source,
            hint="give one row and one column per sample; SciPy's squareform expands a condensed matrix.",
        )
    require_room(len(array), source)
    return WrittenMatrix(rows=[np.where(np.isinf(row), np.nan, row) for row in np.asarray(array)])


def _from_frame(frame: "pd.DataFrame") -> WrittenMatrix:
    if frame.shape[1] == len(frame) + 1:
        frame = frame.set_index(frame.columns[0])
    if any(kind.kind not in "iuf" for kind in frame.dtypes):
        raise InputError("not all its cells are numbers.", file=IN_MEMORY, hint="put the IDs in its index.")
    rows, columns = (
        list(map(cell_text, side.index)) if has_own_index(side) else None for side in (frame, frame.T)
    )
    written = _from_array(frame.to_numpy(float, na_value=np.nan), IN_MEMORY)
    return replace(written, row_labels=rows, column_labels=columns)


def _from_file(path: Path) -> WrittenMatrix:
    if read_bytes(path, len(NUMPY_MAGIC)) == NUMPY_MAGIC:
        try:
            array = np.load(
                path, mmap_mode="r", allow_pickle=False
            )  # Mapping checks the size that it claims.
        except (ValueError, SyntaxError, EOFError, TokenError) as error:
            raise InputError(
                f"is not a whole array of numbers ({error}).", file=path, hint="write or copy it again."
            ) from error
        return _from_array(array, str(path))
    if suffix_of(path) == ".bin":
        raise InputError(
            "is a binary matrix, which does not say its own layout.",
            file=path,
            hint="write it as text: in PLINK, --distance square without bin.",
        )
    grid = read_grid(path)
    return read_phylip(grid) if is_phylip(grid) else parse_matrix(grid)
