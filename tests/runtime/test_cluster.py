"""On a real Dask cluster of separate processes, on loopback."""

import os
import signal
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster

import genocarta
from genocarta.runtime import progress, resources
from genocarta.runtime.cluster import cluster_at

from support import as_genotypes, as_sheet, cli, spatial_calls, write_plink

CALLS, PLACES = spatial_calls(1100, 31_000, missing=0.02, strength=0.1, per_site=100)
FEW = as_genotypes(CALLS[:20_000, ::20])


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def bed(tmp_path_factory):
    return write_plink(tmp_path_factory.mktemp("cluster") / "g", CALLS)


def test_workers_read_their_own_loci_and_give_the_same_pcs(client, bed):
    with cluster_at(None, client) as cluster, resources.using(cluster=cluster):
        remote = genocarta.pca(bed, pcs=2)
        before = cluster.sent
        genocarta.distance(bed)
    assert remote.map.coordinates == pytest.approx(genocarta.pca(bed, pcs=2).map.coordinates, abs=1e-7)
    assert 0 < cluster.sent - before < bed.stat().st_size / 4


def test_a_worker_may_die_in_the_middle(client, bed):
    class Killer(progress.Display):
        victims = (min(client.run(os.getpid).values()),)

        def update(self, label, done, total):
            if label == "Finding the axes" and done == 1 and self.victims:
                os.kill(self.victims[0], signal.SIGKILL)
                self.victims = ()

    with progress.shown_on(killer := Killer()):
        remote = genocarta.pca(bed, pcs=2, client=client)
    assert not killer.victims
    assert remote.map.coordinates == pytest.approx(genocarta.pca(bed, pcs=2).map.coordinates, abs=1e-7)


def test_distances_from_the_command_line(client, bed, tmp_path):
    assert (
        cli("distance", bed, "--binary", "--scheduler", client.scheduler.address, "--out", tmp_path).exit_code
        == 0
    )
    assert np.array_equal(np.load(tmp_path / "distances.npy"), genocarta.distance(bed).distances.values)


@pytest.mark.parametrize(
    ("name", "options", "answer"),
    [
        ("run", {}, lambda found: [found.procrustes.t, found.mantel.r]),
        ("bootstrap", {"resamples": 40}, lambda found: found.bootstrap.distribution),
        ("influence", {}, lambda found: [each.t_to_geography for each in found.influence]),
        ("sweep", {"by": "call_rate"}, lambda found: [step.t for step in found.sweep.steps]),
    ],
)
def test_whole_analyses_of_calls_in_memory(client, name, options, answer):
    here, there = (
        getattr(genocarta, name)(FEW, samples=as_sheet(PLACES[::20]), client=each, **options)
        for each in (None, client)
    )
    assert answer(there) == pytest.approx(answer(here), abs=1e-7)


def test_simulation_gives_the_same_calls(client):
    here, there = (
        genocarta.simulate(lattice="5x5", loci=600, client=each).genotypes for each in (None, client)
    )
    assert np.array_equal(there.blocks[0].packed, here.blocks[0].packed)


def test_a_file_that_the_workers_cannot_see_is_named(client, tmp_path):
    genotypes = genocarta.read_genotypes(write_plink(tmp_path / "g", CALLS[:, :20]))
    (tmp_path / "g.bed").unlink()
    with pytest.raises(genocarta.InputError, match=r"g\.bed: it is gone"):
        genocarta.pca(genotypes, client=client)


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(genocarta.InputError, match=r"pip install '\.\[cluster\]'"):
        genocarta.pca(FEW, scheduler="tcp://127.0.0.1:8786")
