"""What a report says of linked loci."""

from collections.abc import Sequence

from genocarta.diagnostics.regions import Driver
from genocarta.quality.ledger import Region
from genocarta.runtime import phrases


def _evidence(region: Region) -> str:
    return f"{region} ({phrases.loci(region.loci)}, {region.share:.0%} of PC{region.pc})"


def thinned_warning(regions: Sequence[Region]) -> str:
    subject, each = ("One region", "it") if len(regions) == 1 else (f"{len(regions)} regions", "each")
    return (
        f"{subject} drove a PC, as an inversion would, so {each} was thinned to one locus and the PCA "
        f"redone: {phrases.listed(map(_evidence, regions), 3)}. --ld keep leaves every locus in."
    )


def left_alone_warning(driver: Driver, *, placed: bool) -> str:
    region = driver.region
    if placed:
        return f"Linkage is too widespread to thin: {_evidence(region)} remains. Try --ld prune."
    return (
        f"A run of {phrases.loci(region.loci)} carries {region.share:.0%} of PC{region.pc}. They have no "
        "positions, so they were kept. If they are neighbours in the genome, try --ld prune."
    )
