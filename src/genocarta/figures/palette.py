"""Colours and markers for groups and for positions, chosen to survive colour blindness."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

# From the schemes of Okabe & Ito and of Paul Tol.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255")
MARKERS = ("o", "^", "s", "D", "v", "P", "<", "X", ">", "p", "*")
#: The two cycles share no factor, so this many groups get a pair of their own.
MOST_GROUPS = len(COLOURS) * len(MARKERS)
# Blue to red one way and dark to light the other: the two contrasts that nearly all eyes keep.
_CORNERS = np.array([[(26, 31, 158), (25, 211, 240)], [(196, 0, 47), (255, 213, 0)]]) / 255


@dataclass(frozen=True)
class Symbol:
    colour: str
    marker: str


UNGROUPED = Symbol("#8c8c8c", "o")


def group_symbols(groups: Iterable[str]) -> dict[str, Symbol]:
    """Each group's symbol, in legend order. It depends on the set of labels alone, not on their order.

    Empty if there are no labels, or more than `MOST_GROUPS`.
    """
    names = legend_order(groups)
    if len(names) > MOST_GROUPS:
        return {}
    return {
        name: Symbol(COLOURS[rank % len(COLOURS)], MARKERS[rank % len(MARKERS)])
        for rank, name in enumerate(names)
    }


def legend_order(groups: Iterable[str]) -> list[str]:
    return sorted(set(groups) - {""}, key=_natural_order)


def _natural_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name


def position_colours(points: np.ndarray) -> np.ndarray:
    """(n, 3) colours that change smoothly over (n, 2) positions."""
    centred = points - points.mean(axis=0)
    directions = np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    rotated = centred @ (directions * np.where(directions.sum(axis=0) < 0, -1, 1))
    low, high = np.quantile(rotated, [0.03, 0.97], axis=0)
    # A narrow study must not have the noise across it stretched over the whole range of colours.
    spans = np.maximum(high - low, 0.2 * np.ptp(rotated[:, 0]) or 1)
    along, across = np.clip((rotated - (low + high) / 2) / spans + 0.5, 0, 1).T
    return np.clip(np.einsum("in,jn,ijc->nc", [1 - along, along], [1 - across, across], _CORNERS), 0, 1)
