"""From a study to a map: the steps that every ordinating command shares."""

from dataclasses import dataclass
from typing import Any

from genocarta.api.linkage import ordinate_thinned
from genocarta.api.populations import pooled, population_of
from genocarta.api.result import Result
from genocarta.api.roster import Roster
from genocarta.api.study import Study
from genocarta.ordination.method import Method, PcaMethod, by_population, choose_method
from genocarta.ordination.result import Ordination
from genocarta.quality.filters import AlleleRule, Screened, screen
from genocarta.runtime.phrases import counted
from genocarta.runtime.provenance import Provenance


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis:
    """A result with a map, and what made it."""

    result: Result
    study: Study
    screened: Screened
    method: Method
    roster: Roster  #: Of the map's points: samples, or populations.


def screened_samples(study: Study, options: Any, rule: AlleleRule, *, placing: bool) -> Screened:
    """The samples and loci to analyse, before any pooling. `options` is a `Studying`."""
    genotypes, excluded = study.genotypes, study.roster.excluded
    if by_population(options):
        population = population_of(study.roster, genotypes.ids)
        excluded = {name: "no group" for name, group in population.items() if not group} | excluded
    return screen(genotypes, options, rule, excluded, placing=placing and not by_population(options))


def select(study: Study, options: Any, default: AlleleRule, *, placing: bool) -> tuple[Screened, Roster]:
    """The rows to analyse, which are samples or populations, and their roster."""
    screened = screened_samples(study, options, default.given(options), placing=placing)
    return pooled(screened, study.roster, options) if by_population(options) else (screened, study.roster)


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


def with_map(result: Result, ordination: Ordination, roster: Roster) -> Result:
    labels = roster.labels(ordination.map.ids)
    return result.adding(
        warnings=ordination.warnings, ordination=ordination, map=ordination.map, groups=labels
    )


def ordinate(study: Study, options: Any, provenance: Provenance) -> Analysis:
    """`options` is a `Studying` that is also a `Pca`, an `Mds` or both."""
    method = choose_method(options, study.genotypes.kind)
    screened, roster = select(study, options, method.rule, placing=True)
    if isinstance(method, PcaMethod) and options.ld == "auto" and not options.no_filter:
        thinning = ordinate_thinned(screened, method)
        screened, ordination = thinning.screened, thinning.ordination
    else:
        ordination = method.ordinate(screened)
    result = with_map(described(study, screened, roster, provenance), ordination, roster)
    return Analysis(result=result, study=study, screened=screened, method=method, roster=roster)
