"""Figures into files."""

from pathlib import Path

from matplotlib.figure import Figure

from genocarta.figures.style import styled


def save_figure(figure: Figure, stem: Path) -> bytes:
    """Write `stem`.png at 300 dpi and `stem`.pdf, the same bytes on every run, and return the PNG."""
    png, pdf = (stem.with_name(f"{stem.name}.{suffix}") for suffix in ("png", "pdf"))
    with styled():
        figure.savefig(png)
        figure.savefig(pdf, metadata={"CreationDate": None})
    return png.read_bytes()
