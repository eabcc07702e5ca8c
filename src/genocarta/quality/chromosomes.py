"""Which chromosomes are not autosomes."""

import re
from collections.abc import Sequence

from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed

_SEX_OR_ORGANELLE = re.compile(r"(X|Y|Z|W|MT?|XY|PAR[12])(_\w+_(RANDOM|ALT|FIX))?")


def bare_name(name: str) -> str:
    return re.sub(r"^(CHROMOSOME|CHR)[_.-]?", "", name.upper())


def sex_chromosomes(names: Sequence[str], declared: Sequence[str]) -> list[bool]:
    """For each name, whether it is X, Y, Z, W or MT, or one that the user declared."""
    bare, wanted = [bare_name(name) for name in names], {bare_name(name) for name in declared}
    if wanted and wanted.isdisjoint(bare):
        raise InputError(
            f"--sex-chromosomes names {listed(declared)}, which the genotypes do not have.",
            hint=f"choose among {listed(names, 30)}.",
        )
    numerals = {"X"} if "IX" in bare else set()  # After IX, as in yeast and sticklebacks, X is ten.
    return [
        name in wanted or (bool(_SEX_OR_ORGANELLE.fullmatch(name)) and name not in numerals) for name in bare
    ]


def could_be_human_codes(names: Sequence[str]) -> bool:
    """PLINK 1 writes the human X, Y, XY and MT as 23 to 26."""
    return set(names) <= {str(number) for number in range(27)} and {"22", "23"} <= set(names)
