"""What a report says of linked loci."""

from collections.abc import Callable, Sequence

from genocarta.diagnostics.regions import Driver, Profile
from genocarta.quality.ledger import Region
from genocarta.report.sections import Panel, Section, Table, figure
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


def linkage_section(
    profile: Callable[[], Profile], regions: Sequence[Region], *, checked: bool, drawn: bool
) -> Section:
    """`profile` is that before any thinning. `checked` says that no region drives an axis that is shown."""
    columns = {
        "Region": [str(region) for region in regions],
        "Loci": [f"{region.loci:,}" for region in regions],
        "Axis that it drove": [f"PC{region.pc}" for region in regions],
        "Share of that axis": [f"{region.share:.0%}" for region in regions],
    }
    caption = (
        f"Squared loadings along the genome{', before thinning' * bool(regions)}, relative to their mean. "
        "Ancestry spreads them evenly, and an inversion piles them up in one place."
    )
    thinned = phrases.listed(regions, 20)
    return Section(
        "Loadings along the genome",
        details=[f"No {'other ' * bool(regions)}region of the genome drives a leading PC."] * checked,
        panels=[
            Panel(
                "loadings",
                caption,
                lambda ax=None: figure("loadings", "along_genome", profile(), regions)(ax),
                on_request=not drawn,
            )
        ],
        tables=[Table("Regions thinned to one locus", columns)] * bool(regions),
        methods=[f"Each region that drove a leading PC ({thinned}) was thinned to one locus."]
        * bool(regions),
        checks_data=True,
    )
