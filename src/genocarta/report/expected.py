"""What a report says of the PCs that a model expects."""

from collections.abc import Sequence

from genocarta.ordination.result import Ordination
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime.phrases import listed
from genocarta.spatial.waves import Wave

#: An axis is named after its closest wave only if that holds this much of it.
_RESEMBLANCE = 0.5


def _shapes_sentence(waves: Sequence[Wave]) -> str:
    shapes = [
        f"{wave.axis} a {wave.shape} ({wave.share:.0%})"
        if wave.share >= _RESEMBLANCE
        else f"{wave.axis} no single wave"
        for wave in waves[:4]
    ]
    return f"With no migration event, the model makes {', '.join(shapes)}."


def expected_section(
    ordination: Ordination,
    model: Sequence[str],
    waves: Sequence[Wave],
    tied: Sequence[Sequence[str]],
    panels: Sequence[Panel],
) -> Section:
    """`model` holds the sentences that describe it."""
    sentences = list(model)
    if tied:
        sets = listed((" and ".join(axes) for axes in tied), 3).replace(", ", "; ")
        sentences.append(f"Tied, so that data may show any mixture of them: {sets}.")
    table = {
        "Axis": ordination.map.axes,
        "Variance explained": [f"{share:.2%}" for share in ordination.variance_explained],
        "Closest wave": [wave.shape for wave in waves],
        "Its order": [" or ".join(" × ".join(map(str, order)) for order in wave.orders) for wave in waves],
        "Share of the axis": [f"{wave.share:.0%}" for wave in waves],
    }
    scree = Panel(
        "scree", "Each axis's expected share of the variance.", figure("ordination", "scree", ordination)
    )
    caption = "The expected axes. An order counts half-waves along each side, or cycles around a ring"
    return Section(
        "The model",
        sentences,
        [*panels, scree],
        [Table(caption, table)],
        headline=[_shapes_sentence(waves)],
        methods=[
            "We computed the principal components that a model of distance decay predicts at the sampled "
            "sites (Novembre & Stephens 2008).",
            *model,
        ],
    )
