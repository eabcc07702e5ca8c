"""Helpers shared by the tests of the readers."""

import subprocess

import numpy as np
import pytest

from genocarta.runtime.errors import InputError


def written(folder, text, name="table.txt", encoding="utf-8"):
    path = folder / name
    path.write_bytes(text.encode(encoding))
    return path


def message(read, *arguments, **options):
    """What a reader says when it stops."""
    with pytest.raises(InputError) as caught:
        read(*arguments, **options)
    return str(caught.value)


def shares(genotypes):
    """For each locus, each allele's share in each sample; None where there is no call."""
    details, found = genotypes.loci.details(), {}
    for block in (block.to_dense() for block in genotypes.blocks):
        values = np.where(block.ploidy[block.locus] > 0, block.shares().astype(float).round(4), None)
        for row, locus in enumerate(block.loci):
            named = zip(details[locus].alleles, values[block.locus == row].tolist(), strict=False)
            found[locus] = {allele: row for allele, row in named if allele != "."}
    return [found[locus] for locus in sorted(found)]


def counted(genotypes):
    """The counted allele's share; shape (loci, samples), NaN where there is no call."""
    found = np.full((len(genotypes.loci), len(genotypes.ids)), np.inf)
    for block in (block.to_dense() for block in genotypes.blocks):
        first = np.searchsorted(block.locus, np.arange(len(block.loci)))
        found[block.loci] = np.where(block.ploidy > 0, block.shares()[first], np.nan)
    return found


def run(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True, **options
    ).stdout
