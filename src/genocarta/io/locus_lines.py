"""Loci listed one to a line with the chromosome first, as in a .bim or a VCF."""

import re

_RUN = re.compile(r"^[ \t]*+(\S++)[^\n]*+\n(?:\1[ \t][^\n]*+\n)*+", re.MULTILINE)


def chromosome_runs(text: str) -> tuple[list[str], list[int]]:
    """The chromosome and length of each run of lines on one. `text` ends with a newline."""
    runs = list(_RUN.finditer(text))
    return [run[1] for run in runs], [text.count("\n", *run.span()) for run in runs]


def position(text: str) -> int:
    """A base-pair position, also as R writes it (1e+05); 0 if it is not known."""
    try:
        return int(float(text))
    except (ValueError, OverflowError):
        return 0
