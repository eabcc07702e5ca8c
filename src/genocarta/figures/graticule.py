"""Meridians and parallels, labelled where they meet the frame."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from genocarta.figures.projected import View
from genocarta.figures.style import FONT_SIZE, MUTED
from genocarta.geography import sphere

_STEPS = [digit * 10.0**power for power in range(-6, 1) for digit in (1, 2, 5)] + [10, 15, 20, 30]
GRID = "#8fa0ad73"
_MOST_LINES = 8
_LONGITUDE, _LATITUDE = 0, 1


def draw_graticule(ax: Axes, view: View) -> None:
    """Longitudes are labelled along the bottom and latitudes up the left side."""
    for axis in (_LONGITUDE, _LATITUDE):
        lines = _lines(view, axis)
        for path in lines.values():
            ax.add_artist(PathPatch(path, fill=False, color=GRID, linewidth=0.3, zorder=0.4))
        ticks = _ticks(lines, view, axis)
        if len(ticks) < min(3, len(lines) / 2):  # Around a pole, or on a map that does not reach the frame.
            _label_in_place(ax, view, {label: lines[label] for label in lines if label not in ticks}, axis)
        ticks = _spaced(ax, view, ticks, axis)
        (ax.xaxis, ax.yaxis)[axis].set_ticks(list(ticks.values()), list(ticks))


def graticule(view: View) -> list[Path]:
    return [path for axis in (_LONGITUDE, _LATITUDE) for path in _lines(view, axis).values()]


def _lines(view: View, axis: int) -> dict[str, Path]:
    """The visible meridians or parallels at round numbers of degrees, by their labels."""
    low, high = view.window.get_points()[:, axis]
    step = next((step for step in _STEPS if (high - low) / step <= _MOST_LINES), _STEPS[-1])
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


def _ticks(lines: dict[str, Path], view: View, axis: int) -> dict[str, float]:
    along = {label: np.asarray(path.vertices)[:, axis] for label, path in lines.items()}
    if all(np.ptp(positions) < 1e-9 * view.extent.width for positions in along.values()):
        # On a square grid a tick is clear even where the world ends short of the frame.
        return {label: float(positions[0]) for label, positions in along.items()}
    crossings = {label: _crossing(path, view, axis) for label, path in lines.items()}
    return {label: position for label, position in crossings.items() if position is not None}


def _crossing(path: Path, view: View, axis: int) -> float | None:
    """Where along its side of the frame a line crosses it."""
    along, across = np.asarray(path.vertices).T[[axis, 1 - axis]]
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
    """Label each parallel at its leftmost point and each meridian at its outermost, unless that is taken."""
    inner = view.extent.padded(-0.035 * view.extent.width)
    for label, path in lines.items():
        vertices = np.asarray(path.vertices)
        vertices = vertices[((vertices > inner.min) & (vertices < inner.max)).all(axis=1)]
        if not len(vertices):
            continue
        from_centre = np.linalg.norm(vertices - inner.get_points().mean(axis=0), axis=1)
        x, y = vertices[np.argmax(from_centre if axis == _LONGITUDE else -vertices[:, 0])]
        taken = [text.get_window_extent() for text in ax.texts]
        text = ax.text(x, y, label, color=MUTED, fontsize=FONT_SIZE - 1, ha="center", va="center", zorder=0.5)
        if text.get_window_extent().count_overlaps(taken):
            text.remove()
