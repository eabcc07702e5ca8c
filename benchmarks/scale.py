"""How time grows with the input, a biobank within a memory limit, and what a Dask cluster adds."""

from functools import partial

import numpy as np
from inputs import Study
from timing import OURS, THREADS, function, ours, row, within

import genocarta
from genocarta.runtime import progress
from genocarta.runtime.cluster import cluster_at
from genocarta.runtime.resources import using

BIOBANK = Study(100_000, 100_000)


def growth(name: str, *studies: Study) -> None:
    """The function, since start-up would flatter the command."""
    first = None
    for study in studies:
        timing = function(partial(getattr(genocarta, name), study.bed, samples=study.sheet))
        first = first or timing
        note = f", {timing.seconds / first.seconds:.1f} times as long" * (timing is not first)
        row(f"`{name}`, {study}{note}", None, timing, target="12 times" * bool(note))


def biobank() -> None:
    run = partial(ours, "run", BIOBANK.bed, "--samples", BIOBANK.sheet, warm_up=False)
    row(f"`run` with its report, {BIOBANK}", run(), None, target="180 s")
    scores = genocarta.read_map(OURS / "map.tsv").coordinates
    for name, timed in (("pca", partial(ours, "pca", BIOBANK.bed, warm_up=False)), ("run", run)):
        capped = timed("--memory", "1GB")
        gap = np.abs(genocarta.read_map(OURS / "map.tsv").coordinates - scores).max()
        row(
            f"`{name} --memory 1GB`, {BIOBANK}",
            capped,
            None,
            target="1 GB",
            agreement=within("scores", gap, 0),
        )


class Meter(progress.Display):
    def __init__(self, cluster):
        self.cluster, self.totals = cluster, []

    def update(self, label, done, total):
        if label == "Finding the axes":
            self.totals.append((self.cluster.sent, self.cluster.received))


def on_dask(study: Study) -> None:
    from distributed import Client, LocalCluster

    pca = partial(genocarta.pca, study.bed)
    alone = function(pca)
    with (
        LocalCluster(
            n_workers=THREADS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        spread = function(partial(pca, client=client))
        with (
            cluster_at(None, client) as cluster,
            using(cluster=cluster),
            progress.shown_on(meter := Meter(cluster)),
        ):
            scores = pca().map.coordinates
    sent, received = ((after - before) / 1e6 for before, after in zip(*meter.totals[-2:], strict=True))
    job = f"10 PCs on {THREADS} workers, {study}: "
    job += f"{len(meter.totals)} sweeps of {sent:.2f} MB out and {received:.2f} MB back"
    row(
        job,
        None,
        spread,
        "one process",
        alone,
        agreement=within("scores", np.abs(scores - pca().map.coordinates).max(), 1e-5),
    )


SIZES = Study(5000, 50_000), Study(5000, 500_000), Study(50_000, 50_000)
JOBS = {
    "growth-pca": partial(growth, "pca", *SIZES),
    "growth-run": partial(growth, "run", *SIZES),
    "growth-mds": partial(growth, "mds", Study(1387, 197_146), Study(1387, 1_971_460)),
    "biobank": biobank,
    "cluster": partial(on_dask, Study(10_000, 100_000)),
}
