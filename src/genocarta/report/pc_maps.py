"""What a report says of each axis over geography."""

from genocarta.report.sections import Panel, Section, figure
from genocarta.spatial.horseshoe import circle
from genocarta.spatial.pc_maps import PcMaps

_LAYOUTS = {
    "grid": ("lie on a grid", "as a heat map", "adjacent cells"),
    "transect": ("lie along a transect", "against position along it", "successive sites"),
    "ring": ("lie around a ring", "against position around it", "successive sites"),
    "scattered": ("are scattered", "as coloured sites", "the sites by their shortest network"),
}
#: From this many scattered sites, a surface is easier to read than the sites themselves.
_CROWDED = 150


def horseshoe_sentence(maps: PcMaps, share: float) -> str:
    first, second = maps.axes[:2]
    return (
        f"{second} is just a curve of {first} (a horseshoe: a parabola in {first} predicts {share:.0%} of it "
        "among sites), so the two show one gradient, not two."
    )


def pc_maps_section(maps: PcMaps, horseshoe: float | None) -> Section:
    layout = maps.layout
    lie, drawn, joined = _LAYOUTS[layout.kind]
    how = f"The sites {lie}, so the PC-maps show each axis {drawn}."
    sentences = [how] * (layout.kind != "scattered")
    if horseshoe:
        sentences.append(horseshoe_sentence(maps, horseshoe))
    elif share := circle(maps):
        sentences.append(
            f"{' and '.join(maps.axes[:2])} are a sine and a cosine around the ring ({share:.0%} of their "
            "variance among sites): together they trace it, and where each peaks is arbitrary."
        )
    crowded = layout.kind == "scattered" and layout.cells is None and len(layout.positions) >= _CROWDED
    panels = [
        Panel(
            "pc_maps",
            "The mean score at each site, pooling sites too close to draw apart. "
            "Distance decay alone gives gradients, then saddles, mounds and finer waves, "
            "so such a pattern is no evidence of a migration (Novembre & Stephens 2008).",
            figure("pc_maps", "pc_maps", maps),
        ),
        Panel(
            "pc_maps_smoothed",
            "The same scores smoothed, for display only: smoothing makes waves even out of noise.",
            figure("pc_maps", "pc_maps", maps, smooth=True),
            on_request=not crowded,
        ),
    ]
    if len(maps.axes) > 1:
        caption = f"Site means on successive axes, coloured as in the first panel. Lines join {joined}."
        panels.append(Panel("biplots", caption, figure("biplots", "biplots", maps)))
    return Section(
        "Each axis over geography", sentences, panels, details=[how] * (layout.kind == "scattered")
    )
