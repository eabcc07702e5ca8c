"""What PLINK and smartpca leave unsaid about their eigenvectors: column names and eigenvalues."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genocarta.io.columns.id_column import count_matches, is_unique
from genocarta.io.files.text import uncompressed_name
from genocarta.io.tables.cells import Cells
from genocarta.io.tables.numbers import is_fraction, mostly_numbers, to_numbers
from genocarta.io.tables.table import Table, read_grid

#: What smartpca writes for a sample that has no population.
NO_LABELS = frozenset({"???", "Control", "Case"})


def _eigvals_line(table: Table) -> list[str] | None:
    lines = (line for line in table.body.comments if line.lstrip('"').startswith("#eigvals"))
    return next((re.findall(r"[-\d][-+\d.eE]*", line) for line in lines), None)


def is_eigenvectors(table: Table) -> bool:
    suffix = uncompressed_name(table.body.source).suffix
    plink_names = "IID" in table.names and "PC1" in table.names
    return plink_names or suffix in (".eigenvec", ".evec") or _eigvals_line(table) is not None


def with_program_names(table: Table, ids: Sequence[str] | None) -> Table:
    """Name the columns of a headerless .eigenvec or .evec. Any other table comes back as it is."""
    if any(table.names):
        return table
    measured = [mostly_numbers(cells) and any(map(is_fraction, cells)) for cells in table.columns]
    eigenvalues = _eigvals_line(table)
    if eigenvalues is None:
        two_labels = len(measured) > 3 and not any(measured[:2]) and all(measured[2:])
        if not (is_eigenvectors(table) and len(measured) > 2) and not two_labels:
            return table
        if not is_eigenvectors(table) and not _have_unit_length(table.columns[2:]):
            return table
        leading, closing = 2, 0
    else:
        closing = int(not measured[-1])
        leading = len(measured) - closing - len(eigenvalues)
        if leading not in (1, 2):
            leading = 1 if measured[1:2] == [True] else 2
    end = len(measured) - closing
    labels, axes = list(table.columns[:leading]), list(table.columns[leading:end])
    if leading == 1 and all(cell.count(":") == 1 for cell in labels[0]) and not _match_whole(labels[0], ids):
        labels = list(zip(*(cell.split(":") for cell in labels[0]), strict=True))
    names = ["FID", "IID"][-len(labels) :] + [f"PC{axis + 1}" for axis in range(len(axes))]
    if closing and not NO_LABELS.issuperset(table.columns[-1]):
        return replace(
            table, names=(*names, "population"), columns=Cells.of([*labels, *axes, table.columns[-1]])
        )
    return replace(table, names=tuple(names), columns=Cells.of(labels + axes))


def _match_whole(cells: Sequence[str], ids: Sequence[str] | None) -> bool:
    return is_unique(cells) and bool(count_matches(cells, ids))


def _have_unit_length(columns: Sequence[Sequence[str]]) -> bool:
    return all(abs(np.linalg.norm(to_numbers(cells)) - 1) < 0.01 for cells in columns)


def eigenvalues_of(table: Table, axes: Sequence[str]) -> np.ndarray:
    """One for each axis, from the #eigvals line or from the file beside the table."""
    cells, origin = _eigvals_line(table), "its #eigvals line"
    if cells is None:
        companion = uncompressed_name(table.body.source).with_suffix(".eigenval")
        if not companion.is_file():
            raise table.error(
                f"--scale-axes needs eigenvalues, but there is no #eigvals line and no {companion.name}.",
                hint="put that file beside the map, or leave the option out.",
            )
        cells, origin = [row[-1] for row in read_grid(companion).rows()], companion.name
    values = to_numbers(cells)
    ranks = [int(match[0]) if (match := re.search(r"\d+", axis)) else 0 for axis in axes]
    for axis, rank in zip(axes, ranks, strict=True):
        if not 1 <= rank <= len(values) or not values[rank - 1] >= 0:
            raise table.error(
                f"{origin} has no usable eigenvalue for {axis}.",
                hint="take both from the same run, or leave out --scale-axes.",
            )
    return values[np.array(ranks) - 1]
