import numpy as np
import pytest
from matplotlib.figure import Figure

from genocarta.data.map import Map
from genocarta.figures.biplots import biplots
from genocarta.figures.extent import extent_around
from genocarta.figures.pc_maps import SMOOTHED, pc_maps
from genocarta.figures.save import save_vectors
from genocarta.figures.surface import smoother
from genocarta.geography.projections import Azimuthal
from genocarta.runtime.errors import InputError
from genocarta.spatial.layout import find_layout
from genocarta.spatial.pc_maps import over_sites

_AROUND = np.linspace(0, 2 * np.pi, 24, endpoint=False)
POINTS = {
    "grid": np.indices((6, 5)).reshape(2, -1).T * 100.0,
    "transect": np.outer(np.arange(20), [60.0, 20]),
    "ring": 500 * np.column_stack([np.cos(_AROUND), np.sin(_AROUND)]),
    "scattered": np.random.default_rng(0).uniform(-900, 900, (40, 2)),
}


def maps_of(kind, *, axes=4, projection=None, title="", rows=slice(None)):
    """PC1 rises to the east and PC2 to the north."""
    points = POINTS[kind]
    ids, centred = tuple(map(str, range(len(points)))), points - points.mean(axis=0)
    scores = np.column_stack([centred, centred**2])[rows, :axes]
    source = Map(ids=ids[rows], axes=tuple(f"PC{axis + 1}" for axis in range(axes)), coordinates=scores)
    return over_sites(source, find_layout(ids, points, projection), title=title, variance_explained=[0.25])


def colour_at(ax, point):
    ax.figure.canvas.draw()
    x, y = ax.transData.transform(point).astype(int)
    return np.asarray(ax.figure.canvas.buffer_rgba())[-1 - y, x].astype(int)


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize("kind", ["grid", "scattered"])
def test_high_scores_are_red_and_low_ones_blue_where_they_lie(kind, smooth):
    figure = pc_maps(maps_of(kind, projection=Azimuthal(10, 50)), count=2, smooth=smooth)
    for axis, ax in enumerate(figure.axes[:2]):
        low, high = POINTS[kind][np.argsort(POINTS[kind][:, axis])[[0, -1]]]
        beside = np.array([12, 12]) * smooth  # A surface has a dot on each site.
        (red, _, blue, _), (cold_red, _, cold_blue, _) = (colour_at(ax, at + beside) for at in (high, low))
        assert red > blue + 50 and cold_blue > cold_red + 50
    assert [ax.get_title() for ax in figure.axes[:2]] == ["PC1 (25.0%)", "PC2"]
    assert (SMOOTHED in [text.get_text() for text in figure.texts]) == smooth


def test_a_ring_is_a_curve_against_the_angle():
    degrees, scores = pc_maps(maps_of("ring")).axes[0].lines[-1].get_data()
    assert np.allclose(degrees, np.degrees(_AROUND)) and np.allclose(scores, 500 * np.cos(_AROUND))


def test_a_surface_keeps_within_its_values_and_away_from_unsampled_ground():
    rng = np.random.default_rng(1)
    points = np.vstack([rng.random((30, 2)), rng.uniform([4, 0], [5, 1], (30, 2))])
    layout = find_layout(tuple(map(str, range(60))), points)
    surface, values = smoother(layout, extent_around(points)), rng.normal(size=len(layout.positions))
    shown = surface(values)[surface.near > 0]
    assert values.min() <= shown.min() < shown.max() <= values.max()
    assert not surface.near[:, 120:180].any()


def test_a_biplot_joins_the_neighbours_on_successive_axes():
    maps = maps_of("transect")
    _, *axes = biplots(maps).axes
    assert [ax.get_ylabel() for ax in axes] == ["PC2", "PC3", "PC4"]
    links = axes[1].lines[0].get_xydata().reshape(-1, 3, 2)
    assert np.array_equal(links[:, 0], maps.values[:-1, 1:3])
    assert np.array_equal(links[:, 1], maps.values[1:, 1:3])


def test_a_biplot_needs_two_axes():
    with pytest.raises(InputError, match="two of the map's axes"):
        biplots(maps_of("grid", axes=1))


@pytest.mark.parametrize("draw", [pc_maps, biplots])
def test_maps_with_gaps_stand_in_titled_rows_inside_the_page(draw, tmp_path):
    titles = [rf"$\{kind}$" for kind in POINTS]
    maps = [
        maps_of(kind, title=title, rows=slice(3, None)) for kind, title in zip(POINTS, titles, strict=True)
    ]
    figure = draw(*maps)
    assert save_vectors(figure, tmp_path / "rows").width == 2160
    assert [text.get_text() for text in figure.texts] == titles
    drawn = figure.get_tightbbox()
    assert (drawn.min >= 0).all() and (drawn.max <= figure.get_size_inches()).all()


def test_panels_go_inside_the_axes_that_the_user_gives():
    figure = Figure()
    _, ax = figure.subplots(1, 2)
    assert pc_maps(maps_of("grid"), ax=ax) is figure
    figure.draw_without_rendering()
    assert len(ax.child_axes) == 5
    assert all(ax.bbox.contains(*corner) for child in ax.child_axes for corner in child.bbox.corners())
