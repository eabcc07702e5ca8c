"""A result as a notebook shows it: the answer, a small table, and what else there is to ask for."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from genocarta.comparison.result import RV, Mantel, Procrustes
from genocarta.ordination.result import Ordination
from genocarta.quality.ledger import LocusLedger, SampleLedger
from genocarta.report.comparison import with_p
from genocarta.report.methods import POINTS, projection_text
from genocarta.runtime.phrases import counted


def key_facts(
    samples: SampleLedger | None,
    loci: LocusLedger | None,
    ordination: Ordination | None,
    fit: Procrustes | None,
    rv: RV | None,
    mantel: Mantel | None,
) -> dict[str, str]:
    ledgers = {"Samples used": samples, "Loci used": loci}
    facts = {name: f"{each.used:,} of {each.read:,}" for name, each in ledgers.items() if each}
    if ordination:
        shares = zip(ordination.map.axes[:3], ordination.variance_explained, strict=False)
        facts["Variance explained"] = ", ".join(f"{axis} {share:.2%}" for axis, share in shares)
    if fit:
        ground = f", in {projection_text(fit)}" if fit.projection else ""
        facts["Fitted on"] = counted(fit.n, POINTS[fit.level]) + ground
        facts["Procrustes t"] = with_p(f"{fit.t:.3f}", fit.p_value)
    if rv:
        facts["RV"] = with_p(f"{rv.coefficient:.3f}", rv.p_value)
    if mantel:
        facts["Mantel r"] = with_p(f"{mantel.r:.3f}", mantel.p_value)
    return facts


def notebook_html(
    headline: Sequence[str],
    facts: Mapping[str, str],
    warnings: Sequence[str],
    offers: Mapping[str, Iterable[str]],
) -> str:
    """`offers` maps the name of a method to the names that it takes."""
    left = 'style="text-align:left"'
    rows = [
        f"<tr><th {left}>{escape(name)}</th><td {left}>{escape(fact)}</td></tr>"
        for name, fact in facts.items()
    ]
    more = [
        f"<code>.{method}()</code>: {escape(', '.join(names))}" for method, names in offers.items() if names
    ]
    parts = [
        *(f"<p>{escape(sentence)}</p>" for sentence in headline),
        f"<table>{''.join(rows)}</table>",
        *(f"<p><strong>Warning:</strong> {escape(warning)}</p>" for warning in warnings),
        f"<p><small>{'<br>'.join(more)}</small></p>",
    ]
    # The classes keep Jupyter from typesetting an ID such as $x_1$.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
