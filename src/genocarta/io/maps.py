"""Maps that other programs, or earlier runs, have written."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genocarta.data.ids import InventedIds, numbered_ids
from genocarta.data.map import Map
from genocarta.io.columns.eigenvectors import eigenvalues_of, is_eigenvectors, with_program_names
from genocarta.io.columns.id_column import (
    IdColumn,
    choose_ids,
    count_matches,
    families_in,
    group_column,
    is_unique,
    names_groups,
    names_ids,
    plain_name,
    require_filled,
)
from genocarta.io.columns.map_axes import picked_axes, with_axes
from genocarta.io.columns.table_columns import CHROMOSOME_NAMES, LOCUS_NAMES
from genocarta.io.tables.numbers import is_fraction, mostly_numbers, to_numbers
from genocarta.io.tables.table import Table, TableSource, read_table
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed

AXIS_NAME = re.compile(
    r"(pc|pco|pcoa|n?mds|c|dim|dimension|axis|ev|eigenvector|comp|ld|umap|tsne)[ ._]?(\d+)(?:_avg|\W.*%.*)?",
    re.IGNORECASE,
)
LOADING_SUFFIXES = (".eigenvec.var", ".eigenvec.allele", ".snpweights", ".loadings")


def read_map(
    source: "TableSource | np.ndarray | Map",
    *,
    axes: Sequence[str | int] | None = None,
    ids: Sequence[str] | None = None,
    scale_axes: bool = False,
) -> Map:
    """Read points such as PC scores, as they are given.

    Parameters
    ----------
    source : path, DataFrame, array or Map
        A table of IDs and numbers, or the output of PLINK, smartpca or LASER. The rows of an array are
        called "0", "1" and so on.
    axes : sequence of str or int, optional
        The axes to take, in order, by name or by number from 1. A leading minus reverses one.
    ids : sequence of str, optional
        The IDs that the map will be joined to. They help to find the ID column, and name in order the
        rows of a map that has none.
    scale_axes : bool
        Multiply each axis of unit length by the root of its eigenvalue.
    """
    if isinstance(axes, str):
        axes = axes.split(",")
    if not isinstance(source, Map | np.ndarray):
        points = _from_table(read_table(source, "the map", _is_known_name), axes, ids, scale_axes)
    elif scale_axes:
        raise InputError("--scale-axes needs a file that comes with eigenvalues.", hint="leave it out.")
    else:
        points = source if isinstance(source, Map) else _from_array(source)
    if ids is not None and isinstance(points.ids, InventedIds):
        points = _paired_in_order(points, ids)
    if axes is not None:
        points = with_axes(points, axes)
    if not points.coordinates.size or not np.ptp(points.coordinates, axis=0).any():
        raise InputError(
            f"has no spread: all its points coincide on {listed(points.axes)}.",
            file=points.source,
            hint="give a map of several distinct points; --axes chooses other columns.",
        )
    return points


def _paired_in_order(points: Map, ids: Sequence[str]) -> Map:
    if len(ids) != len(points.ids):
        raise InputError(
            f"has no IDs, and its {len(points.ids):,} rows cannot be paired in order with "
            f"{len(ids):,} points.",
            file=points.source,
            hint="give both the same rows, or give DataFrames with the IDs as their index.",
        )
    note = f"{points.source} has no IDs, so its rows were paired with the {len(ids):,} points in order."
    return replace(points, ids=tuple(ids), notes=(*points.notes, note))


def _is_known_name(name: str) -> bool:
    return (
        names_ids(name) or names_groups(name) or name.lower() in ("x", "y") or bool(AXIS_NAME.fullmatch(name))
    )


def _from_array(array: np.ndarray) -> Map:
    if array.ndim != 2 or array.dtype.kind not in "iuf":
        raise InputError(
            f"an array of {array.dtype} with shape {array.shape} is not a map.",
            hint="give numbers, with one row per point and one column per axis.",
        )
    _refuse_matrix(array, "the map")
    return Map(
        ids=numbered_ids(len(array), 0),
        axes=tuple(f"axis{axis + 1}" for axis in range(array.shape[1])),
        coordinates=array.astype(float),
    )


def _refuse_matrix(values: np.ndarray, source: str) -> None:
    if len(values) == values.shape[1] > 2 and np.allclose(values, values.T, equal_nan=True):
        raise InputError(
            "is square and symmetric: a matrix of distances or similarities, not coordinates.",
            file=source,
            hint="make a map from distances with `genocarta mds`.",
        )


def _refuse_loadings(table: Table) -> None:
    named = (LOCUS_NAMES | CHROMOSOME_NAMES).intersection(map(plain_name, table.names))
    rs_numbers = any(
        all(re.fullmatch(r"rs\d+(_\w+)?", cell) for cell in cells) for cells in table.columns[:2]
    )
    if named or rs_numbers or table.body.source.removesuffix(".gz").endswith(LOADING_SUFFIXES):
        raise table.error(
            "has a row per locus: these are loadings, not the samples' scores.",
            hint="give the file with a row per sample, such as the .eigenvec or .evec.",
        )


def _named_axes(table: Table) -> list[int]:
    """The first run of names such as PC1, PC2; else x and y."""
    stems = [match and match[1].lower() for match in map(AXIS_NAME.fullmatch, table.names)]
    if first := next(filter(None, stems), None):
        return [at for at in table.positions if stems[at] == first]
    lower = [name.lower() for name in table.names]
    return [lower.index(name) for name in "xyz" if name in lower] if {"x", "y"} <= set(lower) else []


def _number_columns(table: Table) -> list[int]:
    labels = [names_ids(name) or names_groups(name) for name in table.names]
    return [at for at in table.positions if not labels[at] and mostly_numbers(table.columns[at])]


def _id_column(table: Table, named_axes: Sequence[int], ids: Sequence[str] | None) -> IdColumn | None:
    def may_label(at: int) -> bool:
        cells = table.columns[at]
        if at not in numbers or (at == 0 and count_matches(cells, ids) and not named_axes):
            return True
        # Whole numbers are IDs beside named axes, or ahead of at least two other columns of numbers.
        return not any(map(is_fraction, cells)) and (
            bool(named_axes) or (at <= first and len(numbers) > first + 2)
        )

    numbers = _number_columns(table)
    first = int(table.is_unnamed(0) and IdColumn.at(table, 0).counts_rows())  # After R's row numbers.
    candidates = [at for at in table.positions if at not in named_axes and may_label(at)]
    if table.from_frame and table.names[0] and not named_axes:  # A DataFrame's numbers are its data.
        candidates = [at for at in candidates if at not in numbers or count_matches(table.columns[at], ids)]
    return choose_ids(table, candidates, ids, "remove or rename the one that does not.")


def _from_table(
    table: Table, asked: Sequence[str | int] | None, ids: Sequence[str] | None, scale_axes: bool
) -> Map:
    _refuse_loadings(table)
    table = with_program_names(table, ids)
    source, notes = table.body.source, list(table.notes)
    numbers = _number_columns(table)
    for square in (numbers, numbers[1:]):  # The first may be numeric IDs.
        if len(square) == len(table):
            _refuse_matrix(np.array([to_numbers(table.columns[at]) for at in square]), source)

    named = _named_axes(table)
    key = _id_column(table, named, ids)
    if key is None and not table.from_frame:
        raise table.error(
            "has no column of IDs.", hint="put each sample's ID in a first column called sample."
        )
    if key is not None:
        require_filled(table, key)
        if not key.named:
            notes.append(f"Took the IDs of {source} from column {key.title}.")
    table = replace(table, ids=key.cells if key else numbered_ids(len(table), 0))

    numbers = [at for at in numbers if not (key and at == key.position)]
    if numbers[:1] == [0] and table.is_unnamed(0) and key and IdColumn.at(table, 0).counts_rows():
        numbers = numbers[1:]
    columns = named or numbers
    if not columns:
        raise table.error("has no columns of numbers.", hint="give a table of IDs and coordinates.")
    if asked is not None:  # Any column of numbers can be asked for by name.
        wanted = {str(axis).strip().lstrip("-").casefold() for axis in asked}
        columns += [at for at in numbers if at not in columns and table.names[at].casefold() in wanted]
    elif not named:
        notes.append(f"Took columns {table.titles(columns)} of {source} as axes.")
    axes = tuple(table.names[at] or f"axis{axis + 1}" for axis, at in enumerate(columns))
    used = range(len(axes)) if asked is None else {axis for axis, _ in picked_axes(axes, asked, source)}
    # An axis that will be left out may have gaps.
    coordinates = np.column_stack(
        [_axis(table, at) if axis in used else np.zeros(len(table)) for axis, at in enumerate(columns)]
    )

    if scale_axes:
        coordinates *= np.sqrt(eigenvalues_of(table, axes))
        notes.append(f"Multiplied each axis of {source} by the root of its eigenvalue.")
    elif is_eigenvectors(table):
        notes.append(
            f"The axes of {source} have unit length and are used as given; --scale-axes multiplies each "
            "by the root of its eigenvalue."
        )
    group = group_column(dict(enumerate(table.names)))
    families = None if group is None else families_in(table, group)
    if families and key and group == key.position and is_unique(families):
        families = None
    return Map(
        ids=key.cells if key else numbered_ids(len(table), 0),
        axes=axes,
        coordinates=coordinates,
        families=families,
        source=source,
        notes=tuple(notes),
    )


def _axis(table: Table, column: int) -> np.ndarray:
    values = table.numbers(column)
    for row in np.flatnonzero(np.isnan(values))[:1]:
        raise table.error(
            f"column {table.title(column)} has no value ({table.columns[column][row]!r}).",
            hint="remove the row, fill it in, or choose other axes with --axes.",
            row=row,
        )
    return values
