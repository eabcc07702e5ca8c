import os
from functools import partial

import pytest

import genocarta

from support import as_genotypes, spatial_calls

GENOTYPES = as_genotypes(spatial_calls(10, 100)[0])


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_a_rerun_replaces_the_earlier_result_and_nothing_else(tmp_path):
    genocarta.pca(GENOTYPES, out=tmp_path, figures=True)
    (tmp_path / "figures/mine.txt").write_text("mine")
    genocarta.distance(GENOTYPES, out=tmp_path)
    assert set(contents(tmp_path)) == {
        ".genocarta.json",
        "summary.json",
        "samples.tsv",
        "distances.tsv",
        "figures/mine.txt",
    }


@pytest.mark.parametrize("name", ["samples.tsv", "map.tsv"])
@pytest.mark.parametrize("earlier_run", [False, True])
def test_a_file_that_the_user_wrote_or_edited_is_never_overwritten(tmp_path, name, earlier_run):
    if earlier_run:
        genocarta.pca(GENOTYPES, out=tmp_path)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(genocarta.InputError, match="would overwrite this file"):
        genocarta.pca(GENOTYPES, out=tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("earlier", "later", "name"),
    [
        (partial(genocarta.distance, GENOTYPES), genocarta.mds, "distances.tsv"),
        (partial(genocarta.distance, GENOTYPES), genocarta.mds, ""),
        (partial(genocarta.pca, GENOTYPES), lambda path, out: genocarta.compare(path, to=path, out=out), ""),
        (partial(genocarta.simulate, lattice="3x3", loci=50), genocarta.pca, "genotypes"),
    ],
)
def test_an_input_in_the_earlier_result_is_not_replaced(tmp_path, earlier, later, name):
    earlier(out=tmp_path)
    with pytest.raises(genocarta.InputError, match="belongs to the earlier result"):
        later(tmp_path / name, out=tmp_path)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failure_while_writing_leaves_the_earlier_result_whole(tmp_path, monkeypatch, failure):
    genocarta.pca(GENOTYPES, out=tmp_path / "old")
    before = contents(tmp_path)

    def fail(*arguments):
        raise failure

    monkeypatch.setattr("genocarta.api.result.write_table", fail)
    for out in ("old", "new"):
        with pytest.raises((KeyboardInterrupt, genocarta.InputError)):
            genocarta.pca(GENOTYPES, out=tmp_path / out, pcs=3)
    assert contents(tmp_path) == before and [path.name for path in tmp_path.iterdir()] == ["old"]


def test_what_a_killed_command_left_goes_once_it_is_old(tmp_path):
    old, running, other = (tmp_path / f".genocarta-{name}" for name in ("0" * 12, "1" * 12, "notes"))
    for folder in (old, running, other):
        folder.mkdir()
        (folder / "map.tsv").write_text("half")
    for folder in (old, other):
        os.utime(folder, (0, 0))
    genocarta.pca(GENOTYPES, out=tmp_path / "out")
    assert (old.exists(), running.exists(), other.exists()) == (False, True, True)
