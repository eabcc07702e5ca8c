"""The tests of one map or matrix against another, in a running process on both sides."""

import subprocess
from functools import partial

import numpy as np
from inputs import FOLDER
from timing import Timing, both, function, row, within

import genocarta

PROTEST = """
suppressMessages(library(vegan))
maps <- lapply(commandArgs(TRUE), function(path) as.matrix(read.delim(path, row.names = 1)))
seconds <- replicate(3, system.time(test <<- protest(maps[[1]], maps[[2]], permutations = 9999))[[3]])
cat(median(seconds), test$t0)
"""


def related_maps(n: int, count: int = 2) -> list[genocarta.Map]:
    rng = np.random.default_rng(n)
    common, ids = rng.standard_normal((n, 2)), tuple(f"s{number}" for number in range(n))
    return [
        genocarta.Map(ids=ids, axes=("x", "y"), coordinates=common + rng.standard_normal((n, 2)))
        for _ in range(count)
    ]


def written(maps: list[genocarta.Map]) -> list[str]:
    paths = [f"{FOLDER}/map{number}.tsv" for number in range(len(maps))]
    for each, path in zip(maps, paths, strict=True):
        each.to_frame().to_csv(path, sep="\t", index=False)
    return paths


def procrustes(n: int, target: str) -> None:
    maps = related_maps(n)
    paths = written(maps)
    seconds, t = map(float, subprocess.check_output(["Rscript", "-e", PROTEST, *paths]).split())
    test = partial(genocarta.compare, maps[0], to=maps[1], permutations=9999)
    agreement = within("t", abs(test().procrustes.t - t), 1e-6)
    job = f"Procrustes test, {n:,} points, 9,999 permutations"
    row(job, None, function(test), "vegan's `protest`", Timing(seconds), target, agreement)


def mantel(n: int, target: str) -> None:
    import skbio.stats.distance as peer
    from scipy.spatial.distance import cdist

    maps = related_maps(n)
    values = [cdist(each.coordinates, each.coordinates) for each in maps]
    first, second = (genocarta.DistanceMatrix(ids=maps[0].ids, values=each) for each in values)
    test = partial(genocarta.mantel, first, to=second, permutations=999)
    theirs = partial(peer.mantel, *map(peer.DistanceMatrix, values), permutations=999)
    agreement = within("r", abs(test().mantel.r - theirs()[0]), 1e-6)
    job = f"Mantel test, {n:,} points, 999 permutations"
    row(job, None, function(test), "scikit-bio's `mantel`", function(theirs), target, agreement)


def commands(n: int) -> None:
    paths = written(related_maps(n, 5))
    row(f"`compare`, {n:,} points", *both("compare", paths[0], to=paths[1]))
    row(f"`consensus`, 5 maps of {n:,} points", *both("consensus", *paths))


JOBS = {
    "procrustes-small": partial(procrustes, 100, ""),
    "procrustes": partial(procrustes, 1387, "100x"),
    "procrustes-large": partial(procrustes, 13_870, "2x"),
    "mantel-small": partial(mantel, 100, ""),
    "mantel": partial(mantel, 1000, "2.5x"),
    "mantel-large": partial(mantel, 3162, "2x"),
    "compare": partial(commands, 1387),
}
