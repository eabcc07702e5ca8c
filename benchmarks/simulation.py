"""The simulator beside msprime.

usage: python benchmarks/simulation.py [paper] [large]

msprime is timed on a few genealogies and scaled up, without its set-up, mutations or output. It gets one
genealogy for each SNP, which is the work of `--unweighted`; weighting by length would cost it more.
"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import msprime
import numpy as np

import genocarta
from genocarta.runtime.resources import current
from genocarta.simulation.sampling import central
from genocarta.simulation.shapes import lattice

GENEALOGIES = 8


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def msprime_seconds(habitat, demes, loci):
    demography = msprime.Demography.isolated_model([0.5] * len(habitat))
    demography.migration_matrix = np.maximum(-habitat.laplacian(), 0)
    samples = {deme: 2 * count for deme, count in enumerate(np.bincount(demes).tolist()) if count}
    trees = msprime.sim_ancestry(
        samples,
        demography=demography,
        ploidy=1,
        num_replicates=GENEALOGIES + 1,
        random_seed=1,
        record_provenance=False,
    )
    next(trees)
    return seconds(lambda: list(trees)) * loci / GENEALOGIES


def command_seconds(**options):
    words = [word for name, value in options.items() for word in (f"--{name.replace('_', '-')}", str(value))]
    with tempfile.TemporaryDirectory() as folder:
        program = [
            Path(sys.executable).with_name("genocarta"),
            "simulate",
            *words,
            "--quiet",
            "--out",
            folder,
        ]
        return seconds(lambda: subprocess.run(program, check=True))


def row(job, ours, theirs):
    print(f"{job:<66}{ours:>8.2f} s{theirs:>10,.0f} s{theirs / ours:>8,.0f}x", flush=True)


def paper():
    habitat = lattice(31, 31, 0.1)
    for each in (10, 50):
        design = {"lattice": "31x31", "central": "15x15", "migration": 0.1, "per_deme": each, "loci": 1000}
        theirs = msprime_seconds(habitat, central(habitat, 15, 15).repeat(each), 1000)
        job = f"The paper's design, {each} per deme, 1,000 SNPs"
        row(f"{job}: Python, 1 thread", seconds(partial(genocarta.simulate, **design, threads=1)), theirs)
        row(f"{job}: Python", seconds(partial(genocarta.simulate, **design)), theirs)
        row(f"{job}: command", command_seconds(**design), theirs)


def large():
    theirs = msprime_seconds(lattice(20, 20, 1), np.random.default_rng(1).integers(400, size=1000), 100_000)
    ours = command_seconds(lattice="20x20", migration=1, random=1000, loci=100_000)
    row("20 x 20, 4Nm = 1, 1,000 individuals, 100,000 SNPs: command", ours, theirs)


if __name__ == "__main__":
    genocarta.simulate(line=2, loci=1)  # Compiles.
    print(f"{f'On {current().threads} threads':<66}{'ours':>10}{'msprime':>12}")
    for name, job in {"paper": paper, "large": large}.items():
        if name in sys.argv[1:] or len(sys.argv) == 1:
            job()
