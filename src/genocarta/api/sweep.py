"""`sweep`."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from genocarta.api.command import command
from genocarta.api.fitting import map_from
from genocarta.api.ordinate import described, screened_samples
from genocarta.api.populations import centroids, pooled, population_of
from genocarta.api.result import Result
from genocarta.api.study import Study, read_study
from genocarta.api.targets import geography_of, other_map_of
from genocarta.comparison.compare import compare_with
from genocarta.data.map import Map
from genocarta.io.tables.numbers import to_numbers, unreadable
from genocarta.ordination.method import Method, by_population, choose_method
from genocarta.quality.filters import Screened
from genocarta.quality.ledger import SET_ASIDE
from genocarta.report.sweep import sweep_section
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.stability import SweepOptions
from genocarta.runtime.parallel import map_blocks
from genocarta.runtime.phrases import counted, listed
from genocarta.runtime.provenance import Provenance
from genocarta.stability.redo import Redo
from genocarta.stability.sweep import Step, Sweep, choose_cutoffs


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SweepResult(Result):
    sweep: Sweep


def _is_call_rate(name: str) -> bool:
    return "".join(filter(str.isalpha, name.casefold())) == "callrate"


def _quality(study: Study, whole: Screened, by: str) -> np.ndarray:
    """Each used sample's value, or NaN."""
    ids, sheet = whole.used.ids, study.roster.sheet
    if _is_call_rate(by) and not (sheet and by in sheet.columns):
        rate = dict(zip(whole.samples.ids, whole.samples.call_rate.tolist(), strict=True))
        return np.array([rate[name] for name in ids])
    sheet = study.roster.sheet_for(ids)
    cells = sheet.groups(by)
    values = to_numbers(cells)
    wrong = unreadable(cells, values)
    if len(wrong) or np.isnan(values).all():
        found = f"holds {cells[wrong[0]]!r} for {ids[wrong[0]]}" if len(wrong) else "is empty"
        raise InputError(
            f"the column {by!r} {found}.",
            file=sheet.source,
            hint="--by needs a column of numbers, or call_rate.",
        )
    return values


@dataclass(frozen=True, eq=False)
class _Sweeper:
    study: Study
    options: SweepOptions
    whole: Screened
    method: Method
    redo: Redo | None  #: None for populations, which are too few to have work worth reusing.
    reference: Map | None

    def _fitted(self, rows: np.ndarray, step: Step) -> tuple[Step, tuple[str, ...]]:
        options, roster, part = self.options, self.study.roster, self.whole.restricted(rows)
        if self.redo:
            points = self.redo.map_of(rows, part)
        else:
            part, roster = pooled(part, roster, options)
            points = self.method.ordinate(part).map.leading(options.dims)
        if self.reference is None:
            target = geography_of(roster, points.ids, {}, options)
        else:
            target = other_map_of(roster, points, self.reference, options)
        fit, rv = compare_with(
            points,
            target,
            permutations=options.permutations,
            seed=options.seed,
            groups=roster.labels(points.ids),
        )
        step = replace(step, loci=part.loci.used, t=fit.t, p_value=fit.p_value, alignment=fit.alignment)
        return replace(step, rv=rv.coefficient, rv_p_value=rv.p_value), target.warnings

    def step(self, groups: tuple[str, ...], chosen: tuple[float, np.ndarray]) -> tuple[Step, tuple[str, ...]]:
        cutoff, rows = chosen
        left = Counter(groups[row] for row in rows)
        sizes = {name: left[name] for name in sorted(set(groups) - {""})}
        step = Step(cutoff=cutoff, samples=len(rows), groups=sizes)
        try:
            return self._fitted(rows, step)
        except InputError as error:
            return replace(step, problem=error.problem), ()


def _reference(study: Study, options: SweepOptions) -> Map:
    """The map of --to. Where populations are ordinated, a map of their samples stands for its centroids."""
    points = map_from(options.to).leading(options.dims)
    if by_population(options) and not set(points.ids).isdisjoint(study.genotypes.ids):
        return centroids(points, tuple(population_of(study.roster, points.ids).values()))
    return points


def _warnings(found: Sweep) -> list[str]:
    warnings = [
        f"There is no map for {found.rule(step)}: {step.problem}" for step in found.steps if step.problem
    ]
    lost: set[str] = set()
    for step in sorted(found.steps, key=lambda step: -step.samples):
        emptied = [name for name, size in step.groups.items() if not size and name not in lost]
        if emptied and not step.problem:
            lost.update(emptied)
            warnings.append(
                f"{found.rule(step)} leaves no sample of {listed(emptied)}, so from there on t is for the "
                "other groups."
            )
    return warnings


@command(SweepOptions)
def sweep(options: SweepOptions, provenance: Provenance) -> SweepResult:
    """Redo the map at each cut-off on sample quality, and compare it with geography or a map (`to`).

    Each cut-off keeps the samples strictly on one side of it, and the loci that still have two alleles
    with two or more carriers each.
    """
    study = read_study(options, need_coordinates=options.to is None)
    method = choose_method(options, study.genotypes.kind)
    reference = None if options.to is None else _reference(study, options)
    rule = replace(method.rule.given(options), keep_invariant=False)
    rule = replace(rule, min_carriers=2) if options.min_carriers is None else rule
    screened, full = screened_samples(study, options, rule, method)
    whole = screened.widened()
    values = _quality(study, whole, options.by)
    keep = options.keep or ("above" if _is_call_rate(options.by) else "below")
    cutoffs = choose_cutoffs(options.cutoffs, values, keep)
    chosen = [(each, np.flatnonzero(values < each if keep == "below" else values > each)) for each in cutoffs]

    redo = None if by_population(options) else Redo.of(whole, method, full, options.dims)
    sweeper = _Sweeper(study, replace(options, client=None), whole, method, redo, reference)
    groups = study.roster.labels(whole.used.ids) or ("",) * len(values)
    steps, cautions = zip(
        *map_blocks(partial(sweeper.step, groups), chosen, "Trying cut-offs", replicates=True), strict=True
    )
    found = Sweep(
        by=options.by, keep=keep, target="geography" if reference is None else "the other map", steps=steps
    )
    widest = int(np.argmax([step.samples for step in steps]))
    if all(step.problem for step in steps):
        raise InputError(
            f"no cut-off gives a map. For {found.rule(steps[widest])}: {steps[widest].problem}",
            hint=f"{options.by} runs from {np.nanmin(values):g} to {np.nanmax(values):g}.",
        )
    unknown = {whole.used.ids[row]: f"no {options.by}" for row in np.flatnonzero(np.isnan(values))}
    warnings = [*cautions[widest], *_warnings(found)]
    if unknown:
        warnings.append(
            f"{counted(len(unknown), 'sample')} with no {options.by} left out: {listed(unknown)}."
        )
    result = described(study, whole, study.roster, provenance).adding(
        sweep_section(found), warnings=warnings, samples=whole.samples.noting(unknown, SET_ASIDE)
    )
    return result.becoming(SweepResult, sweep=found)
