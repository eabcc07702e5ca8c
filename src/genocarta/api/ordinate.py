"""From a study to a map: the steps that every ordinating command shares."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from genocarta.api.linkage import Thinning, ordinate_thinned, pruned, thins
from genocarta.api.populations import pooled, population_of
from genocarta.api.result import Result
from genocarta.api.roster import Roster
from genocarta.api.sampling import with_samples_held_out
from genocarta.api.study import Study
from genocarta.data.map import Map
from genocarta.ordination.method import Method, by_population, choose_method
from genocarta.ordination.result import Ordination
from genocarta.quality.filters import AlleleRule, Screened, screen
from genocarta.quality.kinship import Kinship
from genocarta.runtime.options.groups import Sampling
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
    kinship: Kinship | None = None  #: If relatives were to be dropped.
    thinning: Thinning | None = None  #: Under `--ld auto`.


def _filtered(study: Study, options: Any, rule: AlleleRule, placing: bool, **more: Any) -> Screened:
    genotypes, excluded = study.genotypes, study.roster.excluded
    if by_population(options):
        population = population_of(study.roster, genotypes.ids)
        excluded = {name: "no group" for name, group in population.items() if not group} | excluded
    return screen(genotypes, options, rule, excluded, placing=placing and not by_population(options), **more)


def _prepared(study: Study, options: Any, rule: AlleleRule, placing: bool) -> tuple[Screened, Kinship | None]:
    """Filtered, then without relatives and surplus samples, then pruned, as far as the options ask."""
    filtered = partial(_filtered, study, options, rule, placing)
    screened, kinship = (
        with_samples_held_out(filtered, study.roster, options)
        if isinstance(options, Sampling)
        else (filtered(), None)
    )
    return pruned(screened, options), kinship


def _as_points(screened: Screened, study: Study, options: Any) -> tuple[Screened, Roster]:
    return pooled(screened, study.roster, options) if by_population(options) else (screened, study.roster)


def screened_samples(
    study: Study, options: Any, rule: AlleleRule, method: Method
) -> tuple[Screened, Map | None]:
    """The samples and loci that `ordinate` would use under this rule, unpooled; and any map that took."""
    screened = _prepared(study, options, rule, False)[0]
    if not thins(method, options):
        return screened, None
    thinning = ordinate_thinned(_as_points(screened, study, options)[0], method)
    return thinning.applied_to(screened), thinning.ordination.map


def select(study: Study, options: Any, default: AlleleRule, *, placing: bool) -> tuple[Screened, Roster]:
    """The samples or populations that pass the filters, and their roster. `options` is a `Studying`."""
    return _as_points(_filtered(study, options, default.given(options), placing), study, options)


def described(study: Study, screened: Screened, roster: Roster, provenance: Provenance) -> Result:
    """A result that accounts for what was read and used."""
    pooled = screened.sizes is not None
    note = (
        f"Each point is a population: the allele frequencies of {counted(len(screened.used.ids), 'group')}."
    )
    return Result(
        provenance=provenance,
        warnings=study.warnings + screened.warnings + roster.warnings * pooled,
        notes=study.notes + screened.notes + (note,) * pooled,
        samples=screened.samples,
        loci=screened.loci,
    )


def with_map(result: Result, ordination: Ordination, roster: Roster) -> Result:
    labels = roster.labels(ordination.map.ids)
    return result.adding(
        warnings=ordination.warnings,
        ordination=ordination,
        map=ordination.map,
        groups=labels,
        sheet=roster.sheet,
    )


def ordinate(study: Study, options: Any, provenance: Provenance) -> Analysis:
    """`options` is a `Studying` that is also a `Pca`, an `Mds` or both."""
    method = choose_method(options, study.genotypes.kind)
    screened, kinship = _prepared(study, options, method.rule.given(options), True)
    screened, roster = _as_points(screened, study, options)
    if thinning := ordinate_thinned(screened, method) if thins(method, options) else None:
        screened, ordination = thinning.applied_to(screened), thinning.ordination
    else:
        ordination = method.ordinate(screened)
    return Analysis(
        result=with_map(described(study, screened, roster, provenance), ordination, roster),
        study=study,
        screened=screened,
        method=method,
        roster=roster,
        kinship=kinship,
        thinning=thinning,
    )
