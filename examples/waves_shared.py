"""What the waves_*.py scripts share. Each takes a folder for its pictures, by default genocarta-gallery."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import genocarta
from genocarta.spatial.layout import find_layout
from genocarta.spatial.pc_maps import over_sites

#: The paper's design: the middle 15 x 15 of 31 x 31 demes, as population frequencies.
PAPER = {"lattice": "31x31", "central": "15x15", "per_deme": 10, "migration": 0.1, "unit": "population"}


def mapped(result, sheet, title):
    """A result's PCs over the sites of a sheet."""
    layout = find_layout(sheet.ids, sheet.coordinates)
    return over_sites(
        result.map, layout, title=title, variance_explained=result.ordination.variance_explained
    )


def simulated(title, **design):
    """The PCs of a simulation, as in the paper: frequencies unscaled, individuals at unit variance."""
    study = genocarta.simulate(**design)
    scale = "none" if study.genotypes.kind == "frequencies" else "unit"
    return mapped(genocarta.pca(study.genotypes, scale=scale, no_filter=True), study.sheet, title)


def gradients(maps):
    """Half a cosine along x, and along y, at the sites of a lattice."""
    cells = maps.layout.positions - maps.layout.positions.min(axis=0)
    return np.cos(np.pi * (cells + 0.5) / (cells.max(axis=0) + 1))


def claim(text, value, *, at_least=0, at_most=1):
    """Print a share, and stop if it does not bear out the claim."""
    print(f"{value:5.0%}  {text}")
    if not at_least <= value <= at_most:
        sys.exit(f"That is outside {at_least:.0%} to {at_most:.0%}.")


def save(figure, name):
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "genocarta-gallery")
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.png"
    figure.savefig(path, dpi=140)
    Image.open(path).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(path, optimize=True)
