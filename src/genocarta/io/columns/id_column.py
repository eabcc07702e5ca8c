"""Which column of a table holds the IDs, and which the groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from genocarta.data.ids import NO_MATCH, Populations, join_ids, with_families
from genocarta.io.tables.numbers import is_fraction, mostly_numbers
from genocarta.io.tables.table import Table, words_of
from genocarta.runtime.errors import InputError


def _with_endings(*stems: str) -> frozenset[str]:
    return frozenset(stem + end for stem in stems for end in ("", "s", "id", "name", "code", "no", "number"))


ID_NAMES = _with_endings("sample", "individual", "indiv", "ind", "specimen") | {"id", "ids", "iid"}
#: In order of preference.
GROUP_NAMES = (_with_endings("population", "pop"), _with_endings("site", "locality"), frozenset({"fid"}))


def plain_name(name: str) -> str:
    return "".join(words_of(name))


def names_ids(name: str) -> bool:
    return plain_name(name) in ID_NAMES


def names_groups(name: str) -> bool:
    return any(plain_name(name) in names for names in GROUP_NAMES)


def group_column(names: Mapping[int, str]) -> int | None:
    found = (at for known in GROUP_NAMES for at, name in names.items() if plain_name(name) in known)
    return next(found, None)


def families_in(table: Table, column: int) -> tuple[str, ...]:
    cells = table.columns[column]
    return cells if plain_name(table.names[column]) == "fid" else Populations(cells)


def count_matches(cells: Sequence[str], ids: Sequence[str] | None, *, loosely: bool = True) -> int:
    """How many of `ids` a join would find among `cells`."""
    if ids is None:
        return 0
    distinct = set(cells)
    if (exact := sum(name in distinct for name in ids)) or not loosely:
        return exact
    try:
        return int((join_ids(ids, list(distinct), "", "").rows != NO_MATCH).sum())
    except InputError:
        return 0


def is_unique(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 0 < len(filled) == len(set(filled))


@dataclass(frozen=True)
class IdColumn:
    position: int
    title: str
    cells: tuple[str, ...]
    named: bool  #: Whether its name says that it holds IDs.

    @classmethod
    def at(cls, table: Table, position: int) -> "IdColumn":
        return cls(position, table.title(position), table.columns[position], names_ids(table.names[position]))

    def counts_rows(self) -> bool:
        """Whether these are only the row numbers that R and pandas write."""
        return not self.named and any(
            all(cell == str(row) for row, cell in enumerate(self.cells, start)) for start in (0, 1)
        )


def _candidates(table: Table, columns: Sequence[int]) -> list[IdColumn]:
    found = [IdColumn.at(table, at) for at in columns]
    plain = {plain_name(table.names[at]): at for at in columns}
    if "fid" in plain and "iid" in plain:
        families, iid = table.columns[plain["fid"]], plain["iid"]
        both = IdColumn(iid, "FID_IID", with_families(families, table.columns[iid]), named=False)
        found.append(both)
        if not is_unique(table.columns[iid]):
            return [IdColumn(iid, both.title, both.cells, named=True)] + [
                c for c in found if c.position != iid
            ]
    return found


def _only(table: Table, rivals: list[IdColumn], hint: str) -> IdColumn:
    rivals = [column for column in rivals if is_unique(column.cells)] or rivals[:1]
    rivals = [column for column in rivals if column.title.lower() == "iid"] or rivals
    if len({column.cells for column in rivals}) > 1:
        raise table.error(
            f"columns {' and '.join(column.title for column in rivals)} could each hold the IDs.", hint=hint
        )
    return rivals[0]


def choose_ids(table: Table, columns: Sequence[int], ids: Sequence[str] | None, hint: str) -> IdColumn | None:
    """The one of `columns` that holds IDs: by its name, else by matching `ids`, else by its looks.

    `hint` says how to settle a tie. None means that no column is anything like IDs.
    """
    candidates = _candidates(table, columns)
    named = [column for column in candidates if column.named]
    if len(named) == 1 and (ids is None or count_matches(named[0].cells, ids)):
        return named[0]

    labels = [c for c in candidates if not (mostly_numbers(c.cells) and any(map(is_fraction, c.cells)))]
    real_labels = [c for c in labels if c.named or (any(c.cells) and not c.counts_rows())]
    distinct = [c for c in real_labels if is_unique(c.cells)]

    def matches(column: IdColumn) -> int:
        if column.named or not (named or distinct):
            return count_matches(column.cells, ids)
        # Row numbers would pair by position, and a count or an age may match a few IDs by chance.
        if (column.counts_rows() and table.is_unnamed(column.position)) or (named and column not in distinct):
            return 0
        found = count_matches(column.cells, ids)
        return (
            found if 2 * found >= min(len(ids or ()), len(table)) or not mostly_numbers(column.cells) else 0
        )

    scores = [matches(column) for column in candidates]
    if best := max(scores, default=0):
        rivals = [column for column, score in zip(candidates, scores, strict=True) if score == best]
        return _only(table, [column for column in rivals if column.named] or rivals, hint)
    if named:
        return _only(table, named, hint)
    words = [column for column in distinct if not mostly_numbers(column.cells)]
    return next(iter(words or distinct or real_labels or [c for c in labels if any(c.cells)]), None)


def require_filled(table: Table, column: IdColumn) -> None:
    if "" in column.cells:
        raise table.body.error(
            f"there is no ID in column {column.title}.",
            hint="fill it in or remove the row.",
            row=column.cells.index(""),
        )
