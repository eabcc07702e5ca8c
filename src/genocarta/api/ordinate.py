"""From a study to a map: the steps that every ordinating command shares."""

from dataclasses import dataclass
from typing import Any

from genocarta.api.populations import pooled_roster, population_of
from genocarta.api.result import Result
from genocarta.api.roster import Roster
from genocarta.api.study import Study
from genocarta.ordination.method import Method, choose_method
from genocarta.quality.filters import MIN_SAMPLES, AlleleRule, Screened, screen
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed
from genocarta.runtime.provenance import Provenance


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis:
    """A result with a map, and what made it."""

    result: Result
    screened: Screened
    method: Method
    roster: Roster  #: Of the map's points: samples, or populations.


def _by_population(options: Any) -> bool:
    return getattr(options, "unit", None) == "population"


def select(study: Study, options: Any, *, scaled_snps: bool, placing: bool) -> tuple[Screened, Roster]:
    """The rows and loci to analyse, and the roster of those rows. `options` is a `Studying`."""
    genotypes, roster = study.genotypes, study.roster
    rule = AlleleRule.from_options(options, scaled_snps)
    if not _by_population(options):
        return screen(genotypes, options, rule, roster.excluded, placing=placing), roster
    population = population_of(roster, genotypes.ids)
    ungrouped = {name: "no group" for name, group in population.items() if not group}
    screened = screen(genotypes, options, rule, ungrouped | roster.excluded, placing=False)
    members = {name: population[name] for name in screened.used.ids}
    if len(names := sorted(set(members.values()))) < MIN_SAMPLES:
        raise InputError(
            f"the samples come from only {counted(len(names), 'population')}: {listed(names)}.",
            hint=f"--unit population needs at least {MIN_SAMPLES}; check --group-by and --exclude.",
        )
    trusted = getattr(options, "trust_coordinates", True)
    return screened.pooled(members), pooled_roster(roster, members, trust_coordinates=trusted)


def described(study: Study, screened: Screened, roster: Roster, provenance: Provenance) -> Result:
    """A result that accounts for what was read and used."""
    pooled = screened.sizes is not None
    note = (
        f"Each point is a population: the allele frequencies of {counted(len(screened.used.ids), 'group')}."
    )
    return Result(
        provenance=provenance,
        warnings=study.warnings + screened.warnings + roster.warnings * pooled,
        notes=study.notes + (note,) * pooled,
        samples=screened.samples,
        loci=screened.loci,
    )


def ordinate(study: Study, options: Any, provenance: Provenance) -> Analysis:
    """`options` is a `Studying` that is also a `Pca`, an `Mds` or both."""
    kind = study.genotypes.kind
    method = choose_method(options, "frequencies" if _by_population(options) else kind)
    screened, roster = select(
        study, options, scaled_snps=kind == "snp" and method.scale != "none", placing=True
    )
    ordination = method.ordinate(screened)
    result = described(study, screened, roster, provenance).adding(
        ordination=ordination, map=ordination.map, groups=roster.labels(ordination.map.ids)
    )
    return Analysis(result=result, screened=screened, method=method, roster=roster)
