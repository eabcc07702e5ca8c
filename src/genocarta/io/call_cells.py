"""The cells of a text format that hold calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from genocarta.io.numbers import is_missing, is_number, to_number
from genocarta.runtime.errors import InputError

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

    @classmethod
    def among(cls, codes: np.ndarray, distinct: Sequence[str], error_at: ErrorAt) -> Self:
        """From part of a table: the text of its other cells, such as IDs, is blanked."""
        used = np.zeros(len(distinct), bool)
        used[codes.ravel("K")] = True
        kept = [cell if is_used else "" for cell, is_used in zip(distinct, used.tolist(), strict=True)]
        return cls(codes, kept, error_at)

    def refuse(self, wrong: Sequence[bool] | np.ndarray, cause: str, hint: str) -> None:
        """Stop at the first cell that is `wrong`, a mask over `distinct`. Messages show it for {}."""
        if np.any(wrong) and (found := np.asarray(wrong)[self.codes]).any():
            at = np.unravel_index(found.argmax(), found.shape)
            cell = self.distinct[self.codes[at]]
            cell = cell[:40] if isinstance(cell, str) else f"{cell:g}"
            raise self.error_at(int(at[0]), int(at[1]), cause.format(cell), hint.format(cell))
