"""The cells of a text format that hold calls."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from genocarta.data.genotypes import MarkerKind
from genocarta.io.calls.gathering import Calls, gather
from genocarta.io.calls.rows import CHUNK_CELLS, READING_CALLS
from genocarta.io.files.spool import pieces
from genocarta.io.tables.numbers import is_missing, is_number, to_number
from genocarta.kernels.calls import Rows, look_up
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks

T = TypeVar("T")

_MISSING_CALLS = ("./.", ".|.", "--", "-/-")

#: Makes the error about a locus and a sample, given as positions, from its cause and hint.
ErrorAt = Callable[[int, int, str, str], InputError]


def canonical(label: str) -> str:
    """One spelling of a numeric allele or missing code: 090 and 90.0 are 90."""
    return f"{to_number(label):.10g}" if is_number(label) else label


def is_absent(cell: str, missing_code: str | None) -> bool:
    declared = missing_code is not None and canonical(cell) == canonical(missing_code)
    return declared or is_missing(cell) or cell in _MISSING_CALLS


@dataclass(frozen=True, eq=False)
class CallCells:
    codes: np.ndarray  #: Shape (loci, samples, cells per call): positions in `distinct`.
    distinct: Any  #: Their text, or the numbers of an array.
    error_at: ErrorAt
    source: str

    def map(self, function: Callable[[slice, np.ndarray], T], label: str | None = None) -> Iterator[T]:
        """`function` of each run of loci and its codes."""
        step = max(1, CHUNK_CELLS // self.codes[:1].size)
        runs = pieces(self.codes, step)
        return map_blocks(lambda run: function(*run), runs, label, -(-len(self.codes) // step))

    def calls(self, rows: Callable[[slice, np.ndarray], Rows], kind: MarkerKind | None = None) -> Calls:
        """From the `rows` of each run of loci."""
        n_loci, n_samples, _ = self.codes.shape
        return gather(self.map(rows, READING_CALLS), n_loci, n_samples, self.source, kind)

    def count(self, among: np.ndarray) -> int:
        """The cells that are `among`, a mask over `distinct`."""
        return sum(self.map(lambda _, codes: int(np.count_nonzero(look_up(codes, among[None])))))

    def refuse(self, wrong: Sequence[bool] | np.ndarray, cause: str, hint: str) -> None:
        """Stop at the first cell that is `wrong`, a mask over `distinct`. Messages show it for {}."""

        def search(span: slice, codes: np.ndarray) -> None:
            if (found := mask[codes]).any():
                at = np.unravel_index(found.argmax(), found.shape)
                cell = self.distinct[codes[at]]
                cell = cell[:40] if isinstance(cell, str) else f"{cell:g}"
                raise self.error_at(
                    span.start + int(at[0]), int(at[1]), cause.format(cell), hint.format(cell)
                )

        if (mask := np.asarray(wrong)).any():
            list(self.map(search))
