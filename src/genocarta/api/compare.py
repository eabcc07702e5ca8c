"""`compare`."""

from dataclasses import replace

from genocarta.api.command import command
from genocarta.api.fitting import map_from, with_fit
from genocarta.api.populations import roster_of_points
from genocarta.api.result import Result
from genocarta.api.roster import Roster
from genocarta.api.shared_history import paired_by_site, with_shared_history
from genocarta.api.sides import read_side
from genocarta.api.targets import geography_of, other_map_of, with_units
from genocarta.comparison.target import Target
from genocarta.data.map import Map
from genocarta.quality.ledger import SET_ASIDE, USED, SampleLedger
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import split_commas
from genocarta.runtime.options.comparisons import CompareOptions
from genocarta.runtime.phrases import counted, listed
from genocarta.runtime.provenance import Provenance


def _require_axes(points: Map, wanted: int, flag: str) -> None:
    if wanted > len(points.axes):
        raise InputError(
            f"{flag} {wanted} asks for more than its {counted(len(points.axes), 'axis', 'axes')} "
            f"({listed(points.axes)}).",
            file=points.source,
            hint=f"lower {flag}.",
        )


def _other_target(
    source: Map,
    other: Map,
    first: Result | None,
    second: Result | None,
    roster: Roster,
    options: CompareOptions,
) -> Target:
    """`other`, paired with `source` by ID; or by site, if they are the maps of two studies that allow it."""
    _require_axes(other, options.to_dims or 1, "--to-dims")
    other = other.leading(options.to_dims or options.dims)
    paired = paired_by_site(source, other, first, second)
    if paired is None:
        return other_map_of(roster, source, other, options)
    if options.group_by or options.level != "site":
        raise InputError(
            "the two studies have different samples and are paired by site, so --group-by and --level "
            "do not apply.",
            hint="leave them out, or analyse each study with --unit population --group-by COLUMN.",
        )
    return with_units(paired, roster, options)


@command(CompareOptions)
def compare(options: CompareOptions, provenance: Provenance) -> Result:
    """Test how closely a map matches geography (`samples`) or another map (`to`).

    The fit uses the IDs that both sides have, and then moves every point of the map. t = sqrt(1 - D),
    with D from equation 6 of Wang et al. (2010).
    """
    if options.samples is None and options.to is None:
        raise InputError(
            "there is nothing to compare the map with.", hint="give --samples SHEET or --to MAP."
        )
    if options.to is None and options.to_dims:
        raise InputError("--to-dims is for another map.", hint="leave it out, or give that map with --to.")
    axes = split_commas(options.axes)
    if len(axes) > options.dims:
        options = replace(options, dims=len(axes))
    first = read_side(options.map, options, provenance)
    whole = map_from(first or options.map, axes=axes or None, scale_axes=options.scale_axes)
    if first and first.loci and first.provenance is provenance:  # Analysed just now, without those excluded.
        options = replace(options, exclude=())
    roster = roster_of_points(
        options, whole.ids, whole.families, whole.source, need_coordinates=options.to is None
    )
    samples = SampleLedger.all_used(whole.ids).noting(roster.excluded, SET_ASIDE)
    source, notes = whole.with_samples(samples.having(USED)), whole.notes + roster.notes
    if options.to is None:
        second, target = None, geography_of(roster, source.ids, {}, options)
    else:
        second = read_side(options.to, options, provenance)
        other = map_from(second or options.to, ids=whole.ids, scale_axes=options.scale_axes)
        target = _other_target(source, other, first, second, roster, options)
        notes += other.notes
    if options.dims > len(target.axes):
        _require_axes(source, options.dims, "--dims")
    result = Result(
        provenance=provenance,
        warnings=roster.warnings,
        notes=notes,
        samples=samples,
        map=source,
        sheet=roster.sheet,
        groups=roster.labels(source.ids),
        target="geography" if options.to is None else "the other map",
    )
    result = with_fit(result, target, options, project=options.extra_dims == "project", robust=options.robust)
    return with_shared_history(result, first, second, target, options)
