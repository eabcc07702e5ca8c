"""The checks that `run` makes of a map, and the part of them that `pca` reports."""

import re
from dataclasses import dataclass, replace

from genocarta.api.linkage import profile_of
from genocarta.api.ordinate import Analysis
from genocarta.api.result import Result
from genocarta.api.sampling import site_labels
from genocarta.comparison.target import Target
from genocarta.data.sheet import SampleSheet
from genocarta.diagnostics.checks import Finding, carried_by_few, following, uneven
from genocarta.diagnostics.regions import LEADING_PCS
from genocarta.io.tables.numbers import to_numbers
from genocarta.io.writers.tables import Columns
from genocarta.quality.kinship import Kinship, find_relatives
from genocarta.report import checks as words
from genocarta.report.linkage import linkage_section
from genocarta.runtime.options.base import split_commas
from genocarta.runtime.options.commands import MOST_SCREENED, RunOptions

#: Words in a column's name that mark it as a measure of quality, or as a batch.
_MEASURES = {"depth", "coverage", "reads", "concentration"}
_BATCHES = {"batch", "plate", "lane", "run", "library", "flowcell", "chip", "array", "platform", "lab", "sex"}
#: Findings on later axes than these, and than those fitted, are left to the report.
_WARNED_AXES = 4


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CheckedResult(Result):
    kinship: Kinship | None = None
    checks: tuple[Finding, ...] | None = None  #: What the checks found.

    def tables(self) -> dict[str, Columns]:
        related = self.kinship and self.kinship.pairs and {"relatives": words.relatives_table(self.kinship)}
        return super().tables() | (related or {})


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def columns_to_check(sheet: SampleSheet, options: RunOptions) -> list[str]:
    named = split_commas(options.batch)
    for name in named:
        sheet.column(name)  # Refuses one that is not there.
    known = {name.casefold() for name in named}
    usual = [name for name in sheet.columns if _words(name) & (_MEASURES | _BATCHES)]
    return named + [name for name in usual if name.casefold() not in known]


def with_linkage(result: Result, analysis: Analysis) -> Result:
    ordination, screened, thinning = result.ordination, analysis.screened, analysis.thinning
    if ordination is None or ordination.loadings is None:
        return result
    section = linkage_section(
        lambda: (thinning and thinning.before) or profile_of(ordination, screened),
        screened.loci.regions,
        checked=bool(thinning and thinning.clear),
        drawn=screened.used.loci.chromosome_names != ("0",),
    )
    return result.adding(section)


def with_kinship(result: Result, kinship: Kinship | None, *, dropped: bool) -> CheckedResult:
    if kinship:
        warnings = [words.relatives_warning(kinship.pairs)] if kinship.pairs and not dropped else []
        result = result.adding(words.relatives_section(kinship, dropped=dropped), warnings=warnings)
    return result.becoming(CheckedResult, kinship=kinship)


def _findings(analysis: Analysis, target: Target, columns: list[str]) -> list[Finding]:
    screened, points = analysis.screened, analysis.result.map
    assert points is not None
    ids = screened.used.ids
    rows, sheet = points.rows_of(ids), analysis.roster.sheet_for(ids)
    scores, places = points.coordinates[rows, :LEADING_PCS], target.planes[0][rows]
    found = following(scores, places, "call rate", screened.calls)
    for name in columns:
        cells = sheet.groups(name)
        found += following(scores, places, name, to_numbers(cells) if _words(name) & _MEASURES else cells)
    sites = site_labels(replace(analysis.roster, group_by=None), ids)
    return found + carried_by_few(scores, ids) + ([] if sites is None else uneven(sites, ids))


def with_checks(
    result: Result, analysis: Analysis, target: Target, columns: list[str], options: RunOptions
) -> CheckedResult:
    result, screened, kinship = with_linkage(result, analysis), analysis.screened, analysis.kinship
    if screened.sizes is not None:  # The other checks are of single samples.
        return with_kinship(result, kinship, dropped=True)
    if kinship is None and len(screened.used.ids) > MOST_SCREENED and not options.kinship:
        kinship = Kinship(skipped=f"there are over {MOST_SCREENED:,} samples, and --kinship was not given")
        result = result.adding(notes=[f"No kinship screen: {kinship.skipped}."])
    result = with_kinship(
        result, kinship or find_relatives(screened.candidates), dropped=options.drop_relatives
    )
    assert result.map is not None
    found, axes = _findings(analysis, target, columns), result.map.axes[:LEADING_PCS]
    leading = [each for each in found if (each.pc or 0) <= max(_WARNED_AXES, options.dims)]
    return result.adding(
        words.checks_section(found, columns, axes, balanced=options.balance),
        warnings=words.finding_warnings(leading, axes),
        checks=tuple(found),
    )
