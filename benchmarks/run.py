"""Time genocarta beside its fastest peers, and check that the answers agree.

usage: python benchmarks/run.py [JOB ...]

The peers are Debian's plink2, plink1.9 and r-cran-vegan, and scikit-bio.
"""

import shutil
import subprocess
import sys
from functools import partial

import numpy as np
import timing
from inputs import FOLDER, Study
from timing import OURS, THEIRS, Timing, function, ours, plink, row

import genocarta

EUROPE, WOLVES = Study(1387, 197_146), Study(108, 17_729, 0.02)
PROTEST = """
suppressMessages(library(vegan))
maps <- lapply(commandArgs(TRUE), function(path) as.matrix(read.delim(path, row.names = 1)))
seconds <- replicate(3, system.time(test <<- protest(maps[[1]], maps[[2]], permutations = 9999))[[3]])
cat(median(seconds), test$t0)
"""


def require_fast_blas() -> None:
    libraries = subprocess.run(["ldd", shutil.which("plink2")], capture_output=True, text=True).stdout
    if "libblas" in libraries and "openblas" not in libraries:
        sys.exit("plink2 would run on the slow reference BLAS; install libopenblas0-pthread to be fair to it")


def similarity(theirs: str, **options: object) -> str:
    t = genocarta.compare(OURS / "map.tsv", to=theirs, permutations=0, **options).procrustes.t
    return f"t = {t:.6f}"


def pca(study: Study, target: str, *flags: str, vcf: bool = False, maf: bool = False) -> None:
    require_fast_blas()
    path, source = (study.vcf, ["--vcf", study.vcf]) if vcf else (study.bed, ["--bfile", study.prefix])
    row(
        f"10 PCs{' from a .vcf.gz' * vcf}, {study}",
        ours("pca", path),
        function(partial(genocarta.pca, path)),
        " ".join(["plink2", *["--maf 0.05"] * maf, "--pca 10", *flags]),
        plink("plink2", *source, *["--maf", 0.05] * maf, "--pca", 10, *flags),
        target,
        similarity(f"{THEIRS}.eigenvec", scale_axes=True),
    )


def distance(study: Study, target: str) -> None:
    timings = ours("distance", study.bed, "--binary"), function(partial(genocarta.distance, study.bed))
    theirs = plink(
        "plink1.9", "--bfile", study.prefix, "--distance", "square", "bin", "1-ibs", "flat-missing"
    )
    gap = np.abs(np.load(OURS / "distances.npy").ravel() - np.fromfile(f"{THEIRS}.mdist.bin")).max()
    row(f"Distances, {study}", *timings, "plink1.9 --distance", theirs, target, f"within {gap:.0e}")


def mds(study: Study, target: str) -> None:
    row(
        f"MDS, {study}",
        ours("mds", study.bed),
        function(partial(genocarta.mds, study.bed)),
        "plink1.9 --cluster --mds-plot 2",
        plink("plink1.9", "--bfile", study.prefix, "--cluster", "--mds-plot", 2),
        target,
        similarity(f"{THEIRS}.mds"),
    )


def related_maps(n: int) -> list[genocarta.Map]:
    rng = np.random.default_rng(n)
    common, ids = rng.standard_normal((n, 2)), tuple(f"s{number}" for number in range(n))
    return [
        genocarta.Map(ids=ids, axes=("x", "y"), coordinates=common + rng.standard_normal((n, 2)))
        for _ in "ab"
    ]


def procrustes(n: int, target: str) -> None:
    maps, paths = related_maps(n), [FOLDER / "first.tsv", FOLDER / "second.tsv"]
    for each, path in zip(maps, paths, strict=True):
        each.to_frame().to_csv(path, sep="\t", index=False)
    seconds, t = map(float, subprocess.check_output(["Rscript", "-e", PROTEST, *paths]).split())
    test = partial(genocarta.compare, maps[0], to=maps[1], permutations=9999)
    agreement = f"t within {abs(test().procrustes.t - t):.0e}"
    job = f"Procrustes test, {n:,} points, 9,999 permutations"
    row(job, None, function(test), "vegan protest", Timing(seconds), target, agreement)


def mantel(n: int, target: str) -> None:
    import skbio.stats.distance as peer
    from scipy.spatial.distance import cdist

    maps = related_maps(n)
    values = [cdist(each.coordinates, each.coordinates) for each in maps]
    first, second = (genocarta.DistanceMatrix(ids=maps[0].ids, values=each) for each in values)
    test = partial(genocarta.mantel, first, to=second, permutations=999)
    theirs = partial(peer.mantel, *map(peer.DistanceMatrix, values), permutations=999)
    agreement = f"r within {abs(test().mantel.r - theirs()[0]):.0e}"
    job = f"Mantel test, {n:,} points, 999 permutations"
    row(job, None, function(test), "scikit-bio mantel", function(theirs), target, agreement)


def repeated(name: str, method: str, study: Study) -> None:
    """Against running `pca` or `mds` for each map. A sweep's maps have fewer samples, and cost less."""
    maps, flags = {
        "bootstrap": (1000, []),
        "influence": (36, []),
        "sweep": (25, ["--by", "noise", "--cutoffs", "0.76:1:0.01"]),
    }[name]
    rerun = ours(method, study.bed).seconds * (0.9 if name == "sweep" else 1)
    whole = ours(name, study.bed, "--samples", study.sheet, "--method", method, "--no-figures", *flags)
    job = f"{name}, {maps:,} {method.upper()} maps, {study}"
    row(job, whole, None, f"{maps:,} runs of genocarta {method}", Timing(maps * rerun), "10x")


def biobank(study: Study) -> None:
    whole = timing.command(
        timing.GENOCARTA, "run", study.bed, "--samples", study.sheet, "--out", OURS, "--quiet"
    )
    row(f"run with its report, {study}", whole, None, target="180 s")
    scores = genocarta.read_map(OURS / "map.tsv").coordinates
    capped = timing.command(timing.GENOCARTA, "pca", study.bed, "--memory", "1GB", "--out", OURS, "--quiet")
    gap = np.abs(genocarta.read_map(OURS / "map.tsv").coordinates - scores).max()
    row(f"pca --memory 1GB, {study}", capped, None, target="1 GB", agreement=f"scores within {gap:.0e}")


def start_up() -> None:
    row("--help", timing.command(timing.GENOCARTA, "--help", warm_up=True), None, target="0.15 s")
    row(f"pca, {WOLVES}", ours("pca", WOLVES.bed), None, target="1.5 s")
    row(
        f"run with its report, {WOLVES}",
        ours("run", WOLVES.bed, "--samples", WOLVES.sheet),
        None,
        target="8 s",
    )


JOBS = {
    "pca": partial(pca, EUROPE, "3x"),
    "pca-large": partial(pca, Study(10_000, 100_000), "10x, 1 GB", "approx"),
    "pca-vcf": partial(pca, Study(2504, 100_000, 0.002), "2.5x", vcf=True),
    "distance": partial(distance, Study(5000, 100_000), "4x"),
    "mds": partial(mds, EUROPE, "2x"),
    "pca-wide": partial(pca, Study(50, 2_000_000), "2x"),
    "pca-tall": partial(pca, Study(50_000, 5000), "2x", "approx"),
    "pca-patchy": partial(pca, Study(1387, 100_000, 0.45), "2x"),
    "pca-batch": partial(pca, Study(1387, 100_000, shape="batch"), "2x"),
    "pca-rare": partial(pca, Study(1387, 400_000, shape="rare"), "2x", maf=True),
    "pca-flat": partial(pca, Study(1387, 100_000, shape="flat"), "2x"),
    "biobank": partial(biobank, Study(100_000, 100_000)),
    "procrustes": partial(procrustes, 1387, "100x"),
    "mantel": partial(mantel, 1000, "2.5x"),
    **{
        f"{name}-{method}{size}": partial(repeated, name, method, study)
        for name in ("bootstrap", "influence", "sweep")
        for method in ("pca", "mds")
        for size, study in (("-small", WOLVES), ("", EUROPE))
    },
    "start-up": start_up,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(JOBS):
        sys.exit(f"no job is called {', '.join(unknown)}; choose from {', '.join(JOBS)}")
    FOLDER.mkdir(parents=True, exist_ok=True)
    timing.heading()
    for name in sys.argv[1:] or JOBS:
        JOBS[name]()
