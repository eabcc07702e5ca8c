"""Distance matrices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from genocarta.data.distances import DistanceMatrix
from genocarta.data.ids import require_unique
from genocarta.io.grid import TableSource, has_own_index, is_frame, peek_grid, read_grid, uncompressed_name
from genocarta.io.id_column import is_unique, with_families
from genocarta.io.matrix_text import WrittenMatrix, parse_matrix, slope, starts_like_matrix
from genocarta.io.text import open_bytes, read_bytes, read_text
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

if TYPE_CHECKING:
    import pandas as pd

NUMPY_MAGIC = b"\x93NUMPY"
PLINK_DISTANCES = (".mdist", ".dist")
COVARIANCES = (".rel", ".cov")
SIMILARITIES = (".mibs", *COVARIANCES)
MATRIX_SUFFIXES = (*PLINK_DISTANCES, *SIMILARITIES, ".king", ".phylip", ".phy", ".npy")
#: As a share of the largest value: what printing to six digits can do to it.
ROUNDING = 1e-5
IN_MEMORY = "the distances"


@dataclass(frozen=True)
class Labels:
    """IDs for a matrix that carries none itself."""

    ids: Sequence[str]
    origin: str
    families: tuple[str, ...] | None = None


def holds_distances(path: str | Path) -> bool:
    """Whether a file is a matrix of distances rather than genotypes, judged from its first lines."""
    path = Path(path)
    if not path.is_file():
        return False
    if read_bytes(path, len(NUMPY_MAGIC)) == NUMPY_MAGIC:
        return True
    grid = peek_grid(path)
    name = uncompressed_name(path).name.lower().removesuffix(".bin")
    return (grid is not None and starts_like_matrix(grid)) or name.endswith(MATRIX_SUFFIXES)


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
    if isinstance(source, DistanceMatrix):
        return source
    name, suffix, labels = IN_MEMORY, "", None
    if isinstance(source, np.ndarray):
        written = _from_array(source, name)
    elif is_frame(source):
        written = _from_frame(source)
    elif isinstance(source, str | PathLike):
        path = Path(source)
        name, suffix = str(path), uncompressed_name(path).suffix.lower()
        written, labels = _from_file(path), _companion(path)
    else:
        raise InputError(
            f"a {type(source).__name__} cannot be read as distances.",
            hint="give a path, a DataFrame or an array.",
        )

    notes = []
    if own := _own_labels(written, name):
        labels = own
    elif labels is None and ids is not None:
        labels = Labels(ids, "the other input")
        notes.append(f"{name} has no IDs, so its rows were paired with the {len(ids):,} samples in order.")
    elif labels is None:
        start = int(name != IN_MEMORY)
        size = _unlabelled_size(written, name, suffix)
        labels = Labels([str(row + start) for row in range(size)], "its rows")
        notes.append(f"{name} has no IDs; its rows are numbered from {start}.")

    values = _symmetric(_square(written, labels, name, suffix), labels.ids, name)
    values, rule = _as_distances(values, labels.ids, name, suffix)
    notes += rule
    if negative := int(np.count_nonzero(values < 0)) // 2:
        notes.append(
            f"{counted(negative, 'distance is', 'distances are')} below zero in {name}; kept as given."
        )
    return DistanceMatrix(
        ids=tuple(labels.ids), values=values, families=labels.families, source=name, notes=tuple(notes)
    )


def _from_array(array: np.ndarray, source: str) -> WrittenMatrix:
    if array.ndim != 2 or len(array) != array.shape[1] or array.dtype.kind not in "iuf" or not array.size:
        raise InputError(
            f"an array of {array.dtype} with shape {array.shape} is not a square of numbers.",
            file=source,
            hint="give one row and one column per sample; SciPy's squareform expands a condensed matrix.",
        )
    return WrittenMatrix(rows=list(np.where(np.isinf(array), np.nan, array)))


def _from_frame(frame: "pd.DataFrame") -> WrittenMatrix:
    if len(frame) != frame.shape[1] or any(kind.kind not in "iuf" for kind in frame.dtypes):
        return parse_matrix(read_grid(frame, IN_MEMORY))
    rows, columns = (
        [str(label).strip() for label in side.index] if has_own_index(side) else None
        for side in (frame, frame.T)
    )
    written = _from_array(frame.to_numpy(float, na_value=np.nan), IN_MEMORY)
    return replace(written, row_labels=rows, column_labels=columns)


def _from_file(path: Path) -> WrittenMatrix:
    if read_bytes(path, len(NUMPY_MAGIC)) == NUMPY_MAGIC:
        with open_bytes(path) as stream:
            try:
                array = np.lib.format.read_array(stream, allow_pickle=False)
            except ValueError as error:
                raise InputError(
                    f"is not a whole array of numbers ({error}).", file=path, hint="write or copy it again."
                ) from error
        return _from_array(array, str(path))
    if uncompressed_name(path).suffix == ".bin":
        raise InputError(
            "is a binary matrix, which does not say its own layout.",
            file=path,
            hint="write it as text: in PLINK, --distance square without bin.",
        )
    return parse_matrix(read_grid(path, IN_MEMORY))


def _companion(path: Path) -> Labels | None:
    """The IDs in our own ``.ids`` file, or in PLINK's ``.id``."""
    path = uncompressed_name(path)
    if (ours := path.with_suffix(".ids")).is_file():
        return Labels([line.strip() for line in read_text(ours).split("\n") if line.strip()], ours.name)
    if not (plinks := path.with_name(path.name + ".id")).is_file():
        return None
    rows = [line.split() for line in read_text(plinks).split("\n") if line.strip()]
    rows = [cells for cells in rows if cells[0] not in ("#FID", "#IID")]
    if any(len(cells) < 2 for cells in rows):
        return Labels([cells[0] for cells in rows], plinks.name)
    families, ids = tuple(cells[0] for cells in rows), [cells[1] for cells in rows]
    return Labels(ids if is_unique(ids) else with_families(families, ids), plinks.name, families)


def _own_labels(written: WrittenMatrix, source: str) -> Labels | None:
    rows, columns = written.row_labels, written.column_labels
    if rows and written.truncated_labels and not is_unique(rows):
        repeated = sorted({name for name in rows if rows.count(name) > 1})
        raise InputError(
            f"several rows are called {listed(repeated)}, probably from cutting names to ten characters.",
            file=source,
            hint="write the matrix with whole names, or with names that differ within ten characters.",
        )
    for side in filter(None, (rows, columns)):
        require_unique(side, source)
    if not (rows and columns):
        return Labels(side, "its labels") if (side := rows or columns or ()) else None
    if set(rows) == set(columns) or list(map(_as_r_names, rows)) == list(columns):
        return Labels(rows, "its labels")
    if rows[: len(columns)] == columns and len(rows) == len(columns) + 1:
        return Labels(rows, "its labels")
    if columns[1:] in (rows[:-1], rows) and slope(written.lengths) > 0:  # No row for the first sample.
        return Labels([columns[0], *rows], "its labels")
    only_rows, only_columns = sorted(set(rows) - set(columns)), sorted(set(columns) - set(rows))
    raise InputError(
        f"its {counted(len(rows), 'row label')} and {counted(len(columns), 'column label')} differ. Only in "
        f"rows: {listed(only_rows) or 'none'}. Only in columns: {listed(only_columns) or 'none'}.",
        file=source,
        hint="use the same IDs on both sides.",
    )


def _as_r_names(label: str) -> str:
    """What R's read.table makes of a column's name."""
    dotted = "".join(letter if letter.isalnum() or letter == "_" else "." for letter in label)
    return dotted if label[:1].isalpha() else "X" + dotted


def _unlabelled_size(written: WrittenMatrix, source: str, suffix: str) -> int:
    rows, lengths = written.rows, written.lengths
    if not (direction := slope(lengths)) or lengths.min() != 1:
        return max(len(rows), lengths.max())
    edge = [row[-1 if direction > 0 else 0] for row in rows]
    if suffix in SIMILARITIES or not np.nan_to_num(edge).any():
        return len(rows)
    if suffix in PLINK_DISTANCES:
        return len(rows) + 1
    raise InputError(
        f"is a triangle without labels: {len(rows):,} samples if it includes the diagonal, or "
        f"{len(rows) + 1:,} if not.",
        file=source,
        hint=f"label the rows, or list the IDs, one a line, in {uncompressed_name(source).stem}.ids beside it.",
    )


def _square(written: WrittenMatrix, labels: Labels, source: str, suffix: str) -> np.ndarray:
    """The rows laid into a square with one row and column per label, and NaN where nothing is written."""
    n, rows, lengths = len(labels.ids), written.rows, written.lengths
    direction, longest = slope(lengths) if len(rows) > 1 else 1, lengths.max()
    # Blank lines are not rows, so a triangle without diagonal or row labels comes one row short.
    indented = all(np.isnan(row[: at + 1]).all() for at, row in enumerate(rows)) and longest == n
    triangle = direction != 0 and longest == n - 1 and suffix not in SIMILARITIES
    if triangle and len(rows) == n - 1 > 1 and not any(row[-1 if direction > 0 else 0] for row in rows):
        triangle = False  # That is a diagonal, so a label too many.
    fits = (len(rows) == n and longest in (n - 1, n)) or (len(rows) == n - 1 and (triangle or indented))
    if not fits:
        raise InputError(
            f"its {counted(len(rows), 'row')} of up to {counted(longest, 'value')} do not fit the "
            f"{counted(n, 'ID')} of {labels.origin}.",
            file=source,
            hint="give a square or a triangle, with one label for each sample.",
        )
    if direction == 0:
        _require_even_rows(written, labels, source)
    values = np.full((n, n), np.nan)
    for at, row in enumerate(rows, n - len(rows) if direction > 0 else 0):
        start = n - len(row) if direction < 0 else 0
        values[at, start : start + len(row)] = row

    np.copyto(values, np.nan, where=_unused_half(values))
    if written.column_labels and set(written.column_labels) == set(labels.ids):
        column_of = {name: at for at, name in enumerate(written.column_labels)}
        order = [column_of[name] for name in labels.ids]
        return values if order == sorted(order) else values[:, order]
    return values


def _require_even_rows(written: WrittenMatrix, labels: Labels, source: str) -> None:
    """A cell lost from a row would shift the rest of it."""
    lengths, n = written.lengths, len(labels.ids)
    steps = np.arange(len(lengths))
    shapes = np.array([np.full(len(steps), n), steps, steps + 1])
    expected = shapes[np.argmax((shapes == lengths).sum(axis=1))]
    for row in np.flatnonzero(lengths != expected)[:1]:
        # The last row is empty in an upper half, and one short if the diagonal is blank.
        if row < n - 1 or lengths[row] not in (0, n - 1):
            raise InputError(
                f"the row of {labels.ids[row]} has {counted(lengths[row], 'value')} where "
                f"{expected[row]:,} are expected.",
                file=source,
                hint="give a distance for every pair.",
            )


def _unused_half(values: np.ndarray) -> np.ndarray:
    """Where zeros only fill the other side of a triangle."""
    lower = np.tri(len(values), k=-1, dtype=bool)
    filled = (values != 0) & ~np.isnan(values)
    in_lower, in_upper = (filled & lower).any(), (filled & lower.T).any()
    return np.zeros((), bool) if in_lower == in_upper else lower.T if in_lower else lower


def _symmetric(values: np.ndarray, ids: Sequence[str], source: str) -> np.ndarray:
    mirrored = values.T.copy()
    high, low = np.fmax(values, mirrored), np.fmin(values, mirrored)
    gaps = np.isnan(high)
    np.fill_diagonal(gaps, False)
    if gaps.any():
        a, b = np.argwhere(gaps)[0]
        raise InputError(
            f"there is no distance for {counted(int(gaps.sum()) // 2, 'pair')}, first {ids[a]} and {ids[b]}.",
            file=source,
            hint="fill them in, or remove a sample of each such pair.",
        )
    differences = np.nan_to_num(high - low, copy=False)
    a, b = np.unravel_index(differences.argmax(), values.shape)
    if differences[a, b] > ROUNDING * np.fmax.reduce(np.abs(high), axis=None):
        raise InputError(
            f"is not symmetric: row {ids[a]}, column {ids[b]} holds {values[a, b]:g}, but row {ids[b]}, "
            f"column {ids[a]} holds {values[b, a]:g}.",
            file=source,
            hint="if the halves hold different things, such as Fst and P-values, blank the one you do not want.",
        )
    return (high + low) / 2


def _as_distances(
    values: np.ndarray, ids: Sequence[str], source: str, suffix: str
) -> tuple[np.ndarray, list[str]]:
    """Distances with a zero diagonal, and the rule that made them of similarities."""
    diagonal, notes = np.nan_to_num(values.diagonal()), []
    if suffix == ".mibs" and diagonal.any():
        values = 1 - values
        notes.append(f"{source} holds IBS similarities s; used 1 - s as the distance.")
    elif suffix in COVARIANCES and diagonal.any():
        values = np.sqrt(np.maximum(diagonal[:, None] + diagonal - 2 * values, 0))
        notes.append(f"{source} holds covariances c; used sqrt(c_ii + c_jj - 2 c_ij) as the distance.")
    elif suffix == ".king":
        raise InputError(
            "holds kinship coefficients, which are similarities.",
            file=source,
            hint="convert them to distances first, or run `genocarta distance` on the genotypes.",
        )
    elif (sizes := np.abs(diagonal)).max() > ROUNDING * np.abs(np.nan_to_num(values)).max():
        raise InputError(
            f"the diagonal is not zero: {ids[sizes.argmax()]} is {diagonal[sizes.argmax()]:g} from itself.",
            file=source,
            hint="if these are similarities, convert them first. A file named .mibs is read as 1 - s, and one "
            "named .rel or .cov as covariances.",
        )
    np.fill_diagonal(values, 0)
    return values, notes
