"""Cut-offs on a measure of quality, and what each gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from genocarta.comparison.alignment import Alignment
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import split_commas

MOST_CUTOFFS = 200


@dataclass(frozen=True, kw_only=True, eq=False)
class Step:
    cutoff: float
    samples: int
    groups: Mapping[str, int]  #: Samples left in each group.
    loci: int | None = None
    t: float | None = None
    p_value: float | None = None
    rv: float | None = None
    rv_p_value: float | None = None
    problem: str | None = None  #: Why this cut-off gives no map.
    alignment: Alignment | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True, eq=False)
class Sweep:
    by: str
    keep: str  #: "below" or "above" the cut-off.
    target: str
    steps: tuple[Step, ...]

    def rule(self, step: Step) -> str:
        return f"{self.by} {'<' if self.keep == 'below' else '>'} {step.cutoff:g}"


def _expanded(text: str) -> list[float]:
    try:
        numbers = [float(part) for part in text.split(":")]
    except ValueError:
        numbers = []
    if len(numbers) in (1, 3) and np.isfinite(numbers).all():
        first, last, step = numbers if len(numbers) == 3 else (numbers[0], numbers[0], 1)
        if step and (steps := (last - first) / step) >= 0:
            count = int(min(steps + 1e-9, MOST_CUTOFFS)) + 1
            return [float(f"{first + index * step:.12g}") for index in range(count)]
    raise InputError(
        f"--cutoffs cannot be {text!r}.",
        hint="give numbers, such as 0.2,0.25,0.3, or FIRST:LAST:STEP, such as 0.2:0.28:0.01.",
    )


def choose_cutoffs(given: Sequence[str], values: np.ndarray, keep: str) -> list[float]:
    """Those given, in ascending order; by default, ones that keep from half of the samples to all."""
    cutoffs = {cutoff for text in split_commas(given) for cutoff in _expanded(text)}
    if len(cutoffs) > MOST_CUTOFFS:
        raise InputError(f"--cutoffs gives more than {MOST_CUTOFFS} values.", hint="use a longer step.")
    if cutoffs:
        return sorted(cutoffs)
    sign = 1 if keep == "below" else -1
    quantiles = np.nanquantile(sign * values, np.linspace(0.5, 1, 9))
    step = 10 ** np.floor(np.log10((np.ptp(quantiles) or abs(quantiles[0]) or 1) / 20))
    return sorted(
        {float(f"{sign * step * (np.floor(each / step + 1e-9) + 1):.12g}") + 0 for each in quantiles}
    )
