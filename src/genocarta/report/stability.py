"""What a report says of a bootstrap, of groups left out, and of a sweep."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from genocarta.comparison.alignment import Alignment
from genocarta.report.comparison import colour_note, with_p
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime import phrases
from genocarta.stability.bootstrap import Bootstrap
from genocarta.stability.influence import LeftOut
from genocarta.stability.sweep import Sweep


def _numbers(rows: Sequence[Any], *names: str) -> dict[str, np.ndarray]:
    return {name: np.array([getattr(row, name) for row in rows], float) for name in names}


def _cells(values: np.ndarray, style: str) -> list[str]:
    return ["NA" if np.isnan(value) else format(value, style) for value in values]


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


def influence_section(found: Sequence[LeftOut], t: float) -> Section:
    numbers = _numbers(found, "samples", "loci", "t_to_full", "t_to_geography", "change")
    names, done = [each.group for each in found], [each for each in found if not each.problem]
    answers = []
    if done:
        shaping = min(done, key=lambda each: each.t_to_full or 0)
        misfit = max(done, key=lambda each: each.change or 0)
        answers = [
            f"Leaving out {shaping.group} changes the map most: t = {shaping.t_to_full:.4f} to the full map.",
            f"The match with geography is best without {misfit.group}: t = {misfit.t_to_geography:.3f}.",
        ]
    table = {
        "Left out": names,
        "Samples": _cells(numbers["samples"], ",.0f"),
        "t to the full map": _cells(numbers["t_to_full"], ".4f"),
        "t to geography": _cells(numbers["t_to_geography"], ".4f"),
        "Change": _cells(numbers["change"], "+.4f"),
    }
    caption = "The map redone without each group: its similarity to geography, and to the full map."
    return Section(
        "Groups left out",
        [f"Left out each of {phrases.counted(len(found), 'group')} in turn, and redid the map."],
        [Panel("influence", caption, figure("influence", "influence_plot", done, t))] * bool(done),
        [Table("The map without each group", table)],
        headline=answers,
        methods=[
            f"We left out each of {phrases.counted(len(found), 'group')} in turn, redid the map, and "
            "compared it with the full map and with geography by t."
        ],
        files={"influence": {"group": names, **numbers, "problem": [each.problem or "" for each in found]}},
    )


def sweep_section(found: Sweep) -> Section:
    steps, done = found.steps, [step for step in found.steps if step.t is not None]
    numbers = _numbers(steps, "cutoff", "samples", "loci", "t", "p_value", "rv", "rv_p_value")
    rules, names = [found.rule(step) for step in steps], list(steps[0].groups)
    best, worst = (pick(done, key=lambda step: step.t or 0) for pick in (max, min))
    answer = (
        f"The match with {found.target} runs from t = {worst.t:.3f} ({found.rule(worst)}) "
        f"to t = {best.t:.3f} ({found.rule(best)})."
    )
    sentences = [
        f"{found.rule(step)}: {phrases.counted(step.samples, 'sample')}, {phrases.loci(step.loci or 0)}, "
        f"{with_p(f't = {step.t:.3f}', step.p_value)}, RV = {step.rv:.3f}."
        for step in done
    ]
    sentences.append("Choose a cut-off by quality, not by t: P does not allow for picking the best of these.")
    styles = {"samples": ",.0f", "loci": ",.0f", "t": ".3f", "p_value": ".2g", "rv": ".3f"}
    headings = ("Samples", "Loci", "t", "P", "RV")
    cells = {
        heading: _cells(numbers[key], styles[key]) for heading, key in zip(headings, styles, strict=True)
    }
    tables = [Table("Each cut-off", {"Cut-off": rules, **cells})]
    files: dict[str, Any] = {"sweep": {**numbers, "problem": [step.problem or "" for step in steps]}}
    if names:
        sizes = {rule: list(step.groups.values()) for rule, step in zip(rules, steps, strict=True)}
        files["sweep"]["smallest_group"] = [min(each) for each in sizes.values()]
        files["sweep_groups"] = {"group": names, **sizes}
        texts = {rule: [f"{size:,}" for size in each] for rule, each in sizes.items()}
        tables.append(Table("Samples left in each group", {"Group": names, **texts}))
    maps = [(step.cutoff, step.alignment) for step in done if step.alignment]
    x, y = np.vstack([each.fitted[:, :2] for _, each in maps]).T
    files["sweep_maps"] = {
        "cutoff": [cutoff for cutoff, each in maps for _ in each.ids],
        "sample": [name for _, each in maps for name in each.ids],
        "x": x,
        "y": y,
    }
    panels = [
        Panel(
            "sweep",
            f"The similarity to {found.target} at each cut-off.",
            figure("sweep", "sweep_curve", found),
        ),
        Panel(
            "sweep_maps",
            f"The map at each cut-off, aligned to {found.target}." + colour_note(maps[0][1].groups),
            figure("sweep", "sweep_maps", found),
        ),
    ]
    method = (
        f"We redid the map with the samples whose {found.by} was {found.keep} each of "
        f"{', '.join(f'{step.cutoff:g}' for step in steps)}, filtering loci anew each time, and compared it "
        f"with {found.target} by the Procrustes similarity t (Wang et al. 2010) and the RV coefficient "
        "(Escoufier 1973)."
    )
    return Section("Cut-offs", sentences, panels, tables, headline=[answer], files=files, methods=[method])
