"""tskit tree sequences."""

from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import Populations
from genocarta.data.loci import Loci, counted_first
from genocarta.io.calls.gathering import gather
from genocarta.io.calls.rows import CHUNK_CELLS, numbered_rows
from genocarta.io.files.extras import require
from genocarta.io.files.text import COPY_AGAIN
from genocarta.kernels.calls import NO_COPY
from genocarta.runtime.errors import InputError
from genocarta.runtime.progress import track


def _members(trees: Any) -> tuple[list[str], np.ndarray]:
    """IDs as tskit gives them in a VCF, and each one's positions among the sample nodes, padded with -1."""
    owners = trees.nodes_individual[trees.samples()]
    if (owners < 0).any():  # Without individuals, each node is a haploid sample.
        owners = np.arange(len(owners))
    members: dict[int, list[int]] = {owner: [] for owner in np.unique(owners).tolist()}
    for position, owner in enumerate(owners.tolist()):
        members[owner].append(position)
    ploidy = max(map(len, members.values()))
    padded = [positions + [-1] * (ploidy - len(positions)) for positions in members.values()]
    return [f"tsk_{owner}" for owner in members], np.array(padded)


def _populations(trees: Any, nodes: np.ndarray) -> Populations | None:
    names = {
        population.id: str(population.metadata.get("name", population.id))
        if isinstance(population.metadata, dict)
        else str(population.id)
        for population in trees.populations()
    }
    labels = [names.get(population, "") for population in trees.nodes_population[nodes].tolist()]
    return Populations(labels) if any(labels) else None


def read_tree_sequence(trees: Any, source: str = "the tree sequence") -> Genotypes:
    """Genotypes that count the first derived allele."""
    if not trees.num_sites or not trees.num_samples:
        raise InputError(
            "it has no sites or no samples.",
            file=source,
            hint="add mutations, as msprime.sim_mutations does.",
        )
    ids, members = _members(trees)
    variants, step = trees.variants(copy=False), max(1, CHUNK_CELLS // trees.num_samples)
    rows, alleles = [], []
    for start in track(range(0, trees.num_sites, step), "Reading calls", -(-trees.num_sites // step)):
        by_node = np.full((min(step, trees.num_sites - start), trees.num_samples + 1), NO_COPY, np.int16)
        for row, variant in enumerate(islice(variants, len(by_node))):
            by_node[row, :-1] = variant.genotypes
            alleles.append(counted_first([allele for allele in variant.alleles if allele is not None]))
        rows.append(numbered_rows(by_node.take(members.T, axis=1).transpose(0, 2, 1)))
    loci = Loci.named(None, alleles, ["1"] * len(alleles), np.rint(trees.sites_position).astype(int))
    families = _populations(trees, trees.samples()[members[:, 0]])
    return gather(rows, len(alleles), len(ids), source).genotypes(ids, loci, families=families, source=source)


def read_trees(path: Path) -> Genotypes:
    tskit = require("tskit", path)
    try:
        trees = tskit.load(path)
    except (tskit.FileFormatError, tskit.LibraryError, EOFError) as error:
        raise InputError(f"tskit cannot load it ({error}).", file=path, hint=COPY_AGAIN) from error
    return read_tree_sequence(trees, str(path))
