"""From the rows of a matrix as they were written to a symmetric square of distances."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genocarta.data.distances import require_room
from genocarta.io.matrices.matrix_text import WrittenMatrix, slope
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import spans
from genocarta.runtime.phrases import counted

COVARIANCES = (".rel", ".cov")
SIMILARITIES = (".mibs", *COVARIANCES)
#: As a share of the largest value: what printing to six digits can do to it.
ROUNDING = 1e-5


@dataclass(frozen=True)
class Labels:
    """IDs for a matrix that carries none itself."""

    ids: Sequence[str]
    origin: str
    families: tuple[str, ...] | None = None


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
    if not fits or (direction == 0 and len(rows) > 2 and (lengths == n - 1).all()):
        raise InputError(
            f"its {counted(len(rows), 'row')} of up to {counted(longest, 'value')} do not fit the "
            f"{counted(n, 'ID')} of {labels.origin}.",
            file=source,
            hint="give a square or a triangle, with one label for each sample. `genocarta distance` "
            "makes one from genotypes.",
        )
    if direction == 0:
        _require_even_rows(written, labels, source)
    values = np.full((n, n), np.nan)
    for at, row in enumerate(rows, n - len(rows) if direction > 0 else 0):
        start = n - len(row) if direction < 0 else 0
        values[at, start : start + len(row)] = row

    if not (values[0, 1:].any() and values[1:, 0].any()) or np.isnan(values[[0, -1], [-1, 0]]).any():
        np.copyto(values, np.nan, where=_unused_half(values))
    order = column_order(labels.ids, written.column_labels or ())
    return values if order is None or order == sorted(order) else values[:, order]


def column_order(rows: Sequence[str], columns: Sequence[str]) -> list[int] | None:
    """The column of each row, if they have the same labels but for letter case."""
    for key in (str, str.casefold):
        column_of = {key(name): at for at, name in enumerate(columns)}
        if len(rows) == len(columns) == len(column_of) and column_of.keys() == set(map(key, rows)):
            return [column_of[key(name)] for name in rows]
    return None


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
    if all(np.array_equal(values[rows], values[:, rows].T) for rows in spans(len(values), 256)):
        return values  # The usual case needs no copies of a large matrix.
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
            hint="if the halves hold different things, such as Fst and P-values, blank the unwanted one.",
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
    elif (sizes := np.abs(diagonal)).max() > ROUNDING * np.nanmax(values, initial=0):
        raise InputError(
            f"the diagonal is not zero: {ids[sizes.argmax()]} is {diagonal[sizes.argmax()]:g} from itself.",
            file=source,
            hint="if these are similarities, convert them first. A file named .mibs is read as 1 - s, and "
            "one named .rel or .cov as covariances.",
        )
    np.fill_diagonal(values, 0)
    return values, notes


def to_distances(
    written: WrittenMatrix, labels: Labels, source: str, suffix: str
) -> tuple[np.ndarray, list[str]]:
    """The square, and notes on how it was made."""
    require_room(len(labels.ids), source)
    values = _symmetric(_square(written, labels, source, suffix), labels.ids, source)
    values, notes = _as_distances(values, labels.ids, source, suffix)
    if negative := int(np.count_nonzero(values < 0)) // 2:
        notes.append(
            f"{counted(negative, 'distance is', 'distances are')} below zero in {source}; kept as given."
        )
    return values, notes
