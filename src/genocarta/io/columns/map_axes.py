"""Choosing axes of a map by name or number."""

from collections.abc import Sequence
from dataclasses import replace

from genocarta.data.map import Map
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed


def picked_axes(names: Sequence[str], asked: Sequence[str | int], source: str) -> list[tuple[int, int]]:
    """The position and the sign of each axis asked for."""
    numbered = {str(axis + 1): axis for axis in range(len(names))}
    known = {name.casefold(): axis for axis, name in enumerate(names)} | numbered
    picks: dict[int, int] = {}
    for request in (str(axis).strip() for axis in asked):
        axis = known.get(request.removeprefix("-").casefold())
        if axis is None or axis in picks:
            raise InputError(
                f"there is no axis {request!r}." if axis is None else f"axis {request!r} is asked for twice.",
                file=source,
                hint=f"give --axes names from {listed(names, 12)}, or numbers from 1 to {len(names)}.",
            )
        picks[axis] = -1 if request.startswith("-") else 1
    return list(picks.items())


def with_axes(points: Map, asked: Sequence[str | int]) -> Map:
    picks = picked_axes(points.axes, asked, points.source)
    return replace(
        points,
        axes=tuple(("-" * (sign < 0) + points.axes[axis]).removeprefix("--") for axis, sign in picks),
        coordinates=points.coordinates[:, [axis for axis, _ in picks]] * [sign for _, sign in picks],
    )
