"""The ways to turn genotypes into a map."""

from dataclasses import dataclass, replace
from typing import Any

from genocarta.data.genotypes import MarkerKind
from genocarta.ordination.distances import Distance
from genocarta.ordination.mds import classical_mds
from genocarta.ordination.pca import principal_components
from genocarta.ordination.result import Ordination
from genocarta.ordination.scaling import resolve_scale
from genocarta.quality.filters import AlleleRule, Screened
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import require_defaults
from genocarta.runtime.options.groups import Mds, Metric, Pca

#: Scaling gives a rare allele so much weight that one carrier can become an axis.
COMMON_ALLELES = AlleleRule(min_maf=0.05, min_carriers=2)
EVERY_LOCUS = AlleleRule(keep_invariant=True)


@dataclass(frozen=True, kw_only=True)
class PcaMethod:
    axes: int
    scale: str
    missing: str
    rule: AlleleRule  #: The default filter.

    def ordinate(self, screened: Screened) -> Ordination:
        return principal_components(screened, pcs=self.axes, scale=self.scale, missing=self.missing)


@dataclass(frozen=True, kw_only=True)
class MdsMethod:
    axes: int
    distance: Distance
    correction: str
    rule: AlleleRule = EVERY_LOCUS

    def ordinate(self, screened: Screened) -> Ordination:
        rough = len(screened.everyone.ids) - len(screened.used.ids)
        distances, warnings = self.distance.matrix(screened.everyone, rough=rough)
        result = classical_mds(
            distances, axes=self.axes, correction=self.correction, metric=self.distance.metric, rough=rough
        )
        return replace(result, map=screened.in_order(result.map), warnings=warnings)


Method = PcaMethod | MdsMethod


def by_population(options: Any) -> bool:
    return getattr(options, "unit", None) == "population"


def choose_distance(options: Any, kind: MarkerKind) -> Distance:
    """`options` is a `Metric`."""
    if options.metric == "fst" and not (by_population(options) or kind == "frequencies"):
        raise InputError(
            "Fst compares populations, not single samples.",
            hint="add --unit population --samples SHEET --group-by COLUMN.",
        )
    return Distance(
        options.metric, bands=kind == "bands", sampled=by_population(options) and kind != "frequencies"
    )


def choose_method(options: Any, kind: MarkerKind) -> Method:
    """`options` is a `Pca`, an `Mds`, or both with a `method` that chooses."""
    name = getattr(options, "method", "pca" if isinstance(options, Pca) else "mds")
    for group in (Mds, Metric) if name == "pca" else (Pca,):
        hint = f"leave it out, or pass --method {'mds' if name == 'pca' else 'pca'}."
        require_defaults(options, group, name.upper(), hint)
    axes = max(options.pcs, getattr(options, "dims", 1))
    if name == "mds":
        return MdsMethod(axes=axes, distance=choose_distance(options, kind), correction=options.correction)
    scale = resolve_scale(options.scale, "frequencies" if by_population(options) else kind)
    rule = COMMON_ALLELES if kind == "snp" and scale != "none" else AlleleRule()
    return PcaMethod(axes=axes, scale=scale, missing=options.missing, rule=rule)
