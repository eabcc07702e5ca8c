"""What a report says of the spatial null."""

from dataclasses import replace

import numpy as np

from genocarta.ordination.result import Ordination
from genocarta.report.null_wording import (
    answer,
    excess_text,
    method_sentences,
    model_sentences,
    pc_names,
    pointed_to,
    t_sentence,
    verdict_sentences,
)
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime.parallel import spans
from genocarta.spatial.layout import Layout
from genocarta.spatial.null.result import SpatialNull
from genocarta.spatial.pc_maps import over_sites

_ABREAST = 5


def _columns(null: SpatialNull) -> dict[str, object]:
    parts = null.components
    low, high = np.array([each.eigenvalue_range for each in parts]).T
    return {
        "axis": [f"PC{each.pc}" for each in parts],
        "excess": np.array([each.excess for each in parts], float),
        "verdict": [each.verdict or "NA" for each in parts],
        "hint": [each.hint or "NA" for each in parts],
        "points_to": [pointed_to(each) or "NA" for each in parts],
        "eigenvalue": np.array([each.eigenvalue for each in parts]),
        "expected_low": low,
        "expected_high": high,
    }


def _table(null: SpatialNull) -> Table:
    parts = null.components
    return Table(
        "The excess is how many times larger the fitted spatial covariance must be to account for a PC",
        {
            "Axis": [f"PC{each.pc}" for each in parts],
            "Excess": [excess_text(each.excess) for each in parts],
            "Verdict": [each.verdict or "" for each in parts],
            "Hint": [": ".join(filter(None, (each.hint, pointed_to(each)))) for each in parts],
        },
    )


def _map_panels(null: SpatialNull, ordination: Ordination, layout: Layout) -> list[Panel]:
    observed, expected = over_sites(ordination.map, layout), over_sites(null.expected, layout)
    titles = tuple(
        f"PC{each.pc}" + f": excess {excess_text(each.excess)}" * (not null.withheld) + " *" * each.departs
        for each in null.components
    )
    panels = []
    for name, span in zip(("null_maps", "null_maps_later"), spans(len(titles), _ABREAST), strict=False):
        rows = (
            replace(observed, title="Observed", axes=titles[span], values=observed.values[:, span]),
            replace(expected, title="Expected", axes=expected.axes[span], values=expected.values[:, span]),
        )
        caption = (
            f"{pc_names(list(null.components[span]))}: as observed (top row), and as distance decay alone "
            "would give them (bottom row). "
            "A star marks a departure. Where expected PCs are nearly tied, the mixture of them that is most "
            "like the observed PC is drawn."
        )
        dull = span.start > 0 and not any(each.departs for each in null.components[span])
        panels.append(
            Panel(name, caption, figure("pc_maps", "pc_maps", *rows, count=_ABREAST), on_request=dull)
        )
    return panels


def null_section(null: SpatialNull, ordination: Ordination, layout: Layout, noun: str) -> Section:
    panels = [
        *_map_panels(null, ordination, layout),
        Panel(
            "null_scree",
            "Each eigenvalue against the middle 95% of draws from the null. The verdicts also weigh how "
            "abrupt a PC is and allow for the model's own error, so the band alone does not decide them.",
            figure("null", "scree_with_band", null.components),
        ),
        Panel(
            "null_t",
            "The similarity with geography in maps drawn from the null, with the observed value marked.",
            figure("null", "t_histogram", null.expected_t, "Maps from the null (%)"),
        ),
    ]
    return Section(
        "More than distance?",
        [answer(null), t_sentence(null.expected_t)],
        panels,
        [] if null.withheld else [_table(null)],
        details=[*verdict_sentences(null, noun), *model_sentences(null, noun, layout.projection is None)],
        methods=method_sentences(null, noun),
        headline=[answer(null)],
        files={"null": _columns(null), "expected": null.expected.columns()},
    )
