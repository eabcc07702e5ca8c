"""The ways to turn genotypes into a map."""

from dataclasses import dataclass

from genocarta.data.genotypes import MarkerKind
from genocarta.ordination.pca import principal_components
from genocarta.ordination.result import Ordination
from genocarta.ordination.scaling import resolve_scale
from genocarta.quality.filters import Screened
from genocarta.runtime.options.groups import Pca


@dataclass(frozen=True, kw_only=True)
class PcaMethod:
    axes: int
    scale: str
    missing: str

    def ordinate(self, screened: Screened) -> Ordination:
        return principal_components(screened, pcs=self.axes, scale=self.scale, missing=self.missing)


Method = PcaMethod


def choose_method(options: Pca, kind: MarkerKind) -> Method:
    axes = max(options.pcs, getattr(options, "dims", 1))
    return PcaMethod(axes=axes, scale=resolve_scale(options.scale, kind), missing=options.missing)
