"""`compare`."""

from genocarta.api.command import command
from genocarta.api.fitting import geography_of, with_fit
from genocarta.api.result import Result
from genocarta.api.roster import read_roster
from genocarta.comparison.target import map_target
from genocarta.io.maps import read_map
from genocarta.quality.ledger import SET_ASIDE, USED, SampleLedger
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import split_commas
from genocarta.runtime.options.commands import CompareOptions
from genocarta.runtime.phrases import counted, listed
from genocarta.runtime.provenance import Provenance


def as_map(source: object) -> object:
    """A result stands for its map."""
    return source.map if isinstance(source, Result) else source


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
    axes = split_commas(options.axes)
    whole = read_map(as_map(options.map), axes=axes or None, scale_axes=options.scale_axes)
    roster = read_roster(
        options, whole.ids, whole.families, whole.source, need_coordinates=options.to is None
    )
    samples = SampleLedger.all_used(whole.ids).noting(roster.excluded, SET_ASIDE)
    source, notes = whole.with_samples(samples.having(USED)), whole.notes + roster.notes
    if options.to is None:
        target, name = geography_of(roster, source.ids, {}, options), "geography"
    else:
        other = read_map(as_map(options.to), ids=whole.ids, scale_axes=options.scale_axes).leading(
            options.dims
        )
        target = map_target(source, other, level=options.level, groups=roster.groups(source.ids), left_out={})
        name, notes = "the other map", notes + other.notes
    if options.dims > max(len(source.axes), len(target.axes)):
        raise InputError(
            f"--dims {options.dims} asks for more than its {counted(len(source.axes), 'axis', 'axes')} "
            f"({listed(source.axes)}).",
            file=source.source,
            hint="lower --dims.",
        )
    result = Result(
        provenance=provenance,
        warnings=roster.warnings,
        notes=notes,
        samples=samples,
        map=source,
        groups=roster.labels(source.ids),
        target=name,
    )
    return with_fit(result, target, options)
