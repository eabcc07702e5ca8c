"""First and later runs, each in a new process, from a copy of the package that nothing has compiled."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import genocarta

from support import spatial_calls, write_plink

NOTICE = "Compiling for this processor"


@pytest.fixture
def install(tmp_path):
    source = Path(genocarta.__file__).parent
    shutil.copytree(source, tmp_path / "genocarta", ignore=shutil.ignore_patterns("__pycache__"))
    write_plink(tmp_path / "calls", spatial_calls(20, 300, missing=0.05)[0])
    return tmp_path


def start(install, out, **settings):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    command = [sys.executable, "-X", "importtime", "-m", "genocarta", "pca", "calls.bed", "--out", out]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, cwd=install, env=environment | settings, **streams)


def messages(process):
    printed = process.communicate()[1]
    assert process.returncode == 0, printed[-2000:]
    return printed


def scores(install, out):
    return genocarta.read_map(install / out / "map.tsv").coordinates


def test_two_first_runs_at_once_leave_code_that_later_runs_load_without_the_compiler(install):
    first = [messages(process) for process in [start(install, "a"), start(install, "b")]]
    assert NOTICE in "".join(first)
    later = messages(start(install, "c"))
    assert not any(word in later for word in (NOTICE, "scipy.linalg", "scipy.special", "pandas"))
    assert scores(install, "a").tolist() == scores(install, "b").tolist() == scores(install, "c").tolist()

    # As in an upgrade. The kernels that use this file are in others, which have not changed.
    with (install / "genocarta/kernels/vectors.py").open("a") as source:
        source.write("\n")
    assert NOTICE in messages(start(install, "d"))


def test_an_install_with_nowhere_to_keep_its_code_runs_on_a_generic_processor(install):
    blocked = install / "genocarta/kernels/__pycache__"
    blocked.touch()  # A file in the way stops even root, whom permissions do not.
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(blocked))
    assert NOTICE in messages(start(install, "out", NUMBA_CPU_NAME="generic", **homes))
    assert not list(install.rglob("*.nbc"))
    assert scores(install, "out") == pytest.approx(
        genocarta.pca(install / "calls.bed").map.coordinates, abs=1e-4
    )


def test_processors_that_share_an_install_never_write_the_same_file(install):
    def compiled_by(out, **settings):
        shutil.rmtree(install / "genocarta/kernels/__pycache__", ignore_errors=True)
        messages(start(install, out, **settings))
        return {path.name for path in install.rglob("*.nb[ic]")}

    own, generic = compiled_by("a"), compiled_by("b", NUMBA_CPU_NAME="generic")
    assert len(own) == len(generic) > 0 and not own & generic


def test_no_room_for_compiled_code_does_not_stop_a_run(install):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))  # Each kernel is larger.

    command = [sys.executable, "-c", "import genocarta; print(len(genocarta.pca('calls.bed').map.ids))"]
    assert subprocess.check_output(command, cwd=install, preexec_fn=limit_files, text=True) == "20\n"
