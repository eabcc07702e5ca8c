"""What a report says of the map at each cut-off."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from genocarta.comparison.alignment import Alignment
from genocarta.io.writers.tables import Columns
from genocarta.report.comparison import colour_note, with_p
from genocarta.report.sections import Panel, Section, Table, cells, figure, numbers_of
from genocarta.runtime import phrases
from genocarta.stability.sweep import Sweep

#: Heading and format, by the name in sweep.tsv.
_COLUMNS = {
    "samples": ("Samples", ",.0f"),
    "loci": ("Loci", ",.0f"),
    "t": ("t", ".3f"),
    "p_value": ("P", ".2g"),
    "rv": ("RV", ".3f"),
}


def _positions(maps: Sequence[tuple[float, Alignment]]) -> Columns:
    x, y = np.vstack([each.fitted[:, :2] for _, each in maps]).T
    return {
        "cutoff": [cutoff for cutoff, each in maps for _ in each.ids],
        "sample": [name for _, each in maps for name in each.ids],
        "x": x,
        "y": y,
    }


def sweep_section(found: Sweep) -> Section:
    steps, done = found.steps, [step for step in found.steps if step.t is not None]
    numbers = numbers_of(steps, "cutoff", "samples", "loci", "t", "p_value", "rv", "rv_p_value")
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
    columns = {heading: cells(numbers[key], style) for key, (heading, style) in _COLUMNS.items()}
    tables = [Table("Each cut-off", {"Cut-off": rules, **columns})]
    files: dict[str, Any] = {"sweep": {**numbers, "problem": [step.problem or "" for step in steps]}}
    if names:
        sizes = {rule: list(step.groups.values()) for rule, step in zip(rules, steps, strict=True)}
        files["sweep"]["smallest_group"] = [min(each) for each in sizes.values()]
        files["sweep_groups"] = {"group": names, **sizes}
        texts = {rule: [f"{size:,}" for size in each] for rule, each in sizes.items()}
        tables.append(Table("Samples left in each group", {"Group": names, **texts}))
    maps = [(step.cutoff, step.alignment) for step in done if step.alignment]
    files["sweep_maps"] = _positions(maps)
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
