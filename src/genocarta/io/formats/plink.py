"""PLINK 1 binary files: .bed, .bim and .fam."""

from pathlib import Path

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.io.calls.gathering import all_packed
from genocarta.io.files.filesets import companion, suffix_of
from genocarta.io.files.text import map_bytes, read_bytes
from genocarta.io.formats.locus_lines import Fields, read_loci
from genocarta.io.formats.plink_samples import read_samples
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError

MAGIC = b"\x6c\x1b\x01"
#: With and without centimorgans.
BIM = (
    Fields(width=6, position=3, counted=4, other=5, unknown="0"),
    Fields(width=5, position=2, counted=3, other=4, unknown="0"),
)


def companions(path: Path) -> tuple[Path, Path]:
    """The lists of loci and of samples. PLINK 2 mixes the two kinds."""
    order = -1 if suffix_of(path) == ".pgen" else 1
    return companion(path, *(".bim", ".pvar")[::order]), companion(path, *(".fam", ".psam")[::order])


def _require_magic(path: Path) -> None:
    start = read_bytes(path, 3)
    if start == MAGIC[:2] + b"\0":
        raise InputError(
            "this is the old sample-major kind of .bed.",
            file=path,
            hint="rewrite it with: plink --bfile NAME --make-bed --out NEW",
        )
    if start != MAGIC:
        raise InputError(
            f"it starts with bytes [{start.hex(' ')}], and a PLINK .bed starts with [{MAGIC.hex(' ')}].",
            file=path,
            hint="a BED file of genome intervals holds no genotypes; give the .bed that PLINK wrote.",
        )


def _last_byte_warnings(packed: np.ndarray, n_samples: int, fam: Path) -> tuple[str, ...]:
    """The size check misses a .fam that is a line or two off, but the last byte of each locus shows it."""
    some = packed[:: max(1, len(packed) // 200)]
    last = some[:, -1] >> 2 * ((n_samples - 1) % 4)
    spare = last >> 2
    if (spare != spare[0]).any():
        amiss = "more"
    elif len(last) >= 100 and not last.any() and some[:, 0].any():
        amiss = "fewer"
    else:
        return ()
    return (
        f"The .bed seems to hold calls for {amiss} samples than the {n_samples:,} in {fam.name}. If a line "
        "was deleted or added, every later sample has a neighbour's genotypes: restore it and use --exclude.",
    )


def read_plink(bed: Path) -> Genotypes:
    """Genotypes that count A1, the allele in column 5 of the .bim. The .bed is mapped, not loaded."""
    _require_magic(bed)
    bim, fam = companions(bed)
    samples, loci = read_samples(fam), read_loci(bim, BIM)
    n_samples = len(samples.ids)
    width = -(-n_samples // 4)
    expected = len(MAGIC) + len(loci) * width
    content = map_bytes(bed, expected + 1)
    if len(content) != expected:
        raise InputError(
            f"it has {len(content):,} bytes, but {phrases.loci(len(loci))} in {bim.name} and "
            f"{phrases.counted(n_samples, 'sample')} in {fam.name} need {expected:,}.",
            file=bed,
            hint="the .bed is truncated, or the three files do not belong together; copy or export "
            "them again.",
        )
    packed = content[len(MAGIC) :].reshape(len(loci), width)
    warnings = _last_byte_warnings(packed, n_samples, fam)
    return samples.with_calls(all_packed(packed, n_samples), loci, str(bed), warnings=warnings)
