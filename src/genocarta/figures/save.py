"""Figures into files."""

import io
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

from genocarta.figures.style import DPI

#: The page shows a figure at two thirds of its pixels, which is still sharp on a dense screen.
PAGE_DPI = 200


def save_vectors(figure: Figure, stem: Path) -> Image.Image:
    """Write `stem`.pdf and `stem`.svg, the same bytes on every run, and return the figure's pixels."""
    figure.savefig(f"{stem}.pdf", metadata={"CreationDate": None})
    figure.savefig(f"{stem}.svg", metadata={"Date": None})
    pixels = io.BytesIO()
    figure.savefig(pixels, format="rgba")
    return Image.frombuffer("RGBA", figure.canvas.get_width_height(), pixels.getvalue())


def save_pixels(pixels: Image.Image, stem: Path) -> bytes:
    """Write `stem`.png, and return a lighter WebP for the report.

    This needs neither matplotlib nor the interpreter's lock, so it can run beside the next drawing.
    """
    opaque = pixels.convert("RGB")
    opaque.save(f"{stem}.png", dpi=(DPI, DPI), compress_level=2)
    size = [round(length * PAGE_DPI / DPI) for length in opaque.size]
    picture = io.BytesIO()
    opaque.resize(size, Image.Resampling.HAMMING).save(picture, "webp", quality=90, method=0)
    return picture.getvalue()
