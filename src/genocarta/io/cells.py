"""A table's cells as positions in a list of the distinct ones, so that each is parsed only once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from typing import Any, Self

import numpy as np

from genocarta.io.grid import Grid, no_data
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.phrases import counted

BLANK = 0
#: Less text than this is split sooner by Python than a kernel is loaded.
KERNEL_CHARACTERS = 1 << 20


def new_index() -> defaultdict[str, int]:
    """Numbers each text when it is first looked up, starting from the blank one."""
    return defaultdict(count(BLANK + 1).__next__, {"": BLANK})


@dataclass(frozen=True, eq=False)
class Cells(Sequence[tuple[str, ...]]):
    """As a sequence, the columns."""

    codes: np.ndarray  #: Shape (rows, columns): positions in `distinct`.
    distinct: list[str]
    _columns: dict[int, tuple[str, ...]] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return self.codes.shape[1]

    def __getitem__(self, column: Any) -> Any:
        if isinstance(column, slice):
            return [self[at] for at in range(len(self))[column]]
        if column not in self._columns:
            self._columns[column] = tuple(map(self.distinct.__getitem__, self.codes[:, column].tolist()))
        return self._columns[column]

    @classmethod
    def of(cls, columns: Sequence[Sequence[str]]) -> Self:
        index = new_index()
        return cls(_coded(columns, index).reshape(len(columns), -1).T, list(index))


def _coded(rows: Iterable[Iterable[str]], index: defaultdict[str, int]) -> np.ndarray:
    return np.fromiter(map(index.__getitem__, chain.from_iterable(rows)), np.int32)


def _split_by_kernel(grid: Grid, size: int, index: defaultdict[str, int]) -> Iterator[tuple[np.ndarray, ...]]:
    from genocarta.kernels.cells import WHITE_SPACE, number_fields

    def split(separator: int, span: slice) -> tuple[np.ndarray, np.ndarray, list[str]]:
        return number_fields("\n".join([*grid.records[span], ""]).encode(), separator)

    batches = spans(len(grid), max(1, len(grid) * KERNEL_CHARACTERS // size))
    separator = ord(grid.separator) if grid.separator else WHITE_SPACE
    for codes, widths, distinct in map_blocks(partial(split, separator), batches, "Splitting lines"):
        lookup = _coded([map(str.strip, distinct)], index)
        yield lookup.astype(np.min_scalar_type(len(index))).take(codes), widths


def split_cells(grid: Grid) -> tuple[Cells, np.ndarray]:
    """The cells, with short rows made up by blanks, and how many each row has."""
    index, size = new_index(), sum(map(len, grid.records))
    if size < KERNEL_CHARACTERS:
        rows = list(grid.rows())
        flat, widths = _coded(rows, index), np.array(list(map(len, rows)))
    else:
        flat, widths = map(np.concatenate, zip(*_split_by_kernel(grid, size, index), strict=True))
    shape = (len(widths), int(widths.max()))
    if not len(flat):
        raise no_data(grid.source)
    if shape[0] * shape[1] == len(flat):
        return Cells(flat.reshape(shape), list(index)), widths
    if shape[0] * shape[1] > 10 * len(flat) + 10**7:
        raise wrong_width(grid, int(widths.argmax()), shape[1], int(np.median(widths)))
    codes = np.full(shape, BLANK, flat.dtype)
    codes[np.arange(shape[1]) < widths[:, None]] = flat
    return Cells(codes, list(index)), widths


def wrong_width(grid: Grid, row: int, found: int, expected: int, sample: str = "") -> InputError:
    return grid.error(
        f"there {'is' if found == 1 else 'are'} {counted(found, 'cell')} where {expected:,} are expected.",
        hint="the line may be cut short. Write out every missing value, and put quotes around a cell "
        "that holds "
        + {None: "a space.", ",": "a comma (a decimal comma too)."}.get(grid.delimiter, "the separator."),
        row=row,
        sample=sample,
    )
