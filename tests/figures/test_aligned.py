from dataclasses import replace

import numpy as np
import pytest
from matplotlib.collections import PathCollection
from matplotlib.quiver import Quiver

from genocarta.figures.aligned import THINNED_ARROWS, aligned_map
from genocarta.geography.projections import Azimuthal

SITES = [[0, 40], [10, 50], [20, 42], [5, 55]]


def arrows(ax):
    (quiver,) = ax.findobj(Quiver)
    starts = np.column_stack([quiver.X, quiver.Y])
    return starts, starts + np.column_stack([quiver.U, quiver.V])


def texts(ax):
    return " | ".join(text.get_text() for legend in ax.artists for text in legend.get_texts())


def test_arrows_run_from_each_site_to_the_mean_of_its_samples(make_alignment):
    alignment = make_alignment(SITES, projection=Azimuthal(10, 47), noise=300)
    figure = aligned_map(alignment)
    (ax,) = figure.axes
    starts, ends = arrows(ax)
    np.testing.assert_allclose(starts, alignment.target[::3])
    np.testing.assert_allclose(ends, alignment.fitted.reshape(4, 3, 2).mean(axis=1))

    figure.canvas.draw()
    (quiver,) = ax.findobj(Quiver)
    for outline, start, end in zip(quiver.get_paths(), starts, ends, strict=True):
        drawn = quiver.get_transform().transform(outline.vertices) + ax.transData.transform(start)
        assert np.linalg.norm(drawn - ax.transData.transform(end), axis=1).min() < 1


def test_samples_out_of_the_fit_are_hollow_and_their_targets_set_no_limit(make_alignment):
    alignment = make_alignment(SITES)
    alignment.unit[:3] = -1
    alignment.target[:3] = [[np.nan, np.nan], [-5000, 0], [0, 5000]]
    (ax,) = aligned_map(alignment).axes
    (hollow,) = [points for points in ax.findobj(PathCollection) if not len(points.get_facecolor())]
    np.testing.assert_allclose(hollow.get_offsets(), alignment.fitted[:3])
    assert ax.viewLim.count_contains(alignment.fitted) == 12
    assert max(ax.viewLim.size) < 40
    assert len(arrows(ax)[0]) == 3
    assert "Not in the fit" in texts(ax)


def test_without_groups_samples_take_the_colour_of_their_site(make_alignment):
    samples, sites = aligned_map(make_alignment(SITES)).axes[0].findobj(PathCollection)
    site_colours = sites.get_facecolor()[:, :3]
    np.testing.assert_allclose(samples.get_facecolor()[:, :3], np.repeat(site_colours, 3, axis=0))
    assert len(np.unique(site_colours, axis=0)) == 4


def test_many_sites_are_all_marked_but_arrows_are_thinned_evenly(make_alignment):
    lattice = np.indices((70, 70)).reshape(2, -1).T
    (ax,) = aligned_map(make_alignment(lattice, per_site=1)).axes
    starts, _ = arrows(ax)
    assert len(starts) == THINNED_ARROWS
    assert np.histogram2d(*starts.T, bins=2)[0].min() >= THINNED_ARROWS / 6
    assert f"{THINNED_ARROWS} of 4,900" in texts(ax)
    scatters = ax.findobj(PathCollection)
    assert sum(len(points.get_offsets()) for points in scatters) == 2 * 4900
    assert all(points.get_rasterized() for points in scatters if len(points.get_offsets()) > THINNED_ARROWS)


def test_the_key_calls_the_mean_of_distant_sites_a_centre(make_alignment):
    alignment = make_alignment(SITES, projection=Azimuthal(10, 47))
    assert "Sampling site" in texts(aligned_map(alignment).axes[0])
    assert "Centre of a group" in texts(aligned_map(replace(alignment, unit=alignment.unit // 2)).axes[0])


def test_another_map_lends_its_axis_names(make_alignment):
    (ax,) = aligned_map(make_alignment(SITES, target_axes=("MDS1", "MDS2", "MDS3"))).axes
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_aspect()) == ("MDS1", "MDS2", 1)


def test_a_fit_on_one_line_is_plotted_against_the_target(make_alignment):
    alignment = make_alignment([[0, 7], [10, 7], [30, 7]], noise=np.array([2, 0]), target_axes=("depth", "y"))
    (ax,) = aligned_map(alignment).axes
    starts, ends = arrows(ax)
    np.testing.assert_allclose(starts, [[0, 0], [10, 10], [30, 30]], atol=1e-9)
    np.testing.assert_allclose(ends[:, 1], alignment.fitted[:, 0].reshape(3, 3).mean(axis=1))
    assert ax.get_ylabel() == "Fitted depth"


@pytest.mark.parametrize("sites", [[[0, 0], [50, 0], [99, 0]], [[0, 0], [0, 50], [0, 99]]])
def test_a_transect_gets_a_page_of_usable_shape(make_alignment, sites):
    width, height = aligned_map(make_alignment(sites, noise=3)).get_size_inches()
    assert 0.4 < height / width < 1.3


def test_axes_beyond_the_second_are_ignored(make_alignment):
    flat = make_alignment(SITES)
    deep = replace(flat, fitted=np.tile(flat.fitted, 2), target=np.pad(flat.target, [(0, 0), (0, 2)]))
    np.testing.assert_allclose(arrows(aligned_map(deep).axes[0]), arrows(aligned_map(flat).axes[0]))
