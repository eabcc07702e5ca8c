"""What a report says of samples placed on an earlier analysis."""

import numpy as np

from genocarta.data.loci import Loci
from genocarta.data.map import Map
from genocarta.io.writers.tables import Columns
from genocarta.ordination.origins import COVERAGE, Origins
from genocarta.quality.matching import Matching
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime import phrases

_SAMPLES_SHOWN = 200
#: Heading and format, by the name in placed.tsv.
_COLUMNS = {
    "sample": ("Sample", ""),
    "loci": ("Loci", ","),
    "fitted_longitude": ("Longitude", ".2f"),
    "fitted_latitude": ("Latitude", ".2f"),
    "radius_km": (f"{COVERAGE:.0%} radius (km)", ",.0f"),
    "residual_km": ("From its site (km)", ",.0f"),
    "radius": (f"{COVERAGE:.0%} radius", ".3g"),
    "PC1": ("PC1", ".4f"),
    "PC1_se": ("Standard error of PC1", ".4f"),
    "PC2": ("PC2", ".4f"),
    "PC2_se": ("Standard error of PC2", ".4f"),
}


def example(loci: Loci, row: int) -> str:
    locus = loci.details()[row]
    where = f" at {loci.chromosome_names[loci.chromosome[row]]}:{locus.position}" * (locus.position > 0)
    return f"{locus.name!r}{where} ({'/'.join(locus.alleles[:4])})"


def matching_sentence(matching: Matching) -> str:
    tallies = {
        "with swapped alleles": matching.swapped,
        "on the opposite strand": matching.flipped,
        "A/T or C/G, taken to be on the same strand": matching.ambiguous * matching.ambiguous_used,
    }
    among = "; ".join(f"{count:,} {kind}" for kind, count in tallies.items() if count)
    found = (
        f"Matched {matching.used:,} of the reference's {phrases.loci(matching.reference)} by {matching.by}"
    )
    other = f" Left out {matching.different:,} with other alleles." * bool(matching.different)
    return f"{found}{f' ({among})' * bool(among)}.{other}"


def matching_warnings(matching: Matching) -> list[str]:
    warnings = []
    if matching.ambiguous and not matching.ambiguous_used:
        warnings.append(
            f"The two data sets differ in strand, which cannot be told at A/T and C/G SNPs, so "
            f"{matching.ambiguous:,} of those were left out."
        )
    if matching.assumed:
        warnings.append(
            f"At {phrases.loci(matching.assumed)} a file does not name the alleles, so both were taken to "
            "count the same one."
        )
    if matching.numbered:
        warnings.append(
            f"At {phrases.loci(matching.numbered)} the alleles are called 1 and 2. PLINK's --recode 12 "
            "numbers each file by its own frequencies; unless both were numbered together, the samples lie "
            "too close to the centre."
        )
    return warnings


def placing_section(
    points: Map,
    covariances: np.ndarray,
    reference: np.ndarray,
    origins: Origins | None,
    matching: Matching,
    table: Columns,
) -> Section:
    headline = f"Placed {phrases.counted(len(points.ids), 'sample')} on a map of {len(reference):,}."
    panels = [
        Panel(
            "placed_scores",
            f"The placed samples among the reference, with {COVERAGE:.0%} ellipses for the noise in loci.",
            figure("placed", "placed_scores", points, covariances, reference),
        )
    ]
    if origins:
        radius = (
            f"{np.median(origins.radii):,.0f} km" if origins.projection else f"{np.median(origins.radii):.3g}"
        )
        headline += (
            f" A typical one's origin is within {radius} of its fitted position ({COVERAGE:.0%} radius)."
        )
        caption = (
            f"Fitted origins with {COVERAGE:.0%} circles, which allow for how far the reference samples lie "
            "from their own sites. They hold for samples from the reference's range and time."
        )
        panels.insert(0, Panel("placed_map", caption, figure("placed", "placed_map", points.ids, origins)))
    cells = {
        heading: [format(cell, style) for cell in table[name][:_SAMPLES_SHOWN]]
        for name, (heading, style) in _COLUMNS.items()
        if name in table
    }
    some = f" (the first {_SAMPLES_SHOWN}; placed.tsv has all)" * (len(points.ids) > _SAMPLES_SHOWN)
    return Section(
        "Placed samples",
        [matching_sentence(matching)],
        panels,
        [Table(f"Positions{some}", cells)],
        headline=[headline],
        files={"placed": table},
        methods=[
            f"Samples were placed on {len(points.axes)} reference PCs by least squares on the calls they "
            f"had at {phrases.loci(matching.used)}, and corrected for shrinkage towards the centre."
        ],
    )
