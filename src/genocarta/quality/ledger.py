"""The account of every sample and locus read: used, or set aside and why."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

USED, PLACED, SET_ASIDE = "used", "placed", "set_aside"


@dataclass(frozen=True, kw_only=True)
class Region:
    """A stretch of a chromosome that drove a PC, and was thinned to one locus."""

    chromosome: str
    start: int
    end: int
    loci: int  #: Those in use before thinning.
    pc: int  #: The PC that it drove then, counted from 1.
    share: float  #: Of that PC's squared loadings.

    def __str__(self) -> str:
        return f"{self.chromosome}:{self.start:,}-{self.end:,}"


@dataclass(frozen=True, kw_only=True, eq=False)
class LocusLedger:
    read: int
    used: int  #: Those that shaped the axes.
    set_aside: dict[str, int]  #: Reason to count; with `used`, they add up to `read`.
    min_maf: float
    min_carriers: int
    regions: tuple[Region, ...] = ()

    def without(self, count: int, reason: str) -> Self:
        """With this many of the loci in use set aside."""
        reasons = self.set_aside | {reason: self.set_aside.get(reason, 0) + count}
        return replace(self, used=self.used - count, set_aside=reasons) if count else self


@dataclass(frozen=True, kw_only=True, eq=False)
class SampleLedger:
    read: int = field(init=False)
    used: int = field(init=False)  #: Those that shaped the axes.
    placed: int = field(init=False)  #: Those put on the map afterwards.
    set_aside: int = field(init=False)
    ids: tuple[str, ...] = field(repr=False)
    status: tuple[str, ...] = field(repr=False)
    reasons: tuple[str, ...] = field(repr=False)
    call_rate: np.ndarray = field(repr=False)  #: Over every locus read; NaN without genotypes.

    def __post_init__(self) -> None:
        object.__setattr__(self, "read", len(self.ids))
        for status in (USED, PLACED, SET_ASIDE):
            object.__setattr__(self, status, self.status.count(status))

    @classmethod
    def all_used(cls, ids: tuple[str, ...], call_rate: np.ndarray | None = None) -> Self:
        rate = np.full(len(ids), np.nan) if call_rate is None else call_rate
        return cls(ids=ids, status=(USED,) * len(ids), reasons=("",) * len(ids), call_rate=rate)

    def noting(self, reasons: dict[str, str], status: str | None = None) -> Self:
        """With a reason, and perhaps a new status, for these IDs."""
        rows = list(zip(self.ids, self.status, self.reasons, strict=True))
        return replace(
            self,
            status=tuple(status if status and name in reasons else was for name, was, _ in rows),
            reasons=tuple("; ".join(filter(None, (why, reasons.get(name)))) for name, _, why in rows),
        )

    def having(self, status: str) -> np.ndarray:
        """Positions of the samples with this status."""
        return np.flatnonzero([each == status for each in self.status])

    def columns(self) -> dict[str, Any]:
        """The table that samples.tsv holds."""
        return {
            "sample": self.ids,
            "status": self.status,
            "reason": self.reasons,
            "call_rate": self.call_rate,
        }
