"""`--ld`: pruning linked loci, or ordinating again without the regions that drive an axis."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genocarta.diagnostics.regions import Driver, Profile, find_drivers, thinned
from genocarta.ordination.method import Method, PcaMethod
from genocarta.ordination.result import Ordination
from genocarta.quality.filters import Screened
from genocarta.quality.ld import MIN_JOINT_CALLS, linked_loci
from genocarta.quality.ledger import Region
from genocarta.report.linkage import left_alone_warning, thinned_warning
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import require_defaults
from genocarta.runtime.options.groups import Pruning

THINNED = "in a region that drove a PC"
#: Past either limit, linkage is a matter for the whole genome and not for a few regions.
MOST_ROUNDS = 4
MOST_THINNED = 0.4


def pruned(screened: Screened, options: Any) -> Screened:
    if getattr(options, "ld", None) != "prune":
        require_defaults(options, Pruning, "loci that are not pruned", "add --ld prune, or leave it out.")
        return screened
    genotypes = screened.used
    if len(genotypes.ids) < MIN_JOINT_CALLS:
        raise InputError(
            f"--ld prune needs {MIN_JOINT_CALLS} samples to measure linkage, and has {len(genotypes.ids)}.",
            hint="leave it out.",
        )
    dropped = linked_loci(genotypes, window=options.ld_window, r2=options.ld_r2)
    reason = f"pruned at r2 above {options.ld_r2:g} in windows of {options.ld_window:,}"
    unplaced = ("The loci have no positions, so pruning took them in the order of the file.",)
    notes = screened.notes + unplaced * (not genotypes.loci.positions.any())
    return replace(screened.without_loci(dropped, reason), notes=notes)


@dataclass(frozen=True, eq=False)
class Thinning:
    ordination: Ordination
    dropped: np.ndarray  #: A mask over the loci read.
    regions: tuple[Region, ...]
    warnings: tuple[str, ...]
    before: Profile | None  #: Of the first PCA, if a region was thinned.
    clear: bool  #: Whether no region drives an axis any more.

    def applied_to(self, screened: Screened) -> Screened:
        if self.regions:
            screened = screened.without_loci(self.dropped, THINNED)
        loci = replace(screened.loci, regions=self.regions)
        return replace(screened, loci=loci, warnings=screened.warnings + self.warnings)


def thins(method: Method, options: Any) -> bool:
    return isinstance(method, PcaMethod) and options.ld == "auto" and not options.no_filter


def profile_of(ordination: Ordination, screened: Screened) -> Profile:
    assert ordination.loadings is not None
    return Profile.of(ordination.loadings(), screened.used.loci)


def ordinate_thinned(screened: Screened, method: Method) -> Thinning:
    """Ordinate, thin the regions that drive a leading axis to one locus each, and repeat."""
    least, before = (1 - MOST_THINNED) * screened.used.n_loci, None
    dropped, regions = np.zeros(len(screened.used.loci), bool), list[Region]()
    for rounds in range(MOST_ROUNDS + 1):
        ordination = method.ordinate(screened)
        profile = profile_of(ordination, screened)
        found = find_drivers(profile)
        drivers: list[Driver] = []
        for driver in found * (rounds < MOST_ROUNDS):
            lost = sum(each.region.loci for each in (*drivers, driver))
            if profile.placed[driver.span].all() and screened.used.n_loci - lost >= least:
                drivers.append(driver)
        if not drivers:
            break
        before = before or profile
        dropped |= thinned(profile, drivers)
        regions += [driver.region for driver in drivers]
        screened = screened.without_loci(dropped, THINNED)
    warnings = [thinned_warning(regions)] if regions else []
    if found:
        warnings.append(left_alone_warning(found[0], placed=bool(profile.placed[found[0].span].all())))
    return Thinning(ordination, dropped, tuple(regions), tuple(warnings), before, not found)
