"""What a report says of an ordination."""

import numpy as np

from genocarta.ordination.result import Ordination
from genocarta.report.methods import METRIC_NAMES
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime.phrases import listed, p_text

_SCALES = {
    "binomial": "binomial scaling",
    "patterson": "Patterson's scaling",
    "unit": "loci scaled to unit variance",
    "none": "unscaled loci",
}
_MISSING = {
    "pairwise": "each pair of samples compared on the loci called in both",
    "mean": "missing calls set to the mean",
}
#: Axes with a larger residual are named as approximate.
_NOTABLE_RESIDUAL = 1e-3


def variance_sentence(ordination: Ordination) -> str:
    axes, shares = ordination.map.axes[:2], ordination.variance_explained[:2]
    verb = "explain" if len(axes) > 1 else "explains"
    return f"{' and '.join(axes)} {verb} {' and '.join(f'{share:.2%}' for share in shares)} of the variance."


def _mds_sentences(ordination: Ordination) -> list[str]:
    share, about = ordination.negative_share or 0, "about " * (ordination.residuals is not None)
    sentences = [
        f"Classical MDS of {METRIC_NAMES.get(str(ordination.metric), 'the distances')}.",
        f"Negative eigenvalues make up {about}{share:.2%} of the spectrum."
        if share >= 5e-5
        else "Negative eigenvalues make up under 0.01% of the spectrum.",
    ]
    if ordination.correction:
        name, constant = ordination.correction.capitalize(), ordination.correction_constant
        sentences.append(f"The {name} correction removes them, with a constant of {constant:.6g}.")
    return sentences


def method_sentences(ordination: Ordination) -> list[str]:
    if ordination.method == "mds":
        sentences = _mds_sentences(ordination)
    else:
        sentences = [f"PCA with {_SCALES[str(ordination.scale)]} and {_MISSING[str(ordination.missing)]}."]
    if ordination.residuals is not None and ordination.residuals.max() > _NOTABLE_RESIDUAL:
        loose = np.array(ordination.map.axes)[ordination.residuals > _NOTABLE_RESIDUAL]
        sentences.append(
            f"Nearly tied with further axes, and so approximate: {listed(loose)} "
            f"(residual up to {ordination.residuals.max():.1%})."
        )
    return sentences


def _axes_table(ordination: Ordination) -> Table:
    columns = {
        "Axis": ordination.map.axes,
        "Eigenvalue": [f"{value:.5g}" for value in ordination.eigenvalues],
        "Variance explained": [f"{share:.2%}" for share in ordination.variance_explained],
    }
    if tests := ordination.tracy_widom:
        untested = [""] * (len(ordination.eigenvalues) - len(tests))
        columns["Tracy-Widom statistic"] = [f"{test.statistic:.2f}" for test in tests] + untested
        columns["Against no structure"] = [p_text(test.p_value) for test in tests] + untested
    return Table("The leading axes", columns)


def ordination_section(ordination: Ordination, groups: tuple[str, ...] | None) -> Section:
    shares = ordination.variance_explained
    return Section(
        "The genetic map",
        [variance_sentence(ordination), *method_sentences(ordination)],
        [
            Panel(
                "scores",
                "The samples on the leading axes, before any fit.",
                figure("ordination", "scores", ordination.map, variance_explained=shares, groups=groups),
            ),
            Panel(
                "scree",
                "The share of the variance that each axis explains.",
                figure("ordination", "scree", ordination),
            ),
        ],
        [_axes_table(ordination)],
        details=[
            "The sign of an axis is arbitrary, and its direction depends on where the samples are from."
        ],
    )
