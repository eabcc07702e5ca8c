"""Names beside the places that they belong to, clear of each other. Lengths here are in printer's points."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from genocarta.figures.style import FONT_SIZE, INK, printable, text_width

_SIZE, _PAD = FONT_SIZE - 1, 1.6
_REACHES = np.array([4.5, 8, 13, 19, 26, 34, 44, 56, 70])
_ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
#: Costs, as the length of leader that is as bad: to hide a sample, to hide a named place, to cross a leader.
_SAMPLE_COST, _PLACE_COST, _CROSSING_COST = 2.5, 60, 25
#: Points at one spot count up to this many times, so a caller can stress one by repeating it.
_MOST_AT_ONE_SPOT = 8
#: Among more samples than this, it matters less and less to hide one.
_MOST_DEAR = 2500
_PLACE_RADIUS, _ROUNDS = 2, 3


class _Candidates:
    """The places where one label could stand, each with its box, its leader and what it would hide."""

    def __init__(self, anchor: np.ndarray, half: np.ndarray) -> None:
        directions = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_REACHES), 1))
        self.cost = np.repeat(_REACHES, len(_ANGLES)).astype(float)
        tips = anchor + directions * self.cost[:, None]
        centres = tips + half * directions / np.abs(directions).max(axis=1, keepdims=True)
        #: (candidates, 4, 2): the two corners of the box, then the two ends of the leader.
        self.shapes = np.stack(
            [centres - half, centres + half, np.broadcast_to(anchor, centres.shape), tips], axis=1
        )

    def best_among(self, others: np.ndarray) -> np.ndarray | None:
        """The cheapest shape that is clear of the shapes `others`."""
        low, high, start, tip = (self.shapes[:, None, part] for part in range(4))
        other_low, other_high, other_start, other_tip = others.swapaxes(0, 1)
        clash = ((low < other_high) & (high > other_low)).all(axis=2)
        clash |= _pierces(start, tip, other_low, other_high) | _pierces(other_start, other_tip, low, high)
        crossings = _splits(start, tip, other_start, other_tip) & _splits(other_start, other_tip, start, tip)
        cost = np.where(clash.any(axis=1), np.inf, self.cost + _CROSSING_COST * crossings.sum(axis=1))
        return self.shapes[cost.argmin()] if np.isfinite(cost.min()) else None


def _pierces(start: np.ndarray, end: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    step = end - start + 1e-9
    near, far = (low - start) / step, (high - start) / step
    enters, leaves = np.minimum(near, far), np.maximum(near, far)
    last_entry = np.maximum(np.maximum(enters[..., 0], enters[..., 1]), 0)
    return last_entry < np.minimum(np.minimum(leaves[..., 0], leaves[..., 1]), 1)


def _splits(start: np.ndarray, end: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Whether two points lie on opposite sides of the line through `start` and `end`."""
    along, a, b = end - start, one - start, other - start
    sides = [along[..., 0] * each[..., 1] - along[..., 1] * each[..., 0] for each in (a, b)]
    return sides[0] * sides[1] < -1e-6


def _hiding_costs(size: np.ndarray, anchors: np.ndarray, samples: np.ndarray) -> np.ndarray:
    """A summed-area table, by whole points, of the cost of covering the frame."""
    edges = [np.arange(int(length) + 2) for length in size]
    places, crowd = (np.histogramdd(points, edges)[0] for points in (anchors, samples))
    each = _SAMPLE_COST * min(1, _MOST_DEAR / max(len(samples), 1)) ** 2
    cost = _PLACE_COST * places + each * np.minimum(crowd, _MOST_AT_ONE_SPOT)
    return np.pad(cost.cumsum(axis=0).cumsum(axis=1), (1, 0))


def _arranged(
    anchors: np.ndarray, halves: np.ndarray, size: np.ndarray, samples: np.ndarray, fixed: list[np.ndarray]
) -> dict[int, np.ndarray]:
    """The shape of each label that has room. The most crowded choose first, and all then choose again."""
    table, choices = _hiding_costs(size, anchors, samples), list(map(_Candidates, anchors, halves))
    for each in choices:
        low, high = each.shapes[:, 0], each.shapes[:, 1]
        (x0, y0), (x1, y1) = (np.clip(corner, 0, size).astype(int).T for corner in (low - 2, high + 2))
        each.cost += table[x1, y1] - table[x0, y1] - table[x1, y0] + table[x0, y0]
        passed = anchors[np.linalg.norm(anchors - each.shapes[0, 2], axis=1) > 2 * _PLACE_RADIUS]
        start, tip = each.shapes[:, None, 2], each.shapes[:, None, 3]
        each.cost += _PLACE_COST * _pierces(start, tip, passed - _PLACE_RADIUS, passed + _PLACE_RADIUS).any(
            axis=1
        )
        each.cost[((low < 0) | (high > size)).any(axis=1)] = np.inf
    gaps = np.linalg.norm(anchors[:, None] - anchors, axis=2)
    placed: dict[int, np.ndarray] = {}
    for label in np.tile(np.argsort(-np.exp(-gaps / 15).sum(axis=1), kind="stable"), _ROUNDS).tolist():
        placed.pop(label, None)
        others = np.reshape([*fixed, *placed.values()], (-1, 4, 2))
        near = np.abs(others - anchors[label]).min(axis=1) < 2 * (_REACHES[-1] + halves[label])
        if (shape := choices[label].best_among(others[near.all(axis=1)])) is not None:
            placed[label] = shape
    return placed


def draw_labels(
    ax: Axes, names: Sequence[str], anchors: np.ndarray, colours: Sequence[str], *, avoid: np.ndarray
) -> set[str]:
    """Label (names, 2) anchors, hiding few of the points `avoid`, and return the names that found room.

    The limits of `ax` must be final.
    """
    ax.apply_aspect()
    frame, points_per_pixel = ax.get_window_extent(), 72 / ax.figure.dpi

    def on_page(pixels: np.ndarray) -> np.ndarray:
        return (pixels - frame.min) * points_per_pixel

    texts = [printable(name) for name in names]
    halves = np.array([(text_width(text, _SIZE) / 2 + _PAD, _SIZE / 2 + _PAD) for text in texts])
    boxes = [on_page(text.get_window_extent().get_points()) for text in ax.texts]
    placed = _arranged(
        on_page(ax.transData.transform(anchors)),
        halves,
        on_page(frame.get_points())[1],
        on_page(ax.transData.transform(avoid)),
        [box[[0, 1, 0, 0]] for box in boxes],
    )
    leaders = []
    for label, shape in sorted(placed.items()):
        shape = ax.transData.inverted().transform(shape / points_per_pixel + frame.min)
        x, y = shape[:2].mean(axis=0)
        # A box, because a halo would turn the text into outlines in SVG and PDF.
        tag = {"boxstyle": "round,pad=0.16", "fc": (1, 1, 1, 0.88), "ec": colours[label], "lw": 0.5}
        style = {"fontsize": _SIZE, "ha": "center", "va": "center", "bbox": tag, "parse_math": False}
        ax.text(x, y, texts[label], style, zorder=7, gid="label")
        leaders.append(shape[2:])
    lines = LineCollection(leaders, colors=[colours[label] for label in sorted(placed)] or INK, zorder=3.5)
    ax.add_collection(lines, autolim=False).set_linewidth(0.6)
    return {names[label] for label in placed}
