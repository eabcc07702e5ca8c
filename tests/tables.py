"""Helpers shared by the tests of the text-table readers."""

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
    details, found = genotypes.loci.details(), []
    for block in (block.to_dense() for block in genotypes.blocks):
        values = np.where(block.ploidy[block.locus] > 0, block.shares().round(4), None)
        for row, locus in enumerate(block.loci):
            found.append(dict(zip(details[locus].alleles, values[block.locus == row].tolist(), strict=False)))
    return found
