"""`--drop-relatives` and `--balance`: samples that shape no axis, and are placed afterwards."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from genocarta.api.populations import groups_or_sites
from genocarta.api.roster import Roster
from genocarta.data.groups import id_ranks
from genocarta.ordination.method import by_population
from genocarta.quality import balance
from genocarta.quality.filters import Screened
from genocarta.quality.kinship import Kinship, find_relatives, to_drop
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.groups import Sampling
from genocarta.runtime.phrases import counted


def site_labels(roster: Roster, ids: tuple[str, ...], *, rest_as_one: bool = False) -> np.ndarray | None:
    """Each sample's group or site, counted from 0. None if the sheet gives neither."""
    together = groups_or_sites(roster, ids)
    if together is None or not (roster.group_by or roster.sheet_for(ids).located.any()):
        return None
    return np.unique(np.minimum(together, len(ids)) if rest_as_one else together, return_inverse=True)[1]


def _surplus(screened: Screened, roster: Roster, options: Sampling) -> tuple[list[str], str]:
    """The samples that `--balance` holds out, and a note."""
    if by_population(options):
        raise InputError(
            "--balance does not apply to --unit population.",
            hint="leave it out; each population already weighs the same.",
        )
    ids = screened.used.ids
    sites = site_labels(roster, ids, rest_as_one=True)  # Each alone, they would bring the quota down to 1.
    if sites is None:
        raise InputError(
            "--balance needs to know each sample's site.",
            hint="give a sheet with coordinates (--samples), or name a column of sites with --group-by.",
        )
    names = [ids[row] for row in balance.surplus(sites, screened.calls, id_ranks(ids))]
    most = counted(balance.quota(sites), "sample")
    return names, f"Balanced: at most {most} from each of {counted(sites.max() + 1, 'site')} shaped the axes."


def with_samples_held_out(
    screen: Callable[..., Screened], roster: Roster, options: Sampling
) -> tuple[Screened, Kinship | None]:
    """`screen` applies the filters, and takes `held_out`. The kinship is there if it had to be found."""
    screened, kinship = screen(), None
    held_out: dict[str, str] = {}
    kin: list[tuple[str, str, float]] = []
    notes, warnings = [], []
    if options.drop_relatives:
        kinship = find_relatives(screened.candidates)
        dropped = to_drop(kinship.pairs, dict(zip(screened.used.ids, screened.calls.tolist(), strict=True)))
        for pair in kinship.pairs:
            for one, other in ((pair.first, pair.second), (pair.second, pair.first)):
                if one in dropped:
                    held_out.setdefault(one, f"related to {other} (kinship {pair.kinship:.2f})")
                    kin.append((one, other, pair.kinship))
        if kinship.skipped:
            warnings.append(
                f"--drop-relatives dropped nobody. There is no kinship screen: {kinship.skipped}."
            )
        else:
            notes.append(f"Relatives: {counted(len(dropped), 'sample')} kept from shaping the axes.")
        screened = screen(held_out=held_out) if held_out else screened
    if options.balance:
        names, note = _surplus(screened, roster, options)
        notes.append(note)
        screened = screen(held_out=held_out | dict.fromkeys(names, "beyond its site's quota"))
    placed, used = set(screened.patchy.ids if screened.patchy else ()), set(screened.used.ids)
    return replace(
        screened,
        kin=tuple(each for each in kin if each[0] in placed and each[1] in used),
        warnings=(*screened.warnings, *warnings),
        notes=(*screened.notes, *notes),
    ), kinship
