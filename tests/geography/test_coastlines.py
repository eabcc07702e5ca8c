import numpy as np
import pytest

from genocarta.geography import coastlines

LAND = {
    "Paris": (2.35, 48.86),
    "Alice Springs": (133.9, -23.7),
    "Brasilia": (-47.9, -15.8),
    "Greenland": (-40, 72),
    "Viti Levu": (178, -17.8),
    "Chukotka, west of 180": (179, 67),
    "Chukotka, on 180": (180, 67),
    "Chukotka, east of 180": (-177, 67),
    "Wrangel Island": (-179.5, 71.2),
    "Antarctica, on 180": (-180, -87),
    "South Pole": (0, -90),
}
SEA = {
    "Gulf of Guinea": (0, 0),
    "Mediterranean": (18, 35),
    "Caspian": (51, 42),
    "Hudson Bay": (-85, 60),
    "Pacific, on 180": (180, 0),
    "Pacific, at the latitude of Fiji": (-140, -16.5),
    "Ross Sea": (-175, -75),
    "North Pole": (0, 90),
}


@pytest.mark.parametrize("turn", [-360, 0, 360])
def test_known_places(turn):
    places = LAND | SEA
    found = coastlines.is_land(np.array(list(places.values())) + np.array([turn, 0]))
    assert [name for name, on_land in zip(places, found, strict=True) if on_land] == list(LAND)


def test_land_covers_29_percent_of_the_globe():
    rng = np.random.default_rng(1)
    points = np.column_stack(
        [rng.uniform(-180, 180, 60_000), np.degrees(np.arcsin(rng.uniform(-1, 1, 60_000)))]
    )
    assert coastlines.is_land(points).mean() == pytest.approx(0.29, abs=0.01)


def test_no_points_and_unknown_points():
    assert coastlines.is_land(np.empty((0, 2))).shape == (0,)
    assert coastlines.is_land(np.array([[np.nan, np.nan], LAND["Paris"]])).tolist() == [False, True]


@pytest.mark.parametrize("lines", [coastlines.coasts, coastlines.borders])
def test_no_line_jumps_across_the_world_or_runs_to_the_pole(lines):
    assert np.nanmax(np.abs(np.diff(lines(), axis=0))) < 12
    segments = np.hstack([lines()[:-1], lines()[1:]])
    assert segments[np.isfinite(segments).all(axis=1), 1].min() > -86


def test_the_data_file_stays_small():
    assert coastlines.DATA_FILE.stat().st_size < 400_000
