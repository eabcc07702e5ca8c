"""A sample sheet: where each sample came from, and anything else known about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from genocarta.data.ids import NO_MATCH, join_ids, require_unique
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed

_NO_VALUE = frozenset({"na", "n/a", "#n/a", "nan", "null", ".", "..", "-", "?"})


@dataclass(frozen=True, kw_only=True, eq=False)
class SampleSheet:
    """One row per sample. Read one with `read_sheet`."""

    ids: tuple[str, ...]
    #: Shape (ids, 2): longitude in -180..180 and latitude, or planar x and y. NaN where unknown.
    coordinates: np.ndarray
    planar: bool = False
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  #: Every column, as text.
    population_column: str | None = None  #: The column that names populations, if one does.
    source: str = "the sample sheet"  #: What messages call it, usually the file's name.
    notes: tuple[str, ...] = ()  #: What the reader assumed.
    warnings: tuple[str, ...] = ()  #: What the user should check.

    def __post_init__(self) -> None:
        require_unique(self.ids, self.source)

    def __repr__(self) -> str:
        return f"SampleSheet({len(self.ids):,} rows from {self.source}; columns {listed(self.columns)})"

    @property
    def located(self) -> np.ndarray:
        return np.isfinite(self.coordinates).all(axis=1)

    def column(self, name: str) -> tuple[str, ...]:
        """A column by its name, in any letter case. Empty text stands for no value."""
        loose = [column for column in self.columns if column.casefold() == name.casefold()]
        if name not in self.columns and len(loose) != 1:
            raise InputError(
                f"there is no column {name!r}.",
                file=self.source,
                hint=f"choose one of {listed(self.columns, 20)}.",
            )
        return self.columns[name if name in self.columns else loose[0]]

    def groups(self, name: str) -> tuple[str, ...]:
        """A column as group names, with the usual marks for a missing value made empty."""
        return tuple("" if cell.casefold() in _NO_VALUE else cell for cell in self.column(name))

    def with_rows(self, rows: np.ndarray, ids: Sequence[str]) -> Self:
        """These rows under these IDs; NO_MATCH gives an empty row."""
        picks = rows.tolist()
        return replace(
            self,
            ids=tuple(ids),
            coordinates=np.where((rows == NO_MATCH)[:, None], np.nan, self.coordinates[rows]),
            columns={
                name: tuple("" if row == NO_MATCH else values[row] for row in picks)
                for name, values in self.columns.items()
            },
        )

    def joined_to(self, ids: Sequence[str], source: str) -> Self:
        """One row for each of `ids`, in their order, with a warning for IDs unmatched on either side."""
        join = join_ids(ids, self.ids, source, self.source)
        return replace(self.with_rows(join.rows, ids), warnings=self.warnings + join.warnings)
