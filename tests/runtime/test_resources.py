import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import genocarta
from genocarta.data.mapped import FileRows
from genocarta.runtime import resources

from support import as_genotypes, spatial_calls, write_plink, write_vcf

CALLS = spatial_calls(30, 40_000, missing=0.1)[0]


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (
            "0::/job/step",
            {"job/memory.max": "1000000000", "job/step/memory.max": "max", "job/cpu.max": "50000 100000"},
        ),
        (
            "4:memory:/job\n3:cpu,cpuacct:/job",
            {
                "memory/job/memory.limit_in_bytes": "1000000000",
                "cpu,cpuacct/job/cpu.cfs_quota_us": "100000",
                "cpu,cpuacct/job/cpu.cfs_period_us": "100000",
                "cpu,cpuacct/cpu.cfs_quota_us": "-1",
                "cpu,cpuacct/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_the_defaults_are_the_jobs_share_of_the_machine(tmp_path, monkeypatch, membership, files):
    for name, text in {"self": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(resources, "CGROUPS", tmp_path)
    monkeypatch.setattr(resources, "MEMBERSHIP", tmp_path / "self")
    assert resources.allowed() == resources.Resources(threads=1, memory=0.8e9)


def test_memory_needs_a_unit():
    assert list(map(resources.parse_memory, ["1GB", "1.5 g", "512MiB"])) == [1e9, 1.5e9, 2**29]
    for text in ("8", "lots", "1MB"):
        with pytest.raises(genocarta.InputError, match="--memory cannot be"):
            genocarta.pca(as_genotypes(CALLS), memory=text)


@pytest.mark.parametrize("write", [write_plink, write_vcf])
def test_calls_too_large_for_memory_stream_from_disk_with_the_same_result(tmp_path, write):
    path = write(tmp_path / "calls", CALLS)
    with resources.using(memory=400_000):
        genotypes = genocarta.read_genotypes(path)
        streamed = genocarta.pca(genotypes), genocarta.distance(genotypes)
        assert all(
            isinstance(block.store, FileRows) and block.packed is not block.store.held
            for block in genotypes.blocks
        )
    assert np.array_equal(streamed[0].map.coordinates, genocarta.pca(path).map.coordinates)
    assert np.array_equal(streamed[1].distances.values, genocarta.distance(path).distances.values)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_while_writing_leaves_nothing_behind(tmp_path, stop):
    command = [sys.executable, "-m", "genocarta", "demo", "--out", tmp_path / "out"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not os.listdir(tmp_path) and process.poll() is None:  # noqa: PTH208
            time.sleep(0.02)
        process.send_signal(stop)
        assert (process.wait(), process.stderr.read().splitlines()[-1]) == (
            130,
            "Stopped. Nothing was written.",
        )
    assert not list(tmp_path.iterdir())
