"""`--ld auto`: ordinating again without the regions that drive an axis."""

from dataclasses import dataclass, replace

from genocarta.diagnostics.regions import Driver, Profile, find_drivers, thinned
from genocarta.ordination.method import Method
from genocarta.ordination.result import Ordination
from genocarta.quality.filters import Screened
from genocarta.report.linkage import left_alone_warning, thinned_warning

THINNED = "in a region that drove a PC"
#: Past either limit, linkage is a matter for the whole genome and not for a few regions.
MOST_ROUNDS = 4
MOST_THINNED = 0.4


@dataclass(frozen=True, eq=False)
class Thinning:
    screened: Screened
    ordination: Ordination
    before: Profile | None  #: Of the first PCA, if a region was thinned.


def profile_of(ordination: Ordination, screened: Screened) -> Profile:
    assert ordination.loadings is not None
    return Profile.of(ordination.loadings(), screened.used.loci)


def ordinate_thinned(screened: Screened, method: Method) -> Thinning:
    """Ordinate, thin the regions that drive a leading axis to one locus each, and repeat."""
    least, before = (1 - MOST_THINNED) * screened.used.n_loci, None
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
        screened = screened.without_loci(thinned(profile, drivers), THINNED)
        regions = screened.loci.regions + tuple(driver.region for driver in drivers)
        screened = replace(screened, loci=replace(screened.loci, regions=regions))
    warnings = [thinned_warning(screened.loci.regions)] if before else []
    if found:
        warnings.append(left_alone_warning(found[0], placed=bool(profile.placed[found[0].span].all())))
    return Thinning(replace(screened, warnings=(*screened.warnings, *warnings)), ordination, before)
