"""A column of the sample sheet as a phenotype."""

from dataclasses import dataclass

import numpy as np

from genocarta.data.sheet import SampleSheet
from genocarta.io.tables.numbers import is_missing, to_numbers, unreadable
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted

FEWEST_SAMPLES, FEWEST_CASES = 10, 3
_PLINK_MISSING = -9
_CASE_WORDS = frozenset({"case", "affected", "yes", "true", "present"})


@dataclass(frozen=True, kw_only=True, eq=False)
class Phenotype:
    name: str
    values: np.ndarray  #: One for each row of the sheet, NaN if missing; a case is 1 and a control 0.
    case_label: str | None  #: What the sheet calls a case; None for a quantitative trait.
    source: str
    warnings: tuple[str, ...] = ()

    def require_testable(self, rows: np.ndarray) -> np.ndarray:
        """Those of `rows` that have a value."""
        rows = rows[np.isfinite(self.values[rows])]
        if fault := self.fault(rows):
            raise InputError(
                f"column {self.name!r} {fault}.",
                file=self.source,
                hint=f"a test needs {FEWEST_SAMPLES} genotyped samples whose values differ, and "
                f"{FEWEST_CASES} each of any cases and controls; check --phenotype, the IDs and --exclude.",
            )
        return rows

    def fault(self, rows: np.ndarray) -> str | None:
        """What keeps these rows from being tested."""
        values = self.values[rows]
        if len(rows) < FEWEST_SAMPLES:
            return f"has a value for only {counted(len(rows), 'usable sample')}"
        if not np.ptp(values):
            return "is the same in every usable sample"
        if self.case_label and min(cases := int(values.sum()), len(rows) - cases) < FEWEST_CASES:
            return f"has {counted(cases, 'case')} and {counted(len(rows) - cases, 'control')}"
        return None


def _from_words(sheet: SampleSheet, name: str, cells: tuple[str, ...], odd: int, trait: str) -> Phenotype:
    words = ["" if is_missing(cell) or cell == str(_PLINK_MISSING) else cell.casefold() for cell in cells]
    labels = sorted(set(words) - {""}, key=lambda word: (word in _CASE_WORDS, word))
    if len(labels) != 2 or trait == "quantitative":
        raise InputError(
            f"column {name!r} holds {cells[odd]!r}, which is not a number.",
            file=sheet.source,
            place=f"sample {sheet.ids[odd]}",
            hint="give numbers, or two labels for cases and controls, with NA for a missing value.",
        )
    values = np.array([word == labels[1] if word else np.nan for word in words], float)
    return Phenotype(name=name, values=values, case_label=labels[1], source=sheet.source)


def read_phenotype(sheet: SampleSheet, name: str, trait: str) -> Phenotype:
    """`trait` is "quantitative", "case-control" or "auto", under which two values are case and control."""
    cells = sheet.column(name)
    values, warnings, case_label = to_numbers(cells), [], None
    if odd := unreadable(cells, values):
        return _from_words(sheet, name, cells, odd[0], trait)

    if (coded := values == _PLINK_MISSING).any():
        if (values[~coded] < _PLINK_MISSING / 2).any():
            warnings.append(
                f"{name} is -9 in {counted(coded.sum(), 'sample')}. Other values are as negative, so it was "
                "taken as a measurement; write NA where it is missing."
            )
        else:
            values[coded] = np.nan
    distinct = np.unique(values[np.isfinite(values)]).tolist()
    if distinct == [0, 1, 2] and trait != "quantitative":
        if trait == "auto":
            warnings.append(
                f"{name} is 0, 1 or 2, and was read as PLINK does: 0 is missing, 1 a control and 2 a case. "
                "If it is a count, pass --trait quantitative."
            )
        values[values == 0], distinct = np.nan, [1, 2]
    if len(distinct) == 2 and trait != "quantitative":
        values, case_label = np.where(np.isnan(values), np.nan, values == distinct[1]), f"{distinct[1]:g}"
    elif trait == "case-control" and len(distinct) > 2:
        raise InputError(
            f"column {name!r} has {len(distinct):,} different values, not two.",
            file=sheet.source,
            hint="code controls and cases as 0 and 1 or as 1 and 2, or leave out --trait.",
        )
    return Phenotype(
        name=name, values=values, case_label=case_label, source=sheet.source, warnings=tuple(warnings)
    )
