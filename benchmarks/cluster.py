"""What Dask adds to a PCA on one machine: time, and bytes moved between the command and the scheduler."""

from functools import partial

from distributed import Client, LocalCluster
from inputs import Study
from timing import THREADS, function

import genocarta
from genocarta.runtime import progress
from genocarta.runtime.cluster import cluster_at
from genocarta.runtime.resources import using


class Meter(progress.Display):
    def __init__(self, cluster):
        self.cluster, self.totals = cluster, []

    def update(self, label, done, total):
        if label == "Finding the axes":
            self.totals.append((self.cluster.sent, self.cluster.received))


if __name__ == "__main__":
    study = Study(10_000, 100_000)
    pca = partial(genocarta.pca, study.bed)
    alone = function(pca).seconds
    with (
        LocalCluster(
            n_workers=THREADS, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        spread = function(partial(pca, client=client)).seconds
        with (
            cluster_at(None, client) as cluster,
            using(cluster=cluster),
            progress.shown_on(meter := Meter(cluster)),
        ):
            pca()
    sent, received = (after - before for before, after in zip(*meter.totals[-2:], strict=True))
    print(f"10 PCs, {study}: {alone:.2f} s in one process, {spread:.2f} s on {THREADS} workers")
    print(
        f"{len(meter.totals)} sweeps, each sending {sent / 1e6:.2f} MB and receiving {received / 1e6:.2f} MB"
    )
