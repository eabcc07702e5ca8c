"""What a report says of resampled loci."""

from typing import Any

from genocarta.comparison.alignment import Alignment
from genocarta.report.comparison import colour_note
from genocarta.report.sections import Panel, Section, figure
from genocarta.stability.bootstrap import Bootstrap


def bootstrap_section(found: Bootstrap, alignment: Alignment) -> Section:
    t, angle = found.t, found.rotation_degrees
    sentences = [f"Drew {found.resamples:,} resamples of {found.blocks} blocks of neighbouring loci."]
    if angle:
        sentences.append(f"The 95% interval for the turn is {angle.lower:.1f} to {angle.upper:.1f} degrees.")
    sentences += [
        "Noise lowers t, so the interval is for the t that ever more loci would give, and may lie above it.",
        "Intervals and ellipses show the luck of the loci, not of the samples, nor where a sample came from.",
    ]
    files: dict[str, Any] = {
        "ellipses": found.samples.columns("sample"),
        "resamples": {"t": found.distribution},
    }
    if found.groups:
        files["group_ellipses"] = found.groups.columns("group")
    panels = [
        Panel(
            "ellipses",
            "The aligned map, with 95% ellipses for how far positions move when loci are resampled."
            + colour_note(alignment.groups),
            figure("bootstrap", "ellipse_map", found, alignment),
        ),
        Panel(
            "resamples",
            "The similarity t in each resample, with the observed value and its interval.",
            figure("bootstrap", "resample_histogram", found),
        ),
    ]
    answer = f"The 95% interval for t is {t.lower:.3f} to {t.upper:.3f}."
    method = (
        f"Basic 95% bootstrap intervals and ellipses are from {found.resamples:,} resamples of "
        f"{found.blocks} blocks of neighbouring loci."
    )
    return Section("Resampled loci", sentences, panels, headline=[answer], files=files, methods=[method])
