"""Adding each axis over geography to a result."""

from genocarta.api.result import Result
from genocarta.comparison.target import Target
from genocarta.report.pc_maps import horseshoe_sentence, pc_maps_section
from genocarta.spatial.horseshoe import horseshoe
from genocarta.spatial.layout import layout_of
from genocarta.spatial.pc_maps import over_sites


def with_pc_maps(result: Result, target: Target) -> Result:
    """With PC-maps and biplots, on the projection of the result's fit if it has one."""
    assert result.map is not None
    fit, ordination = result.procrustes, result.ordination
    layout = layout_of(target, fit.alignment.projection if fit else None)
    maps = over_sites(
        result.map, layout, variance_explained=ordination.variance_explained if ordination else None
    )
    share, warnings = horseshoe(maps), []
    if share and fit and fit.dims > 1:
        warnings.append(
            f"{horseshoe_sentence(maps, share)} A two-dimensional fit misleads here; "
            f"--dims 1 fits {maps.axes[0]} alone."
        )
    return result.adding(pc_maps_section(maps, share), warnings=warnings)
