"""The IDs of a matrix: on its sides, in a file beside it, or nowhere."""

from collections import Counter
from pathlib import Path

import numpy as np

from genocarta.data.ids import require_unique
from genocarta.io.columns.id_column import is_unique
from genocarta.io.files.filesets import find_companion, suffix_of
from genocarta.io.files.text import read_text, uncompressed_name
from genocarta.io.formats.plink_samples import read_samples
from genocarta.io.matrices.matrix_text import WrittenMatrix, slope
from genocarta.io.matrices.matrix_values import SIMILARITIES, Labels, column_order
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

PLINK_DISTANCES = (".mdist", ".dist")


def companion_labels(path: Path) -> Labels | None:
    """The IDs in our own ``.ids`` file, or in PLINK's ``.id``."""
    if ours := find_companion(path, ".ids"):
        return Labels([line.strip() for line in read_text(ours).split("\n") if line.strip()], ours.name)
    if not (plinks := find_companion(path, suffix_of(path) + ".id")):
        return None
    samples = read_samples(plinks, least_width=1)
    return Labels(samples.ids, plinks.name, samples.families)


def own_labels(written: WrittenMatrix, source: str) -> Labels | None:
    rows, columns = written.row_labels, written.column_labels
    if rows and written.truncated_labels and not is_unique(rows):
        repeated = [name for name, times in Counter(rows).items() if times > 1]
        raise InputError(
            f"several rows are called {listed(repeated)}, probably from cutting names to ten characters.",
            file=source,
            hint="write the matrix with whole names, or with names that differ within ten characters.",
        )
    for side in filter(None, (rows, columns)):
        require_unique(side, source)
    if not (rows and columns):
        return Labels(side, "its labels") if (side := rows or columns or ()) else None
    if column_order(rows, columns) or list(map(_as_r_names, rows)) == list(columns):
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
        hint="use the same IDs on both sides. `genocarta distance` makes a matrix from genotypes.",
    )


def _as_r_names(label: str) -> str:
    """What R's read.table makes of a column's name."""
    dotted = "".join(letter if letter.isalnum() or letter == "_" else "." for letter in label)
    return dotted if label[:1].isalpha() else "X" + dotted


def unlabelled_size(written: WrittenMatrix, source: str, suffix: str) -> int:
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
        hint=f"label the rows, or list the IDs, one a line, in {uncompressed_name(source).stem}.ids.",
    )
