"""A labelled matrix of distances."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from genocarta.data.ids import require_unique
from genocarta.runtime.resources import require_memory

if TYPE_CHECKING:
    import pandas as pd

#: What computing distances, or a map from them, takes at its peak.
BYTES_PER_PAIR = 32


def require_room(points: int, source: str) -> None:
    hint = "use PCA, which needs no such matrix, or --unit population."
    require_memory(BYTES_PER_PAIR * points**2, f"distances among {points:,} points", hint, source)


@dataclass(frozen=True, kw_only=True, eq=False)
class DistanceMatrix:
    """Distances between every two IDs. Read one with `read_distances`, or take a result's `distances`."""

    ids: tuple[str, ...]
    values: np.ndarray  #: Square, symmetric and finite, with a zero diagonal.
    families: tuple[str, ...] | None = None  #: The file's own group labels.
    source: str = "the distances"  #: What messages call it, usually the file's name.
    notes: tuple[str, ...] = ()  #: What the reader assumed or tallied.

    def __post_init__(self) -> None:
        require_unique(self.ids, self.source)

    def __repr__(self) -> str:
        return f"DistanceMatrix({len(self.ids):,} x {len(self.ids):,} from {self.source})"

    def with_samples(self, samples: np.ndarray) -> Self:
        """Only the rows and columns at these positions, in this order."""
        if np.array_equal(samples, np.arange(len(self.ids))):
            return self
        return replace(
            self,
            ids=tuple(self.ids[sample] for sample in samples),
            families=self.families and tuple(self.families[sample] for sample in samples),
            values=self.values[np.ix_(samples, samples)],
        )

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.values, index=pd.Index(self.ids, name="sample"), columns=list(self.ids))
