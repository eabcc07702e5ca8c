"""What a journal checks, on every figure of every command."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

import genocarta
from genocarta.figures.style import COLUMN_AND_A_HALF, DOUBLE_COLUMN, SINGLE_COLUMN

from support import as_genotypes, as_map, as_sheet, spatial_calls

CALLS, PLACES = spatial_calls(48, 300, per_site=3, missing=0.05)
GROUPS = tuple(f"$\\nope{{ a long name {row // 3}" for row in range(48))
STUDY = {"genotypes": as_genotypes(CALLS), "samples": as_sheet(PLACES, region=GROUPS), "group_by": "region"}
COMMANDS = {
    "run": lambda: genocarta.run(**STUDY, permutations=50, pcs=4),
    "distance": lambda: genocarta.distance(STUDY["genotypes"]),
    "consensus": lambda: genocarta.consensus([as_map(PLACES), as_map(PLACES**2)]),
    "bootstrap": lambda: genocarta.bootstrap(**STUDY, permutations=0, resamples=40, blocks=20),
    "influence": lambda: genocarta.influence(**STUDY, permutations=0),
    "sweep": lambda: genocarta.sweep(**STUDY, permutations=0, by="call_rate", cutoffs="0.5,0.94"),
}


def own_panels(command):
    result = COMMANDS[command]()
    sections = result.sections() if command == "run" else result.findings
    return result, [panel for section in sections for panel in section.panels if not panel.on_request]


@pytest.mark.parametrize("command", COMMANDS)
def test_figures_have_a_column_width_legible_text_and_nothing_cut_off(command):
    result, panels = own_panels(command)
    assert panels and result.methods().count(". ") >= 2
    for panel in panels:
        figure = panel.draw()
        figure.draw_without_rendering()
        page = figure.bbox_inches.padded(0.005)
        assert page.count_contains(figure.get_tightbbox().corners()) == 4, panel.name
        if len(figure.axes) == 1:
            assert figure.get_figwidth() in (SINGLE_COLUMN, COLUMN_AND_A_HALF, DOUBLE_COLUMN)
        assert figure.get_figwidth() <= DOUBLE_COLUMN and figure.get_figheight() < 9.7
        assert min(text.get_fontsize() for text in figure.findobj(Text) if text.get_text()) >= 5
        frames = [ax.bbox for ax in figure.axes]
        assert not any(each.get_window_extent().count_overlaps(frames) for each in figure.findobj(Legend))


def test_a_page_of_panels_is_drawn_inside_the_given_axes():
    figure = Figure(figsize=(10, 4))
    left, right = figure.subplots(1, 2)
    assert COMMANDS["sweep"]().plot("sweep_maps", ax=right) is figure
    figure.draw_without_rendering()
    assert not left.child_axes and len(right.child_axes) == 3
    assert all(np.all(each.bbox.min >= right.bbox.min - 1) for each in right.child_axes)
