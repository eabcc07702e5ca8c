"""PLINK 1 binary files: .bed, .bim and .fam."""

from functools import partial
from pathlib import Path

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci, Locus
from genocarta.data.packed import packed_blocks
from genocarta.io.locus_lines import chromosome_runs, position
from genocarta.io.text import read_bytes, read_text
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError

MAGIC = b"\x6c\x1b\x01"
SUFFIXES = (".bed", ".bim", ".fam")


def find_member(prefix: Path, suffix: str) -> Path | None:
    names = (Path(f"{prefix}{ending}") for ending in (suffix, f"{suffix}.gz", suffix.upper()))
    return next((name for name in names if name.is_file()), None)


def _member(prefix: Path, suffix: str) -> Path:
    path = find_member(prefix, suffix)
    if path is None:
        raise InputError(
            "there is no such file.",
            file=f"{prefix}{suffix}",
            hint="a PLINK data set is a .bed, a .bim and a .fam with one name; put them in one folder.",
        )
    return path


def _fields(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.strip().split("\t")]
    return cells if len(cells) >= 6 and all(cells) else line.split()  # Between tabs, an ID may hold spaces.


def read_fam(path: Path) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """Sample IDs, family IDs and notes."""
    rows = {
        number: _fields(line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()
    }
    if not rows:
        raise InputError("it lists no samples.", file=path, hint="copy or export the file again.")
    width = max(5, len(next(iter(rows.values()))))
    for number, row in rows.items():
        if len(row) != width:
            raise InputError(
                f"found {phrases.counted(len(row), 'field')} where {max(width, 6)} belong.",
                file=path,
                place=f"line {number}",
                hint="each line holds family, ID, father, mother, sex and phenotype; "
                "separate them by tabs if IDs contain spaces.",
            )
    families, ids = tuple(row[0] for row in rows.values()), tuple(row[1] for row in rows.values())
    if len(set(ids)) == len(ids) or len(set(zip(families, ids, strict=True))) < len(ids):
        return ids, families, ()
    joined = tuple(f"{family}_{name}" for family, name in zip(families, ids, strict=True))
    return (
        joined,
        families,
        (f"IDs repeat across families, so samples are named FID_IID, as in {joined[0]}.",),
    )


def _bim_details(text: str) -> list[Locus]:
    rows = (_fields(line) for line in text.split("\n") if line.strip())
    return [Locus(row[1], position(row[-3]), (row[-2], row[-1])) for row in rows]


def _read_bim(path: Path) -> Loci:
    text = read_text(path).strip() + "\n"
    for place, line in (
        ("first line", text[: text.index("\n")]),
        ("last line", text[text.rfind("\n", 0, -1) + 1 :]),
    ):
        if len(_fields(line)) not in (5, 6):
            raise InputError(
                f"found {phrases.counted(len(_fields(line)), 'field')} where 6 belong.",
                file=path,
                place=place,
                hint="each line holds chromosome, name, centimorgans, position and two alleles; "
                "copy or export the file again.",
            )
    return Loci.from_runs(*chromosome_runs(text), partial(_bim_details, text))


def _read_bed(path: Path) -> np.ndarray:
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
    content = np.asarray(np.memmap(path, np.uint8, "r"))
    return content if content[:3].tobytes() == MAGIC else np.frombuffer(read_bytes(path), np.uint8)


def _spare_bit_warnings(packed: np.ndarray, n_samples: int, fam: Path) -> tuple[str, ...]:
    """The size check misses a .fam that has lost a line or two, but the unclaimed calls show it."""
    spare = packed[:: max(1, len(packed) // 200), -1] >> 2 * (n_samples % 4)
    if n_samples % 4 == 0 or (spare == spare[0]).all():
        return ()
    return (
        f"The .bed seems to hold calls for more samples than the {n_samples:,} in {fam.name}. If a line "
        "was deleted from it, every later sample has its neighbour's genotypes: restore it and use --exclude.",
    )


def read_plink(prefix: Path, bed: Path | None = None) -> Genotypes:
    """Genotypes that count A1, the allele in column 5 of the .bim. The .bed is mapped, not loaded."""
    bed = bed or _member(prefix, ".bed")
    content = _read_bed(bed)
    bim, fam = _member(prefix, ".bim"), _member(prefix, ".fam")
    ids, families, notes = read_fam(fam)
    loci = _read_bim(bim)
    width = -(-len(ids) // 4)
    expected = len(MAGIC) + len(loci) * width
    if len(content) != expected:
        raise InputError(
            f"it has {len(content):,} bytes, but {phrases.loci(len(loci))} in {bim.name} and "
            f"{phrases.counted(len(ids), 'sample')} in {fam.name} need {expected:,}.",
            file=bed,
            hint="the .bed is truncated, or the three files do not belong together; copy or export them again.",
        )
    packed = content[len(MAGIC) :].reshape(len(loci), width)
    return Genotypes(
        ids=ids,
        kind="snp",
        loci=loci,
        blocks=tuple(packed_blocks(packed, len(ids), np.arange(len(loci)))),
        families=families,
        source=str(fam if len(set(ids)) < len(ids) else bed),
        notes=notes,
        warnings=_spare_bit_warnings(packed, len(ids), fam),
    )
