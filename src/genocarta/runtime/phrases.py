"""Counts and lists as messages print them."""

from collections.abc import Iterable


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """``counted(1200, "locus", "loci")`` is ``"1,200 loci"``."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def loci(number: int) -> str:
    return counted(number, "locus", "loci")


def listed(names: Iterable[object], limit: int = 5) -> str:
    """The first few names, and how many are left out."""
    everything = [str(name) for name in names]
    shown = ", ".join(everything[:limit])
    return shown if len(everything) <= limit else f"{shown} and {len(everything) - limit:,} more"


def p_text(p_value: float) -> str:
    """For example ``P = 0.0208``; the smallest that 10,000 permutations can give is ``P < 0.0001``."""
    if 9.9e-5 < p_value < 1e-4:
        return "P < 0.0001"
    return f"P = {p_value:.3g}"
