"""Figures made of rows of small panels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genocarta.figures.style import DOUBLE_COLUMN, FONT_SIZE, new_figure, printable, styled

_EDGE, _ROW_TITLE = 0.04, 0.2


@dataclass(frozen=True)
class Page:
    """Hands out axes by their place in inches, on a figure of its own or inside the user's axes."""

    figure: Figure
    frame: Axes | None
    size: np.ndarray
    first: np.ndarray  #: Left, bottom, width and height of the top left panel.
    pitch: np.ndarray  #: From one panel to the next, across and up.

    def axes(self, box: Sequence[float] | np.ndarray) -> Axes:
        left, bottom, width, height = np.divide(box, np.tile(self.size, 2))
        add = self.frame.inset_axes if self.frame else self.figure.add_axes
        return add((left, bottom, width, height))

    def panel(self, row: int, column: int) -> Axes:
        return self.axes(self.first + np.append(self.pitch * [column, row], [0, 0]))

    def text(self, x: float, y: float, text: str, **options: object) -> None:
        place = self.frame.transAxes if self.frame else self.figure.transFigure
        self.figure.text(x / self.size[0], y / self.size[1], text, None, transform=place, **options)

    def row_title(self, row: int, title: str) -> None:
        middle = self.first[1] + self.first[3] / 2 + row * self.pitch[1]
        self.text(_EDGE, middle, printable(title), rotation=90, va="center", fontsize=FONT_SIZE + 1)


def page_width(columns: int, widest: float = DOUBLE_COLUMN / 2) -> float:
    return min(DOUBLE_COLUMN, columns * widest)


@contextmanager
def panels(
    ax: Axes | None,
    rows: int,
    columns: int,
    *,
    shape: float,
    margins: tuple[float, float, float],
    footer: float = 0,
    row_titles: bool = False,
    widest: float = DOUBLE_COLUMN / 2,
) -> Iterator[Page]:
    """A page of panels that are `shape` times as high as wide, in the house style.

    Each has `margins` inches to its left, below and above, and `footer` inches are left under them all.
    The page is two journal columns wide, unless that gives each more than `widest` inches.
    """
    left, below, above = margins
    indent = _EDGE + _ROW_TITLE * row_titles
    width = page_width(columns, widest)
    across = (width - indent - 2 * _EDGE) / columns
    panel_width = across - left
    down = panel_width * shape + below + above
    size = np.array([width, rows * down + footer + 2 * _EDGE])
    first = np.array([indent + left, size[1] - _EDGE - down + below, panel_width, panel_width * shape])
    with styled():
        if ax is not None:
            ax.set_axis_off()
        figure = new_figure(*size) if ax is None else ax.figure.figure
        yield Page(figure, ax, size, first, np.array([across, -down]))


def wrapped(count: int, most_columns: int) -> tuple[int, int]:
    """The rows and columns that hold `count` panels with the fewest gaps."""
    rows = -(-count // most_columns)
    return rows, -(-count // rows)
