"""Sample sheets that have a row per population rather than per sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genocarta.data.ids import InventedIds, Populations, join_ids
from genocarta.data.sheet import SampleSheet
from genocarta.io.columns.id_column import IdColumn, count_matches, is_unique
from genocarta.io.tables.table import Table
from genocarta.runtime.phrases import counted, listed

#: As the position of a column: none names the populations, so they are taken in the order of the rows.
IN_ORDER = -1


def _in_order(table: Table, groups: list[str], families: Sequence[str], asked: bool) -> IdColumn | None:
    numbers = tuple(str(row + 1) for row in range(len(table)))
    if isinstance(families, Populations) and numbers[-1] in groups and set(groups) <= set(numbers):
        return IdColumn(IN_ORDER, "", numbers, named=False)
    if asked and isinstance(families, Populations) and len(groups) == len(table):
        return IdColumn(IN_ORDER, "", tuple(groups), named=False)
    return None


def family_column(
    table: Table,
    key: IdColumn | None,
    columns: Sequence[int],
    ids: Sequence[str],
    families: Sequence[str],
    asked: bool,
) -> IdColumn | None:
    """The column that names each row's family, or None if the rows are samples, named by `key`.

    Unless `asked`, only labels that the format calls populations are joined in this way.
    """
    direct = 0 if asked else count_matches(key.cells, ids) if key else len(ids) * (len(table) == len(ids))
    if direct == len(ids) or (direct and key and (key.named or is_unique(families))):
        return None
    groups = list(filter(None, dict.fromkeys(families)))
    found = [IdColumn.at(table, at) for at in columns if asked or is_unique(table.columns[at])]
    matches = [count_matches(column.cells, groups) for column in found]
    best = max(matches, default=0)
    # A count or an altitude may match a few numbered populations by chance.
    if best and 2 * best > min(len(groups), len(table)) * (not asked or all(map(str.isdecimal, groups))):
        column = found[matches.index(best)]
        if count_matches(column.cells, families) <= direct:
            return None
        if asked or isinstance(families, Populations):
            return column
        raise table.error(
            f"column {column.title} ({listed(column.cells, 3)}) matches the samples' families, not their IDs "
            f"({listed(ids, 3)}).",
            hint="if it has one row per population, pass --by-family.",
        )
    paired = None if direct else _in_order(table, groups, families, asked)
    if paired is None and (asked or (isinstance(ids, InventedIds) and groups and not direct)):
        raise table.error(
            f"no column matches the samples' {counted(len(groups), 'population')} ({listed(groups, 3)}), "
            f"and its {counted(len(table), 'row')} were not paired with them in order.",
            hint="add a column of these labels, with one row for each. If the rows are as many as the "
            "populations and in their order, pass --by-family.",
        )
    return paired


def expanded(sheet: SampleSheet, ids: Sequence[str], families: Sequence[str], key: IdColumn) -> SampleSheet:
    """A row for each of `ids`: that of its family."""
    groups = list(dict.fromkeys(families))
    join = join_ids(groups, sheet.ids, "the samples' populations", sheet.source)
    row_of = dict(zip(groups, join.rows.tolist(), strict=True))
    if sheet.population_column is None:
        sheet = replace(
            sheet, columns={**sheet.columns, "population": sheet.ids}, population_column="population"
        )
    in_order = (
        f"No column of {sheet.source} holds the samples' population labels ({listed(groups, 3)}), so its "
        f"{counted(len(sheet.ids), 'row')} were paired with them in order."
    )
    return replace(
        sheet.with_rows(np.array([row_of[family] for family in families]), ids),
        notes=(*sheet.notes, f"Gave each sample its population's row of {sheet.source}."),
        warnings=sheet.warnings + (in_order,) * (key.position == IN_ORDER) + join.warnings,
    )
