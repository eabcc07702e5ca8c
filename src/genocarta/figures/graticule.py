"""Meridians and parallels, labelled where they meet the frame."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from genocarta.figures.projected import View
from genocarta.figures.style import FONT_SIZE, MUTED
from genocarta.geography import sphere

_STEPS = [digit * 10.0**power for power in range(-6, 1) for digit in (1, 2, 5)] + [10, 20, 30, 60]
_MOST_LINES = 7
_LONGITUDE, _LATITUDE = 0, 1


def draw_graticule(ax: Axes, view: View) -> None:
    """Longitudes are labelled along the bottom and latitudes up the left side."""
    for axis in (_LONGITUDE, _LATITUDE):
        lines = _lines(view, axis)
        ticks = {}
        for label, path in lines.items():
            ax.add_artist(
                PathPatch(path, fill=False, edgecolor="#8fa0ad", alpha=0.45, linewidth=0.3, zorder=0.4)
            )
            if (position := _tick_position(path, view, axis)) is not None:
                ticks[label] = position
        if len(ticks) < 2:  # Around a pole, or on a map that does not reach the frame.
            _label_in_place(ax, view, {label: lines[label] for label in lines if label not in ticks}, axis)
        ticks = _spaced(ax, view, ticks, axis)
        (ax.xaxis, ax.yaxis)[axis].set_ticks(list(ticks.values()), list(ticks))


def _lines(view: View, axis: int) -> dict[str, Path]:
    """The visible meridians or parallels at round numbers of degrees, by their labels."""
    low, high = view.window.get_points()[:, axis]
    step = next(step for step in _STEPS if (high - low) / step <= _MOST_LINES)
    lines = {}
    for degrees in step * np.arange(np.ceil(low / step), np.floor(high / step) + 1):
        line = np.linspace(view.window.min, view.window.max, 200)
        line[:, axis] = degrees
        path = view.line(line)
        if len(path) and not (axis == _LATITUDE and abs(degrees) == 90):
            lines[_label(degrees, step, axis)] = path
    return lines


def _label(degrees: float, step: float, axis: int) -> str:
    degrees = round(float(sphere.wrap_longitude(np.array(degrees))), 6)
    hemisphere = "" if degrees in (0, -180) else ("EW", "NS")[axis][degrees < 0]
    return f"{abs(degrees):.{max(0, -int(np.floor(np.log10(step))))}f}°{hemisphere}"


def _tick_position(path: Path, view: View, axis: int) -> float | None:
    """Where along its side of the frame a line crosses it, or would if it runs straight at it."""
    along, across = np.asarray(path.vertices).T[[axis, 1 - axis]]
    if np.ptp(along) < 1e-9 * view.extent.width:
        return float(along[0])
    depth = across - view.extent.min[1 - axis]
    for start in np.flatnonzero((depth[:-1] * depth[1:] <= 0) & (np.asarray(path.codes)[1:] == Path.LINETO)):
        run, rise = along[start + 1] - along[start], depth[start + 1] - depth[start]
        if abs(rise) > 0.2 * abs(run):  # A line that only grazes the frame marks no clear place on it.
            position = along[start] - run * depth[start] / rise
            if view.extent.min[axis] <= position <= view.extent.max[axis]:
                return float(position)
    return None


def _spaced(ax: Axes, view: View, ticks: dict[str, float], axis: int) -> dict[str, float]:
    """Without the ticks whose labels would touch the one before."""
    units_per_point = view.extent.width / (ax.get_window_extent().width * 72 / ax.figure.dpi)
    kept, last = {}, -np.inf
    for label, position in sorted(ticks.items(), key=lambda tick: tick[1]):
        room = FONT_SIZE * (0.65 * len(label) + 1 if axis == _LONGITUDE else 1.5)
        if position - last >= room * units_per_point:
            kept[label], last = position, position
    return kept


def _label_in_place(ax: Axes, view: View, lines: dict[str, Path], axis: int) -> None:
    inner = view.extent.expanded(0.94, 0.94)
    for label, path in lines.items():
        vertices = np.asarray(path.vertices)
        vertices = vertices[((vertices > inner.min) & (vertices < inner.max)).all(axis=1)]
        if len(vertices):
            distance = (
                vertices[:, 0] if axis == _LATITUDE else np.abs(vertices[:, 1] - inner.y0 / 2 - inner.y1 / 2)
            )
            x, y = vertices[np.argmin(distance)]
            ax.text(x, y, label, color=MUTED, fontsize=FONT_SIZE - 1, ha="center", va="center", zorder=0.5)
