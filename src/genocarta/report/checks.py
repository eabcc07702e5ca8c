"""What a report says of relatives, and of axes that may be artefacts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from genocarta.diagnostics.checks import Finding
from genocarta.io.writers.tables import Columns
from genocarta.quality.kinship import DEGREES, Kinship, Pair
from genocarta.report.sections import Section, Table
from genocarta.runtime.phrases import counted, listed

_PAIRS_SHOWN = 100


def relatives_table(kinship: Kinship) -> Columns:
    return {
        each.name: np.array([getattr(pair, each.name) for pair in kinship.pairs]) for each in fields(Pair)
    }


def relatives_warning(pairs: Sequence[Pair]) -> str:
    tally = Counter(pair.degree for pair in pairs)
    kinds = ", ".join(f"{tally[degree]:,} {degree}" for degree in DEGREES if tally[degree])
    names = listed((f"{pair.first} with {pair.second} ({pair.kinship:.2f})" for pair in pairs), 3)
    return (
        f"Close relatives, by kinship: {names} ({counted(len(pairs), 'pair')}: {kinds}). They can make an "
        "axis of their own; --drop-relatives keeps one of each pair from shaping the map."
    )


def relatives_section(kinship: Kinship, *, dropped: bool) -> Section:
    if kinship.skipped:
        return Section("Relatives", details=[f"No kinship screen: {kinship.skipped}."], checks_data=True)
    shown = kinship.pairs[:_PAIRS_SHOWN]
    columns = {
        "Sample": [pair.first for pair in shown],
        "Relative": [pair.second for pair in shown],
        "Kinship": [f"{pair.kinship:.3f}" for pair in shown],
        "Reading": [pair.degree for pair in shown],
        "Opposite homozygotes": [f"{pair.ibs0:.2%}" for pair in shown],
    }
    caption = "Related pairs" + f" (the closest {len(shown)}; relatives.tsv has all)" * (
        shown != kinship.pairs
    )
    found = counted(len(kinship.pairs), "pair") if shown else "no pair"
    fate = "; one of each pair was left out of the ordination and placed afterwards" * (
        dropped and bool(shown)
    )
    return Section(
        "Relatives",
        details=[
            f"The screen, which with these loci can see kinship from {kinship.threshold:.3f}, found {found}."
        ],
        tables=[Table(caption, columns)] * bool(shown),
        methods=[
            f"A screen with the KING-robust estimator (Manichaikul et al. 2010) found {found} with kinship "
            f"above {kinship.threshold:.3f}{fate}."
        ],
        checks_data=True,
    )


def finding_sentence(finding: Finding, axes: Sequence[str]) -> str:
    if finding.check == "sampling":
        return (
            f"Sampling is very uneven: the site of {finding.samples[0]} has {finding.share:.0%} of the "
            f"samples, and the {finding.sites:,} sites weigh like {finding.effective_sites:.1f} equal ones. "
            "Crowded sites pull the axes towards them; --balance weights sites equally."
        )
    assert finding.pc is not None
    axis = axes[finding.pc - 1]
    if finding.check == "few samples":
        few = counted(len(finding.samples), "sample")
        return f"{axis} rests on {few}, with {finding.share:.0%} of its variance: {listed(finding.samples)}."
    subject = finding.column if finding.column == "call rate" else f"the column {finding.column!r}"
    cause = (
        f"and {finding.beyond_geography:.0%} of what geography leaves, so it may be an artefact"
        if finding.beyond_geography
        else "but the two also go with geography, so an artefact can be neither shown nor ruled out"
    )
    return f"{axis} follows {subject}, which explains {finding.share:.0%} of its variance, {cause}."


def finding_warnings(findings: Sequence[Finding], axes: Sequence[str]) -> list[str]:
    """One for each column or check, with the evidence of its first axis."""
    alike: dict[str, list[Finding]] = {}
    for each in findings:
        alike.setdefault(f"{each.check} {each.column}", []).append(each)
    return [
        finding_sentence(first, axes)
        + f" See the report for {listed(axes[(each.pc or 1) - 1] for each in rest)}." * bool(rest)
        for first, *rest in alike.values()
    ]


def checks_section(
    findings: Sequence[Finding], columns: Sequence[str], axes: Sequence[str], *, balanced: bool
) -> Section:
    """`columns` are those of the sheet that `axes` were checked against."""
    failed = {(each.check, "") if each.column is None else ("column", each.column) for each in findings}
    span = axes[0] if len(axes) == 1 else f"any of {axes[0]} to {axes[-1]}"
    passed = {
        ("column", "call rate"): f"Call rate does not explain {span}.",
        **{("column", name): f"The column {name!r} does not explain {span}." for name in columns},
        ("few samples", ""): "No axis has most of its variance in a few samples.",
        ("sampling", ""): "No site has so many samples that it outweighs the rest.",
    }
    details = [finding_sentence(each, axes) for each in findings]
    details += [sentence for key, sentence in passed.items() if key not in failed]
    if not columns:
        details.append("The sheet has no column of batches to check; --batch names one.")
    balance = (
        "To weight sites equally, the ordination took no more samples from a site than the lower quartile of "
        "the sites' sizes, and the others were placed afterwards."
    )
    return Section("Checks on the axes", details=details, methods=[balance] * balanced, checks_data=True)
