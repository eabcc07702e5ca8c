"""Simulated studies, and writers for them that share no code with the product.

Calls are integer arrays (loci, samples) of 0, 1 or 2 copies, with -1 for missing.
"""

import csv
from dataclasses import replace

import numpy as np
from bed_reader import to_bed
from click.testing import CliRunner

from genocarta.cli.main import main
from genocarta.data.distances import DistanceMatrix
from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci, Locus
from genocarta.data.map import Map
from genocarta.data.packed import pack, packed_blocks
from genocarta.data.sheet import SampleSheet


def sample_ids(count):
    return tuple(f"s{number:03d}" for number in range(count))


def spatial_calls(n_samples, n_loci, *, seed=0, missing=0.0, strength=0.25, per_site=1):
    """Calls whose frequencies follow gradients over Europe, and each sample's longitude and latitude."""
    rng = np.random.default_rng(seed)
    places = rng.uniform(-1, 1, (-(-n_samples // per_site), 2)).repeat(per_site, axis=0)[:n_samples]
    slopes = rng.normal(0, strength, (n_loci, 2)) * [0.6, 0.4]
    frequencies = np.clip(rng.uniform(0.2, 0.8, (n_loci, 1)) + slopes @ places.T, 0.01, 0.99)
    calls = rng.binomial(2, frequencies).astype(np.int8)
    calls[rng.random(calls.shape) < missing] = -1
    return calls, np.round([15, 48] + places * [15, 7], 4)


def as_genotypes(calls, ids=None):
    n_loci, n_samples = calls.shape
    return Genotypes(
        ids=tuple(ids or sample_ids(n_samples)),
        kind="snp",
        loci=Loci.unplaced([Locus(f"snp{locus}", locus + 1, ("G", "A")) for locus in range(n_loci)]),
        blocks=tuple(packed_blocks(pack(calls), n_samples, np.arange(n_loci))),
    )


def write_plink(prefix, calls, ids=None, chromosomes=None):
    """Returns the path of the .bed."""
    n_loci, n_samples = calls.shape
    path = prefix.with_name(prefix.name + ".bed")
    properties = {
        "iid": list(ids or sample_ids(n_samples)),
        "chromosome": list(chromosomes or ["1"] * n_loci),
        "bp_position": 1000 * np.arange(1, n_loci + 1),
        "allele_1": ["G"] * n_loci,
        "allele_2": ["A"] * n_loci,
    }
    to_bed(path, np.where(calls < 0, -127, calls).T.astype(np.int8), properties=properties)
    return path


def write_vcf(path, calls, ids=None, extra_lines=()):
    texts = np.array(["0/0", "0/1", "1/1", "./."])[calls]
    columns = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT"]
    lines = ["##fileformat=VCFv4.2", "\t".join([*columns, *(ids or sample_ids(calls.shape[1]))])]
    for number, row in enumerate(texts.tolist(), 1):
        lines.append(
            "\t".join(["1", str(1000 * number), f"snp{number}", "A", "G", ".", ".", ".", "GT", *row])
        )
    path.write_text("\n".join([*lines, *extra_lines, ""]))
    return path


def write_table(path, **columns):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, delimiter="\t").writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def write_sheet(path, places, ids=None, **more):
    ids = ids or sample_ids(len(places))
    return write_table(path, sample=ids, longitude=places[:, 0], latitude=places[:, 1], **more)


def cli(*arguments):
    """Run the command line in this process. The result has exit_code, stdout and stderr."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def as_dense(genotypes):
    return replace(genotypes, blocks=tuple(block.to_dense() for block in genotypes.blocks))


def as_map(points, ids=None):
    points = np.asarray(points, float)
    axes = tuple(f"A{axis + 1}" for axis in range(points.shape[1]))
    return Map(ids=tuple(ids or sample_ids(len(points))), axes=axes, coordinates=points)


def as_sheet(places, ids=None, planar=False, **columns):
    return SampleSheet(
        ids=tuple(ids or sample_ids(len(places))),
        coordinates=np.asarray(places, float),
        planar=planar,
        columns={name: tuple(map(str, cells)) for name, cells in columns.items()},
    )


def as_matrix(values, ids=None):
    return DistanceMatrix(ids=tuple(ids or sample_ids(len(values))), values=np.asarray(values, float))
