import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genocarta
from genocarta import InputError
from genocarta.quality import matching

from support import (
    as_dense,
    as_genotypes,
    as_sheet,
    cli,
    sample_ids,
    spatial_calls,
    write_plink,
    write_sheet,
    write_vcf,
)

NEW = [f"new{number}" for number in range(60)]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A saved run, with a held-out sample from the site of each of its own."""
    folder = tmp_path_factory.mktemp("reference")
    calls, places = spatial_calls(120, 20_000, strength=0.12, per_site=2, missing=0.01)
    bed, sheet = write_plink(folder / "g", calls[:, ::2]), write_sheet(folder / "s.tsv", places[::2])
    result = genocarta.run(bed, samples=sheet, permutations=0, figures=False, out=folder / "out")
    return folder / "out", result, calls[:, 1::2], places[1::2], bed


def edit_bim(bed, change):
    rows = [line.split() for line in bed.with_suffix(".bim").read_text().splitlines()]
    bed.with_suffix(".bim").write_text(
        "".join("\t".join(change(at, row)) + "\n" for at, row in enumerate(rows))
    )
    return bed


def test_masked_newcomers_lie_as_far_out_as_their_fellows(study, tmp_path):
    folder, reference, calls, places, _ = study
    masked = np.where(np.random.default_rng(0).random(calls.shape) < 0.8, -1, calls)
    placed = genocarta.place(
        write_plink(tmp_path / "n", masked, NEW), on=folder, samples=as_sheet(places, NEW)
    )
    ours, fellows = (each.map.coordinates[:, :2] for each in (placed, reference))
    assert reference.ordination.loadings().shrinkage[1] < 0.6
    assert 0.9 < np.linalg.norm(ours) / np.linalg.norm(fellows) < 1.1
    table = placed.to_frame()
    assert (table.residual_km < table.radius_km).mean() >= 0.9
    assert table.radius_km.median() < 4 * table.residual_km.median()
    whole = genocarta.place(write_plink(tmp_path / "w", calls, NEW), on=folder).map.coordinates[:, :2]
    assert 0.7 < np.std((ours - whole) / table[["PC1_se", "PC2_se"]].to_numpy()) < 1.1


def test_the_reference_samples_land_where_they_are(study):
    folder, reference, _, _, bed = study
    placed, aligned = genocarta.place(bed, on=folder).to_frame(), reference.to_frame()
    assert np.allclose(placed[["PC1", "PC2"]], reference.map.coordinates[:, :2], atol=0.005)
    assert np.allclose(placed.fitted_longitude, aligned.fitted_longitude, atol=0.2)


def test_strangers_with_the_same_ids_are_still_corrected(study, tmp_path):
    folder, _, calls, _, _ = study
    named, renamed = (write_plink(tmp_path / name, calls, ids) for name, ids in (("a", None), ("b", NEW)))
    assert np.array_equal(*(genocarta.place(each, on=folder).map.coordinates for each in (named, renamed)))


def test_swapped_flipped_and_renamed_loci_give_the_same_place(study, tmp_path):
    folder, reference, calls, _, _ = study
    calls = calls[:, :5]
    expected = genocarta.place(write_plink(tmp_path / "a", calls, NEW[:5]), on=reference)
    swapped = np.arange(len(calls)) % 2 == 1
    changed = np.where(swapped[:, None] & (calls >= 0), 2 - calls, calls)
    alleles = [["G", "A"], ["A", "G"], ["C", "T"], ["T", "C"]]
    bed = write_plink(tmp_path / "b", changed, NEW[:5])
    edit_bim(bed, lambda at, row: ["chr1", ".", "0", row[3], *alleles[at % 4]])
    for source in (
        bed,
        as_dense(genocarta.read_genotypes(bed)),
        write_vcf(tmp_path / "c.vcf", calls, NEW[:5]),
    ):
        placed = genocarta.place(source, on=folder)
        assert np.allclose(placed.map.coordinates, expected.map.coordinates, atol=1e-4)
    found = genocarta.place(bed, on=folder).matching
    assert (found.by, found.absent, found.different) == ("position", 0, 0)
    assert (found.swapped, found.flipped) == pytest.approx((found.used / 4, found.used / 2), rel=0.01)


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        ("AG", "AG", (matching.SAME, (0, 1))),
        ("AG", "ga", (matching.SWAPPED, (1, 0))),
        ("AG", "CT", (matching.FLIPPED, (1, 0))),
        ("AG", ".A", (matching.SWAPPED, (1, 0))),
        ("A.", "GA", (matching.SWAPPED, (1, 0))),
        ("AG", "TAG", (matching.SWAPPED, (1, 2))),
        ("AGT", "GA", (matching.SWAPPED, (1, 0, -1))),
        ("AT", "TA", (matching.AMBIGUOUS, (1, 0))),
        ("AG", "AC", (matching.DIFFERENT, ())),
        ("AG", "12", (matching.DIFFERENT, ())),
        ("AG", "..", (matching.ASSUMED, (0, 1))),
    ],
)
def test_alleles_are_compared_by_name(ours, theirs, expected):
    assert matching.compare_alleles(tuple(ours), tuple(theirs), True) == expected


def test_ambiguous_snps_are_left_out_only_when_strands_differ(tmp_path):
    calls = spatial_calls(30, 600)[0]

    def written(name, other):
        bed = write_plink(tmp_path / name, calls)
        return edit_bim(bed, lambda at, row: [*row[:4], *("AT" if at < 100 else other)])

    reference = genocarta.pca(written("a", "GA"), no_filter=True)
    same, flipped = (genocarta.place(written(other, other), on=reference) for other in ("GA", "CT"))
    assert (same.matching.used, same.matching.ambiguous, same.warnings) == (600, 100, ())
    assert "100 A/T or C/G" in same.summary()
    assert flipped.matching.used == 500
    assert "100 of those were left out" in flipped.warnings[0]


def test_microsatellites_are_matched_on_their_labels(tmp_path):
    rng = np.random.default_rng(0)
    frequencies = rng.dirichlet(np.ones(6), (3, 80))
    sizes = np.array([[[rng.choice(6, 2, p=each) for each in frequencies[row % 3]] for row in range(46)]])[0]

    def written(name, rows):
        cells = {
            f"m{locus}": [f"{100 + 2 * a}/{100 + 2 * b}" for a, b in sizes[rows, locus]]
            for locus in range(80)
        }
        pd.DataFrame({"sample": [f"s{row}" for row in rows], **cells}).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    reference = genocarta.pca(written("a.csv", range(45)), pcs=2, out=tmp_path / "out")
    placed = genocarta.place(written("b.csv", [45]), on=tmp_path / "out", orientation="samples-in-rows")
    centres = reference.map.coordinates.reshape(15, 3, 2).mean(axis=0)
    assert np.linalg.norm(placed.map.coordinates - centres[0]) < 0.3 * np.linalg.norm(centres[0])


@pytest.mark.parametrize(
    "options", [{"projection": "EPSG:3035"}, {"projection": "none", "dims": 3}, {"dims": 1}, {}]
)
def test_every_kind_of_fit_is_saved(options, tmp_path):
    calls, places = spatial_calls(15, 400)
    genotypes, sheet = as_genotypes(calls), as_sheet(places, planar=not options)
    aligned = genocarta.run(
        genotypes, samples=sheet, permutations=0, figures=False, out=tmp_path / "o", **options
    )
    placed, names = (
        genocarta.place(genotypes, on=tmp_path / "o"),
        ["x", "y", *["fitted_latitude"] * bool(options)],
    )
    assert np.allclose(placed.to_frame()[names], aligned.to_frame()[names], rtol=1e-3, atol=0.1)


@given(st.integers(3, 40), st.integers(20, 70), st.integers(1, 18), st.booleans())
def test_loadings_give_back_the_scores_of_complete_calls(n_samples, n_loci, pcs, dense):
    calls = spatial_calls(n_samples, n_loci, seed=pcs)[0]
    genotypes = as_dense(as_genotypes(calls)) if dense else as_genotypes(calls)
    result = genocarta.pca(genotypes, pcs=pcs, no_filter=True)
    loadings = result.ordination.loadings()
    shares = np.abs(loadings.allele[:, None] - calls[loadings.locus] / 2)
    columns = (shares - loadings.centre[:, None]) * loadings.factor[:, None]
    assert np.allclose(columns.T @ loadings.values / result.loci.used, result.map.coordinates, atol=2e-3)


def test_the_command_writes_its_table_and_figures(study, tmp_path):
    folder, _, calls, _, _ = study
    calls = calls[:, :4].copy()
    calls[30:, 3] = -1
    bed = write_plink(tmp_path / "n", calls, ["a", "<b>$x$", "c", "empty"])
    done = cli("place", bed, "--on", folder, "--exclude", "c", "--out", tmp_path / "out")
    assert done.exit_code == 0
    assert "left out: empty" in done.stderr
    assert pd.read_csv(tmp_path / "out/placed.tsv", sep="\t")["sample"].tolist() == ["a", "<b>$x$"]
    assert (tmp_path / "out/figures/placed_map.png").exists()
    assert "<b>$x$" not in (tmp_path / "out/report.html").read_text()


def test_loci_that_are_not_the_same_are_refused(study, tmp_path):
    folder, _, calls, _, _ = study
    with pytest.raises(InputError, match="are not the same ones"):
        genocarta.place(write_plink(tmp_path / "a", calls[::-1]), on=folder)
    other = edit_bim(write_plink(tmp_path / "b", calls[:99]), lambda at, row: ["9", f"x{at}", *row[2:]])
    with pytest.raises(InputError, match="none of the reference's"):
        genocarta.place(other, on=folder)
    with pytest.raises(InputError, match="no sample is left with calls at 50"):
        genocarta.place(write_plink(tmp_path / "c", calls[:20]), on=folder)


def test_the_reference_is_never_overwritten(study):
    folder, *_, bed = study
    with pytest.raises(InputError, match="belongs to the earlier result"):
        genocarta.place(bed, on=folder, out=folder)
    assert (folder / "analysis.npz").exists()


def test_a_missing_newer_or_damaged_analysis_is_refused(study, tmp_path):
    folder, *_, bed = study
    content, path = (folder / "analysis.npz").read_bytes(), tmp_path / "analysis.npz"
    entries = dict(np.load(folder / "analysis.npz"))

    def refused(message):
        with pytest.raises(InputError, match=message):
            genocarta.place(bed, on=tmp_path)

    refused("there is no analysis.npz")
    for damaged in (b"", content[:-100], content[:5000] + bytes(9) + content[5009:]):
        path.write_bytes(damaged)
        refused("damaged")
    for change in (
        {"values": entries["values"][1:]},
        {"locus": entries["locus"] + 10**6},
        {"noise": np.array([{}])},
    ):
        np.savez(path, **entries | change)
        refused("damaged")
    header = json.loads(entries["header"].tobytes()) | {"version": 2}
    np.savez(path, header=np.frombuffer(json.dumps(header).encode(), np.uint8))
    refused("in format 2")


@pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parent.glob("format_*.npz")), ids=lambda path: path.stem
)
def test_stored_analyses_still_open(stored, tmp_path):
    """Each is a `run` on these simulated calls, saved by the release that brought in its format."""
    calls, places = spatial_calls(12, 150, strength=0.5)
    placed = genocarta.place(write_plink(tmp_path / "g", calls), on=stored, samples=as_sheet(places))
    fresh = genocarta.run(as_genotypes(calls), samples=as_sheet(places), pcs=2, permutations=0)
    assert placed.map.ids == sample_ids(12)
    assert np.allclose(placed.to_frame().residual_km, fresh.to_frame().residual_km, atol=0.5)


def test_records_that_failed_their_filter_are_not_used(tmp_path):
    calls, _ = spatial_calls(60, 2000)
    reference = genocarta.pca(write_vcf(tmp_path / "old.vcf", calls[:, :40]))
    spoilt = np.where(np.arange(2000)[:, None] < 500, 0, calls[:, 40:])
    lines = write_vcf(tmp_path / "new.vcf", spoilt, NEW[:20]).read_text().splitlines(keepends=True)
    failed = [line.replace("\t.\t.\t.\t", "\t.\tLowQual\t.\t") for line in lines[2:502]]
    for name, kept in (("failed", failed), ("without", [])):
        (tmp_path / f"{name}.vcf").write_text("".join([*lines[:2], *kept, *lines[502:]]))
    found, expected = (
        genocarta.place(tmp_path / f"{name}.vcf", on=reference) for name in ("failed", "without")
    )
    assert found.map.coordinates == pytest.approx(expected.map.coordinates, abs=1e-5)


@pytest.mark.parametrize("mixed", [False, True])
def test_ambiguous_snps_are_left_out_when_they_alone_are_on_mixed_strands(tmp_path, mixed):
    calls, _ = spatial_calls(80, 3000)

    def alleles(flip):
        return lambda at, row: row if at % 3 else [*row[:4], *("TA" if flip and at % 2 else "AT")]

    reference = genocarta.pca(edit_bim(write_plink(tmp_path / "old", calls[:, :60]), alleles(False)))
    new = edit_bim(write_plink(tmp_path / "new", calls[:, 60:], NEW[:20]), alleles(mixed))
    assert genocarta.place(new, on=reference).matching.ambiguous_used != mixed


def test_a_microsatellite_sized_differently_is_not_the_same_locus():
    ours = ("120", "124", "128")
    assert matching.compare_alleles(ours, ("121", "125"), False)[0] == matching.DIFFERENT
    assert matching.compare_alleles(ours, ("124", "132"), False) == (matching.SAME, (-1, 0, -1))


def test_alleles_called_1_and_2_get_a_warning(tmp_path):
    bed = edit_bim(
        write_plink(tmp_path / "g", spatial_calls(20, 300)[0]), lambda at, row: [*row[:4], "1", "2"]
    )
    assert "called 1 and 2" in genocarta.place(bed, on=genocarta.pca(bed)).warnings[0]
