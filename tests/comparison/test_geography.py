import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genocarta

import naive
from support import as_map, as_sheet

RNG = np.random.default_rng(0)
PLACES = RNG.uniform([-125, 32], [-112, 47], (40, 2))
GENETIC = as_map(PLACES + RNG.normal(size=(40, 2)))


def fit(places, genetic=GENETIC, **options):
    return genocarta.compare(genetic, samples=as_sheet(places), **{"permutations": 99} | options)


@pytest.mark.parametrize("projection", ["auto", "gall-peters", "none"])
@given(shift=st.floats(-180, 180))
def test_moving_all_sites_around_the_globe_changes_nothing(projection, shift):
    moved = np.column_stack([(PLACES[:, 0] + shift + 180) % 360 - 180, PLACES[:, 1]])
    here, there = (fit(places, projection=projection) for places in (PLACES, moved))
    assert there.procrustes.t == pytest.approx(here.procrustes.t)
    assert there.procrustes.rotation_degrees == pytest.approx(here.procrustes.rotation_degrees)
    assert there.to_frame().residual_km.to_numpy() == pytest.approx(here.to_frame().residual_km.to_numpy())


@pytest.mark.parametrize(("latitude", "longitude"), [(90, 0), (-75, 170), (10, 180)])
def test_a_perfect_map_is_fitted_onto_its_sites_even_around_a_pole(latitude, longitude):
    plane = RNG.uniform(-1.5e6, 1.5e6, (20, 2))
    plane = np.vstack([plane, -plane])
    projection = pyproj.Proj(proj="laea", lat_0=latitude, lon_0=longitude, R=6371000)
    found = fit(np.column_stack(projection(*plane.T, inverse=True)), as_map(plane))
    assert (found.procrustes.t, found.procrustes.scale) == (pytest.approx(1), pytest.approx(1e-3))
    assert found.to_frame().residual_km.max() < 1e-3


def test_residuals_are_great_circles_to_the_fitted_positions():
    table = fit(PLACES).to_frame()
    fitted = table[["fitted_longitude", "fitted_latitude"]].to_numpy()
    assert table.residual_km.to_numpy() == pytest.approx(naive.haversine_km(PLACES, fitted))
    bearings = pyproj.Geod(a=1, f=0).inv(*PLACES.T, *fitted.T)[0] % 360
    assert table.residual_bearing.to_numpy() == pytest.approx(bearings)


def test_any_projection_that_proj_knows_can_be_used():
    plane = pyproj.Transformer.from_crs("EPSG:4269", "EPSG:5070", always_xy=True).transform(*PLACES.T)
    expected = naive.similarity(GENETIC.coordinates, np.column_stack(plane))
    assert fit(PLACES, projection="EPSG:5070", level="individual").procrustes.t == pytest.approx(expected)
    with pytest.raises(genocarta.InputError, match="not a map projection"):
        fit(PLACES, projection="mercatorr")


def test_the_world_is_cut_where_the_map_fits_best():
    longitudes = np.concatenate([np.linspace(0, 140, 30), np.linspace(240, 300, 10)])
    latitudes = RNG.uniform(-30, 50, 40)
    places = np.column_stack([(longitudes + 180) % 360 - 180, latitudes])
    found = fit(places, as_map(np.column_stack([longitudes, latitudes]))).procrustes
    assert (found.cut_longitude, len(found.cuts)) == (pytest.approx(-30), 2)
    height = np.sin(np.radians(latitudes))
    for cut in found.cuts:
        across = np.radians((longitudes - cut.longitude) % 360) / 2
        flat = np.column_stack([across, height])
        assert cut.t == pytest.approx(
            naive.similarity(np.column_stack([longitudes, latitudes]), flat), abs=1e-3
        )


@pytest.mark.parametrize("slip", [lambda x, y: (0, 0), lambda x, y: (-x, y), lambda x, y: (x, -y)])
def test_a_mistyped_site_is_named_and_left_out_unless_trusted(slip):
    places = np.vstack([slip(*PLACES[0]), PLACES[1:]])
    found = fit(places)
    assert "s000" in found.warnings[0] and "s000" in found.to_frame()["sample"].tolist()
    assert found.procrustes.t == pytest.approx(fit(PLACES, exclude="s000").procrustes.t)
    assert fit(places, trust_coordinates=True).procrustes.t < 0.8


def test_a_far_continent_is_not_a_typo_though_a_changed_sign_would_put_it_in_asia():
    places = np.vstack([RNG.uniform([0, 10], [130, 55], (38, 2)), [[-108, 29], [-91, 19]]])
    assert fit(places, level="individual").procrustes.n == 40


def test_nearby_samples_form_a_site_but_sites_do_not_chain():
    chain = np.column_stack([np.arange(10) * 0.004, np.zeros(10)])
    sheet = as_sheet(np.vstack([chain, [[1, 0], [0.5, 0.5]]]), planar=True)
    assert 7 <= genocarta.compare(as_map(RNG.normal(size=(12, 2))), samples=sheet).procrustes.n <= 8


def test_groups_are_fitted_by_their_centroids():
    sheet = as_sheet(PLACES, planar=True, region=np.arange(40) // 5)
    found = genocarta.compare(GENETIC, samples=sheet, group_by="region").procrustes
    centroids = [each.reshape(8, 5, 2).mean(axis=1) for each in (GENETIC.coordinates, PLACES)]
    assert (found.level, found.n, found.t) == ("group", 8, pytest.approx(naive.similarity(*centroids)))
