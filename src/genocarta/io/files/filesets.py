"""The names of genotype files, and of the companions that some come with."""

import os
from pathlib import Path

from genocarta.io.files.text import COMPRESSED_SUFFIXES, uncompressed_name
from genocarta.runtime.errors import InputError

GENO_SUFFIXES = (".geno", ".eigenstratgeno", ".packedancestrymapgeno", ".ancestrymapgeno", ".tgeno")
GENEPOP_SUFFIXES = (".gen", ".genepop")
STRUCTURE_SUFFIXES = (".str", ".stru", ".struct", ".structure")
#: For each companion, the suffixes that the file of calls may have.
_CALLS_OF = {
    **dict.fromkeys((".bim", ".fam"), (".bed", ".pgen")),
    **dict.fromkeys((".pvar", ".psam"), (".pgen", ".bed")),
    **dict.fromkeys((".snp", ".ind"), GENO_SUFFIXES),
    ".map": (".ped",),
    ".tfam": (".tped",),
}


def suffix_of(path: Path) -> str:
    return uncompressed_name(path).suffix.lower()


def _find(prefix: Path, suffixes: tuple[str, ...]) -> Path | None:
    endings = (
        case + zipped
        for end in suffixes
        for case in (end, end.upper())
        for zipped in ("", *COMPRESSED_SUFFIXES)
    )
    return next((Path(name) for end in endings if os.path.isfile(name := f"{prefix}{end}")), None)  # noqa: PTH113


def find_companion(path: Path, *suffixes: str) -> Path | None:
    """The file beside `path` with the same name and the first of these suffixes that exists."""
    return _find(uncompressed_name(path).with_suffix(""), suffixes)


def companion(path: Path, *suffixes: str) -> Path:
    found = find_companion(path, *suffixes)
    if found is None:
        raise InputError(
            f"there is no such file, and {path.name} needs it.",
            file=uncompressed_name(path).with_suffix(suffixes[0]),
            hint="the files of a data set share one name; put them all in one folder.",
        )
    return found


def file_of_calls(path: Path) -> Path:
    """The file or folder that holds the calls, given that, one of its companions, or their prefix."""
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on some names)
        return companion(path, *_CALLS_OF[suffix_of(path)]) if suffix_of(path) in _CALLS_OF else path
    if any(os.path.isfile(path / name) for name in (".zgroup", "zarr.json")):  # noqa: PTH113
        return path
    suffixes = tuple(dict.fromkeys(suffix for group in _CALLS_OF.values() for suffix in group))
    if member := _find(path, (*suffixes, *_CALLS_OF)):
        return file_of_calls(member)
    raise InputError(
        "it is a folder or a pipe, not a file." if os.path.exists(path) else "there is no such file.",  # noqa: PTH110
        file=path,
        hint="give a genotype file, or the prefix of a PLINK or EIGENSTRAT data set.",
    )
