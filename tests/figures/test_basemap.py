import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from genocarta.figures.basemap import LAND, SEA, draw_basemap
from genocarta.figures.extent import extent_around, grid_over
from genocarta.figures.style import drawing
from genocarta.geography import coastlines, sphere
from genocarta.geography.projections import candidate_projections

WORLD = [[-179, -89], [179, 89]]
#: A window of longitude and latitude, the projection, and where to cut it.
VIEWS = {
    "Europe": ([[-10, 36], [30, 60]], "auto", None),
    "Bering Sea": ([[160, 50], [205, 72]], "auto", None),
    "Bering Sea, cylindrical": ([[160, 50], [205, 72]], "gall-peters", None),
    "North Pole": ([[-180, 62], [179, 85]], "auto", None),
    "South Pole": ([[-180, -85], [179, -60]], "auto", None),
    "cut in the Atlantic": (WORLD, "gall-peters", -30),
    "cut through Asia": (WORLD, "none", 90),
    "cut at 180": (WORLD, "gall-peters", 180),
    "cut beside the sites": ([[21, 0], [50, 30]], "gall-peters", 20),
    "Robinson on the Pacific": (WORLD, "+proj=robin +lon_0=150", None),
    "Antarctic stereographic": ([[-180, -85], [179, -55]], "EPSG:3031", None),
    "UTM": ([[-124, 32], [-112, 48]], "EPSG:32611", None),
    "orthographic": ([[-70, -70], [70, 70]], "+proj=ortho", None),
}


def basemap(window, choice="auto", cut=None, **options):
    sites = grid_over(Bbox(window), 30).reshape(-1, 2)
    projection = candidate_projections(sites, choice, cut)[0]
    extent = extent_around(projection.forward(sites))
    with drawing(None, width=4, shape=extent.height / extent.width) as ax:
        draw_basemap(ax, projection, extent, **options)
    return ax, projection, sites


def layer(ax, name):
    return next((artist for artist in ax.get_children() if artist.get_gid() == name), None)


@pytest.fixture(scope="module", params=VIEWS)
def view(request):
    return basemap(*VIEWS[request.param])


def test_land_and_sea_are_painted_where_they_are(view):
    ax, projection, sites = view
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    column, row = ax.transData.transform(projection.forward(sites)).astype(int).T
    land, sea = (np.abs(pixels[row, column] - to_rgb(paint)).max(axis=1) < 0.005 for paint in (LAND, SEA))
    assert (land | sea).mean() > 0.75  # The rest fall on lines.
    truth = coastlines.is_land(sites)
    assert np.count_nonzero((land & ~truth) | (sea & truth)) <= 2


@pytest.mark.parametrize("name", ["coasts", "borders"])
def test_no_line_streaks_across_the_map(view, name):
    ax = view[0]
    path = layer(ax, name).get_path()
    lengths = np.linalg.norm(np.diff(path.vertices, axis=0), axis=1)[path.codes[1:] == Path.LINETO]
    assert lengths.max(initial=0) < 0.04 * np.ptp(ax.get_xlim())


def test_tick_labels_name_the_place_they_stand_at(view):
    ax, projection, _ = view
    for axis, labels in enumerate([ax.get_xticklabels(), ax.get_yticklabels()]):
        assert labels or ax.texts
        for label in labels:
            place = ax.viewLim.min.copy()
            place[axis] = label.get_position()[axis]
            if np.isnan(projection.inverse(place[None])).any():  # The line ends short of the frame.
                place[1 - axis] = 0
            number, hemisphere = label.get_text().split("°")
            degrees = -float(number) if hemisphere in ("W", "S") else float(number)
            assert abs(sphere.wrap_longitude(projection.inverse(place[None])[0, axis] - degrees)) < 0.05


def test_a_large_lake_is_water():
    ax, projection, _ = basemap([[-95, 40], [-75, 50]])
    superior, minnesota = projection.forward(np.array([[-87.5, 47.7], [-94, 46]]))
    lakes = layer(ax, "lakes")
    assert lakes.get_path().contains_point(superior) and not lakes.get_path().contains_point(minnesota)
    assert lakes.get_facecolor()[:3] == to_rgb(SEA)


def test_a_regional_map_holds_only_its_own_geometry():
    ax, _, _ = basemap([[-124, 32], [-112, 48]])
    assert len(layer(ax, "land").get_path()) < len(coastlines.land()) / 50


@pytest.mark.parametrize("window", [[[-10, 36], [30, 60]], [[8.5, 46.5], [8.55, 46.54]]])
def test_the_scale_bar_is_as_long_as_it_says(window):
    ax, projection, _ = basemap(window)
    number, unit = ax.texts[-1].get_text().replace(",", "").split()
    km = sphere.great_circle_km(*projection.inverse(layer(ax, "scale-bar").get_xydata()))
    assert km == pytest.approx(float(number) / {"km": 1, "m": 1000}[unit], rel=0.03)


def test_the_scale_bar_moves_away_from_the_data():
    window = [[-10, 36], [30, 60]]
    usual = layer(basemap(window)[0], "scale-bar").get_xydata()
    assert layer(basemap(window, avoid=usual)[0], "scale-bar").get_xdata().min() > usual[:, 0].max()


def test_a_world_map_has_no_scale_bar_and_a_tiny_one_no_coast():
    assert layer(basemap(WORLD)[0], "scale-bar") is None
    assert layer(basemap([[8.5, 46.5], [8.55, 46.54]])[0], "coasts") is None
