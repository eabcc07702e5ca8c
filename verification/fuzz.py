"""Feed damaged files to every parser that genocarta has of its own.

    python verification/fuzz.py [--cases N] [--seed S] [--keep FOLDER]

A file must either be read into a consistent value or be refused with an InputError, quickly and within a
cap on memory. Kernels are compiled afresh with bounds checks, so an access out of bounds is a failure too.
"""

import argparse
import faulthandler
import gzip
import os
import random
import re
import resource
import struct
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path

import numpy as np

MEMORY_BYTES, SECONDS_PER_CASE = 3 << 30, 60  # The first case compiles the kernels.
TOKENS = [
    *b'\t \n \r \0 , ; " # / | : . - 0 1 2 9 -9 10 NA 1e400 nan GT Pop X \xff \xc3\xa9 \xc2\xb2'.split(b" "),
    b" ",
    b"",
    b"9" * 30,
    b"1" * 5000,
    b"\xff\xff\xff\x7f",
    b"0/" * 150,
]


def lines(*rows: str, separator: str = " ") -> bytes:
    return "".join(row.replace(" ", separator) + "\n" for row in rows).encode()


def bcf(header: bytes) -> bytes:
    shared = struct.pack("<iiifHHI", 0, 4, 1, 0, 0, 2, 1 << 24 | 20) + b"\x17u\x17A\x17G\x11\0"
    individual = b"\x11\x01\x21" + b"\2\4\4\x81\0\0\3\3" * 5
    record = struct.pack("<II", len(shared), len(individual)) + shared + individual
    return b"BCF\2\2" + struct.pack("<I", len(header)) + header + 3 * record


def genotype_seeds() -> dict[str, dict[str, bytes]]:
    """Valid sets of files, by suffix. The first of each set is the one that is opened."""
    header = lines(
        "##fileformat=VCFv4.3",
        "##contig=<ID=1>",
        "##FORMAT=<ID=GT,Number=1>",
        "#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT " + " ".join(f"s{number}" for number in range(20)),
        separator="\t",
    )
    records = lines(
        "1 5 u A G . PASS . GT" + " 0/0 0|1 1/1 ./." * 5,
        "1 6 v A G,T . q10 DP=3 GT:DP" + " 0/2:5 1:3 0/0/1/2:9 ./1" * 5,
        "2 7 . A . . . . DP:GT" + " 5:0/0 3 .:. 1:|0|0" * 5,
        "2 8 . A C . . . GT:DP:AD" + " 0/1:12:5,7 ./.:.:. 1/1:9:0,9 0/0" * 5,
        separator="\t",
    )
    fam = lines("f a 0 0 1 -9", "f b 0 0 2 -9", "g c 0 0 0 1")
    bed = b"\x6c\x1b\x01\x24\x38"
    eigenstrat = {"snp": lines("u 1 0.0 5 A G", "v 2 0.1 6 C X"), "ind": lines("a M p", "b F p", "c U ???")}
    return {
        "VCF": {"vcf": header + records},
        "BCF": {"bcf": bcf(header)},
        "PLINK 1": {"bed": bed, "bim": lines("1 u 0 5 A G", "X v 0 6 0 C", separator="\t"), "fam": fam},
        "pvar and psam": {
            "bed": bed,
            "pvar": lines("##x", "#CHROM POS ID REF ALT FILTER", "1 5 u A G PASS", "1 6 v C T ."),
            "psam": lines("#IID SEX", "a 1", "b 2", "c NA"),
        },
        "ped": {"ped": fam.replace(b"\n", b" A G 12 14\n"), "map": lines("1 u 0 5", "1 v 0 6")},
        "tped": {"tped": lines("1 u 0 5 A A A G 0 0", "1 v 0 6 C T T T C C"), "tfam": fam},
        "text geno": {"geno": lines("012", "290"), **eigenstrat},
        "packed geno": {"geno": b"GENO 3 2 0 0".ljust(48, b"\0") + bytes(range(96)), **eigenstrat},
        "transposed geno": {"geno": b"TGENO 3 2 0 0".ljust(48, b"\0") + b"\x10\x60\xb0", **eigenstrat},
        "GENEPOP": {
            "gen": lines("T", "u, v", "Pop", "a, 0102 120124", "b, 0000", "120120", "pop", "c, 0202 000000")
        },
        "FSTAT": {"dat": lines("2 2 14 2", "u", "v", "1 0102 1214", "1 0 1212", "2 202 1414")},
        "STRUCTURE": {
            "str": lines("u v", "a 1 120 7", "a 1 124 7", "b 2 -9 8", "b 2 120 7", "c 2 99 8", "c 2 120 8")
        },
        "counts": {"csv": lines("id pop u v w", "a p 0 1 2", "b p NA 1 0", "c q 2 0.5 0", separator=",")},
        "pairs": {"tsv": lines("locus chr pos a b", "u 1 5 A/G G/G", "v 1 6 120/124 ./.", separator="\t")},
        "raw": {
            "raw": lines("FID IID PAT MAT SEX PHENOTYPE u_A v_C", "f a 0 0 0 -9 0 2", "f b 0 0 0 -9 1 NA")
        },
    }


def other_seeds() -> dict[str, dict[str, bytes]]:
    return {
        "sheet": {"csv": lines("id;lon;lat", 'a;"12,5";49°48\'36"N', "b;W 3;4", "c;NA;NA", separator=" ")},
        "map": {"evec": lines("#eigvals: 2 1", "f:a 0.1 0.2 p", "f:b 0.3 -0.1 p", "g:c -0.4 0.1 q")},
        "distances": {"tsv": lines("id a b c", "a 0 0.1 0.2", "b 0.1 0 0.3", "c 0.2 0.3 0", separator="\t")},
        "distances, PHYLIP": {"phy": lines("3", "a", "b 0.1", "c 0.2", " 0.3")},
        "distances, PLINK": {"mdist": lines("0.1", "0.2 0.3"), "mdist.id": lines("f a", "f b", "g c")},
    }


def damaged(content: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice([1, 1, 2, 5])):
        parts = re.split(rng.choice([b"([\t ,;\n])", b"(\n)", b"(?s)(.)"]), content)
        at = rng.randrange(len(parts))
        parts[at : rng.choice([at, at + 1, at + 1, at + 1, at + 3, None])] = rng.choice(
            [
                [],
                [rng.choice(TOKENS)],
                [rng.choice(TOKENS)],
                [rng.choice(parts)],
                [rng.randbytes(1)],
                parts[at : at + 4] * 3,
            ]
        )
        content = b"".join(parts)
    return gzip.compress(content)[: rng.choice([None, None, -9])] if rng.random() < 0.03 else content


def check_genotypes(path: Path) -> None:
    from genocarta import read_genotypes

    genotypes = read_genotypes(path)
    details = genotypes.loci.details()
    held = np.sort(np.concatenate([block.loci for block in genotypes.blocks]))
    assert held.tolist() == list(range(len(details))) and len(genotypes.loci.positions) == len(details)
    for block in (block.to_dense() for block in genotypes.blocks):
        first = np.searchsorted(block.locus, np.arange(len(block.loci)))
        assert block.ploidy.shape[1] == len(genotypes.ids)
        assert np.allclose(np.add.reduceat(block.copies, first), block.ploidy)
        assert (np.bincount(block.locus) <= [len(details[locus].alleles) for locus in block.loci]).all()


def check(name: str, path: Path) -> None:
    from genocarta import read_distances, read_map, read_sheet

    if name == "sheet":
        assert not np.isinf(read_sheet(path).coordinates).any()
    elif name == "map":
        assert np.isfinite(read_map(path).coordinates).all()
    elif name.startswith("distances"):
        values = read_distances(path).values
        assert np.isfinite(values).all() and (values == values.T).all() and not values.diagonal().any()
    else:
        check_genotypes(path)


def fuzz(name: str, files: dict[str, bytes], cases: int, seed: int, keep: Path) -> Counter[str]:
    from genocarta import InputError
    from genocarta.io.files import chunks
    from genocarta.io.matrices import matrix_text
    from genocarta.io.tables import splitting

    outcomes, seen = Counter[str](), set()
    for case in range(cases):
        rng = random.Random(f"{seed} {name} {case}")
        # Tiny files must take the paths of large ones too.
        splitting.KERNEL_CHARACTERS, chunks.CHUNK_BYTES = rng.choice([(1, 50), (1 << 20, 1 << 20)])
        matrix_text.KERNEL_CHARACTERS = splitting.KERNEL_CHARACTERS
        target = rng.choice(list(files)) if case else None
        contents = {
            suffix: damaged(whole, rng) if suffix == target else whole for suffix, whole in files.items()
        }
        with tempfile.TemporaryDirectory() as folder:
            for suffix, content in contents.items():
                Path(folder, f"x.{suffix}").write_bytes(content)
            faulthandler.dump_traceback_later(SECONDS_PER_CASE, exit=True)
            try:
                check(name, Path(folder, f"x.{next(iter(files))}"))
                outcomes["read"] += 1
            except Exception as error:
                refused = isinstance(error, InputError) and case > 0
                outcomes["refused" if refused else "failed"] += 1
                where = traceback.extract_tb(error.__traceback__)[-1]
                if not refused and (where.filename, where.lineno) not in seen:
                    seen.add((where.filename, where.lineno))
                    keep.mkdir(parents=True, exist_ok=True)
                    for suffix, content in contents.items():
                        (keep / f"{name}-{case}.{suffix}").write_bytes(content)
                    print(f"{keep / name}-{case}:", *traceback.format_exception(error)[-3:], file=sys.stderr)
    faulthandler.cancel_dump_traceback_later()
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cases", type=int, default=2000, help="for each format")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, default=Path(tempfile.gettempdir(), "genocarta-fuzz"))
    arguments = parser.parse_args()
    # Numba's cache does not tell checked kernels from unchecked ones.
    os.environ.update(NUMBA_BOUNDSCHECK="1", NUMBA_CACHE_DIR=str(arguments.keep / "kernels"))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    warnings.simplefilter("error", RuntimeWarning)
    from genocarta.runtime.resources import using

    print("| Format | Read | Refused | Failed |\n| --- | --- | --- | --- |")
    failures = 0
    with using(1):
        for name, files in (genotype_seeds() | other_seeds()).items():
            outcomes = fuzz(name, files, arguments.cases, arguments.seed, arguments.keep)
            print(
                f"| {name} | {outcomes['read']} | {outcomes['refused']} | {outcomes['failed']} |", flush=True
            )
            failures += outcomes["failed"]
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
