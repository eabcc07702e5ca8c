"""EIGENSTRAT data sets: a .geno in text, packed or transposed form, with its .snp and .ind."""

import re
from functools import reduce
from pathlib import Path

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import Populations, numbered_ids, require_unique
from genocarta.data.loci import UNKNOWN_ALLELES, Loci
from genocarta.io.calls.gathering import all_packed
from genocarta.io.files.filesets import companion, find_companion
from genocarta.io.files.text import read_text
from genocarta.io.formats.geno import Geno, read_geno
from genocarta.io.formats.locus_lines import Fields, read_loci
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError

SNP = (
    Fields(width=6, name=0, chromosome=1, position=3, counted=4, other=5, unknown="X"),
    Fields(width=4, name=0, chromosome=1, position=3),
)
_IND_LINE = re.compile(r"\s*(\S.*?)\s+[MFUmfu?012]\s+(\S.*?)\s*")


def _read_ind(path: Path) -> tuple[tuple[str, ...], Populations | None]:
    ids, labels = [], []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if match := _IND_LINE.fullmatch(line[:1000]):
            ids.append(match[1])
            labels.append("" if match[2] == "???" else match[2])
        elif line.strip() and not line.lstrip().startswith("#"):
            raise InputError(
                f"{line.strip()[:60]!r} is not an ID, a sex and a label.",
                file=path,
                place=f"line {number}",
                hint="write each line like: wolf1 U Alaska",
            )
    require_unique(ids, str(path))
    return tuple(ids), Populations(labels) if any(labels) else None


def _hash_of(names: tuple[str, ...]) -> int:
    """As EIGENSOFT sums up a list of names in a header."""
    hashes = (reduce(lambda total, byte: 23 * total + byte, name.encode(), 0) for name in names)
    return reduce(lambda total, each: (17 * total ^ each) % 2**32, hashes, 0)


def _require_count(geno: Geno, listed: int, noun: str, listing: Path) -> None:
    held = geno.n_samples if noun == "samples" else len(geno.packed)
    if held != listed:
        raise InputError(
            f"it holds {held:,} {noun}, but {listing.name} lists {listed:,}.",
            file=geno.path,
            hint="a file is truncated, or the three do not belong together; copy or export them again.",
        )


def _without_heterozygotes(packed: np.ndarray, ids: tuple[str, ...]) -> list[str]:
    """Those among the samples that have calls. Loci spread over the genome settle it for any diploid."""
    some = packed[:: max(1, len(packed) // 20_000)]
    heterozygous, called = (np.bitwise_or.reduce(bits) for bits in (some >> 1 & ~some, some >> 1 | ~some))
    flags = np.unpackbits(called & ~heterozygous, bitorder="little")[: 2 * len(ids) : 2]
    return [ids[sample] for sample in np.flatnonzero(flags)]


def read_eigenstrat(path: Path) -> Genotypes:
    """Genotypes that count the allele in column 5 of the .snp. A text .geno may stand alone."""
    geno, warnings = read_geno(path), []
    if geno.ids_hash is None and not (find_companion(path, ".snp") or find_companion(path, ".ind")):
        ids: tuple[str, ...] = numbered_ids(geno.n_samples)
        labels, loci = None, Loci.named(None, [UNKNOWN_ALLELES] * len(geno.packed))
    else:
        snp, ind = companion(path, ".snp"), companion(path, ".ind")
        (ids, labels), loci = _read_ind(ind), read_loci(snp, SNP)
        _require_count(geno, len(ids), "samples", ind)
        _require_count(geno, len(loci), "loci", snp)
        if geno.ids_hash and geno.ids_hash != _hash_of(ids):
            warnings.append(
                f"The IDs in {ind.name} are not those that {path.name} was written with. Renaming is "
                "harmless, but if its lines were reordered, samples have each other's genotypes."
            )
    haploid = _without_heterozygotes(geno.packed, ids)
    note = (
        f"No heterozygotes, so likely pseudo-haploid: {phrases.listed(haploid)} "
        f"({phrases.counted(len(haploid), 'sample')})."
    )
    return all_packed(geno.packed, len(ids)).genotypes(
        ids, loci, *[note] * bool(haploid), families=labels, source=str(path), warnings=tuple(warnings)
    )
