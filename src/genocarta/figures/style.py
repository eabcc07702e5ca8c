"""The one look of every figure, applied without pyplot and without changing matplotlib's own settings."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

#: Journal column widths, in inches: 89, 136 and 183 mm.
SINGLE_COLUMN, COLUMN_AND_A_HALF, DOUBLE_COLUMN = 3.5, 5.35, 7.2
FONT_SIZE, DPI = 7, 300
INK, MUTED, FAINT = "#222222", "#666666", "#b9c0c7"
BLUE, VERMILION = "#0072b2", "#d55e00"

_MARGIN_INCHES = 0.05
_LONGEST_LABEL = 40
_LATIN_FONTS = ("Arial", "Liberation Sans")
_FALLBACK_FONTS = (
    "DejaVu Sans",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "Noto Sans CJK JP",
    "Droid Sans Fallback",
)


@cache
def _settings() -> dict[Any, Any]:
    installed = set(fontManager.get_font_names())
    return {
        "font.family": [name for name in _LATIN_FONTS + _FALLBACK_FONTS if name in installed],
        "font.size": FONT_SIZE,
        "text.color": INK,
        "text.parse_math": False,
        "text.usetex": False,
        "axes.edgecolor": INK,
        "axes.facecolor": "white",
        "axes.formatter.limits": (-5, 8),
        "axes.formatter.use_mathtext": False,
        "axes.formatter.useoffset": False,
        "axes.grid": False,
        "axes.labelcolor": INK,
        "axes.labelsize": FONT_SIZE + 1,
        "axes.linewidth": 0.6,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "figure.facecolor": "white",
        "legend.fontsize": FONT_SIZE,
        "legend.frameon": False,
        "lines.linewidth": 1,
        **{
            f"{axis}tick.{key}": value
            for axis in "xy"
            for key, value in {
                "color": INK,
                "labelsize": FONT_SIZE,
                "major.pad": 2,
                "major.size": 2.5,
                "major.width": 0.6,
            }.items()
        },
        "figure.autolayout": False,
        "figure.constrained_layout.use": False,
        "savefig.bbox": "standard",
        "savefig.facecolor": "white",
        "savefig.transparent": False,
        "savefig.dpi": DPI,
        "pdf.compression": 1,
        "pdf.fonttype": 42,  # TrueType, which drawing programs can edit.
        "ps.fonttype": 42,
        "svg.fonttype": "none",
        "svg.hashsalt": "genocarta",
    }


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_settings()), warnings.catch_warnings():
        # A name in a script that no installed font covers shows as boxes, which is warning enough.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield


class _StyledFigure(Figure):
    """Keeps the style whoever saves it, and shows itself in a notebook that never loaded pyplot."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with styled():
            super().savefig(*args, **options)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=130)
        return picture.getvalue()


def new_figure(width: float, height: float) -> Figure:
    """A blank figure of this many inches. Call it inside `styled`."""
    figure = _StyledFigure(figsize=(width, height), dpi=DPI)
    FigureCanvasAgg(figure)
    return figure


@contextmanager
def drawing(ax: Axes | None, *, width: float = SINGLE_COLUMN, shape: float = 0.62) -> Iterator[Axes]:
    """Draw in the house style on `ax`, or on a new figure exactly `width` inches wide.

    New axes are `shape` times as high as wide, and the figure grows to hold what is drawn around them.
    """
    with styled():
        if ax is not None:
            yield ax
            return
        ax = new_figure(width, width * shape).add_axes((0.05, 0.05, 0.9, 0.9))
        yield ax
        _fit_around(ax, width, shape)


def _fit_around(ax: Axes, width: float, shape: float) -> None:
    # Matplotlib's layout engines keep the figure's height, which leaves gaps around a map of fixed shape.
    figure = figure_of(ax)
    outer, inner = ax.get_tightbbox(), ax.get_window_extent()
    assert outer is not None
    left, bottom, right, top = abs(np.subtract(outer.extents, inner.extents)) / figure.dpi + _MARGIN_INCHES
    inner_width = width - left - right
    height = inner_width * shape + bottom + top
    figure.set_size_inches(width, height)
    ax.set_position((left / width, bottom / height, inner_width / width, inner_width * shape / height))


def figure_of(ax: Axes) -> Figure:
    """The whole figure, even if `ax` is in a subfigure."""
    return ax.figure.figure


def printable(label: str) -> str:
    """A user's label on one line of bounded length."""
    text = "".join(character if character.isprintable() else " " for character in label)
    half = _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[1 - half :]}"


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """In points. Call it inside `styled`."""
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0]


def axis_label(
    axes: Sequence[str], variance_explained: Sequence[float] | np.ndarray | None, axis: int
) -> str:
    """Such as "PC1 (4.2%)"."""
    if variance_explained is None or axis >= len(variance_explained):
        return printable(axes[axis])
    percent = 100 * variance_explained[axis]
    return f"{printable(axes[axis])} ({percent:.{1 if percent >= 1 else 2}f}%)"


def label_axes(ax: Axes, x: str, y: str) -> None:
    """Name the axes literally, even on axes that were made outside the style."""
    ax.set_xlabel(x, parse_math=False, usetex=False)
    ax.set_ylabel(y, parse_math=False, usetex=False)
