"""A map: named points on named axes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from genocarta.data.ids import require_unique, rows_among
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True, eq=False)
class Map:
    """Points such as PC scores. Read one with `read_map`, or take a result's `map`."""

    ids: tuple[str, ...]
    axes: tuple[str, ...]
    coordinates: np.ndarray  #: Shape (ids, axes).
    families: tuple[str, ...] | None = None  #: The file's own group labels.
    source: str = "the map"  #: What messages call it, usually the file's name.
    notes: tuple[str, ...] = field(default=())  #: What the reader assumed.

    def __post_init__(self) -> None:
        require_unique(self.ids, self.source)
        if self.coordinates.shape != (len(self.ids), len(self.axes)):
            raise InputError(
                f"{len(self.ids)} IDs and {len(self.axes)} axes do not fit coordinates of shape "
                f"{self.coordinates.shape}.",
                file=self.source,
                hint="give one row per ID and one column per axis.",
            )
        unplaced = np.flatnonzero(~np.isfinite(self.coordinates).all(axis=1))
        if len(unplaced):
            raise InputError(
                f"coordinates are missing or infinite for {listed(self.ids[row] for row in unplaced)}.",
                file=self.source,
                hint="remove those rows or fill them in.",
            )

    def __repr__(self) -> str:
        return f"Map({len(self.ids):,} points on {listed(self.axes, 3)})"

    def with_samples(self, samples: np.ndarray) -> Self:
        """Only the points at these positions, in this order."""
        return replace(
            self,
            ids=tuple(self.ids[sample] for sample in samples),
            families=self.families and tuple(self.families[sample] for sample in samples),
            coordinates=self.coordinates[samples],
        )

    def rows_of(self, ids: Sequence[str]) -> np.ndarray:
        return rows_among(ids, self.ids)

    def leading(self, dims: int) -> Self:
        """The first `dims` axes, or all if there are fewer."""
        return replace(self, axes=self.axes[:dims], coordinates=self.coordinates[:, :dims])

    def columns(self) -> dict[str, np.ndarray | tuple[str, ...]]:
        return {"sample": self.ids, **dict(zip(self.axes, self.coordinates.T, strict=True))}

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.columns())
