"""PCA, distances, MDS and placing, from a PLINK .bed."""

import shutil
from functools import partial

import numpy as np
from inputs import EUROPE, FOLDER, WOLVES, Study
from timing import GENOCARTA, OURS, THEIRS, both, command, ours, plink, row, same_map, within

import genocarta
from genocarta.ordination.eigen import NOISE_TOLERANCE


def pca(study: Study, target: str, flags: str = "--pca 10") -> None:
    timings, theirs = both("pca", study.bed), plink("plink2", "--bfile", study.prefix, *flags.split())
    if study.shape == "flat":  # Its axes are noise and nearly tied, so only their eigenvalues are defined.
        values = np.square(genocarta.read_map(OURS / "map.tsv").coordinates).sum(axis=0)
        gap = np.abs(values / np.loadtxt(f"{THEIRS}.eigenval") - 1).max()
        agreement = within("eigenvalues", gap, NOISE_TOLERANCE)
    else:
        agreement = same_map(f"{THEIRS}.eigenvec", scale_axes=True)
    row(f"10 PCs, {study}", *timings, f"`plink2 {flags}`", theirs, target, agreement)


def distance(study: Study, target: str) -> None:
    timings, flags = both("distance", study.bed, binary=True), "--distance square bin 1-ibs flat-missing"
    theirs = plink("plink1.9", "--bfile", study.prefix, *flags.split())
    gap = np.abs(np.load(OURS / "distances.npy").ravel() - np.fromfile(f"{THEIRS}.mdist.bin")).max()
    row(f"Distances, {study}", *timings, "`plink1.9 --distance`", theirs, target, within("values", gap, 1e-6))


def mds(study: Study, target: str) -> None:
    timings, flags = both("mds", study.bed), "--cluster --mds-plot 2"
    theirs = plink("plink1.9", "--bfile", study.prefix, *flags.split())
    row(f"MDS, {study}", *timings, f"`plink1.9 {flags}`", theirs, target, same_map(f"{THEIRS}.mds"))


def place(study: Study) -> None:
    """A study's own samples, which lets the answer be checked against its map."""
    reference = FOLDER / "reference"
    shutil.rmtree(reference, ignore_errors=True)
    points = genocarta.pca(study.bed, out=reference).map
    timings = both("place", study.bed, on=reference)
    row(f"`place`, {study}", *timings, agreement=same_map(points))


def start_up() -> None:
    row("`--help`", command(GENOCARTA, "--help"), None, target="0.15 s")
    row(f"`pca`, {WOLVES}", *both("pca", WOLVES.bed), target="1.5 s")
    whole = ours("run", WOLVES.bed, "--samples", WOLVES.sheet)
    row(f"`run` with its report, {WOLVES}", whole, None, target="8 s")


JOBS = {
    "start-up": start_up,
    "pca": partial(pca, EUROPE, "3x"),
    "pca-large": partial(pca, Study(10_000, 100_000), "10x, 1 GB", "--pca 10 approx"),
    "distance-small": partial(distance, WOLVES, ""),
    "distance": partial(distance, EUROPE, "2x"),
    "distance-large": partial(distance, Study(5000, 100_000), "4x"),
    "mds-small": partial(mds, WOLVES, ""),
    "mds": partial(mds, EUROPE, "2x"),
    "mds-large": partial(mds, Study(1387, 1_971_460), "2x"),
    "place": partial(place, EUROPE),
    "shape-wide": partial(pca, Study(50, 2_000_000), "2x"),
    "shape-tall": partial(pca, Study(50_000, 5000), "2x", "--pca 10 approx"),
    "shape-patchy": partial(pca, Study(1387, 197_146, 0.45), "2x"),
    "shape-batch": partial(pca, Study(1387, 197_146, shape="batch"), "2x"),
    "shape-rare": partial(pca, Study(1387, 400_000, shape="rare"), "2x", "--maf 0.05 --pca 10"),
    "shape-flat": partial(pca, Study(1387, 197_146, shape="flat"), "2x"),
}
