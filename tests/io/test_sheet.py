import csv
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from genocarta.data.ids import join_ids
from genocarta.io.sheet import read_sheet

from tables import message, written

IDS = ("007", "1e5", "NA")
PLACES = [[-94.5, 49.75], [12.25, -3.5], [100, 0.5]]
CLEAN = "id,lon,lat\n007,-94.5,49.75\n1e5,12.25,-3.5\nNA,100,0.5\n"


@pytest.fixture
def read(tmp_path):
    return lambda text, **options: read_sheet(written(tmp_path, text), **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " ").replace(".", ","),
        CLEAN.replace("-", "−"),
        CLEAN.replace("\n", ",,\r\n,,,,\r\n"),
        CLEAN.replace("\n1e5", "\nid,lon,lat\n# the second trip\n1e5"),
        "Wolves, all years\n\nCollected by,us\n" + CLEAN,
        "Sample sheet of 2020\n" + CLEAN.replace(",", " "),
        "```csv\n" + CLEAN + "Total,17.75,46.75\n```\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "# " + CLEAN.replace(",", " "),
        CLEAN.replace("id,lon,lat", "#IID,decimalLongitude,Latitude (°N)"),
        CLEAN.replace("id,lon,lat", "Sample.ID,LONG_DD,site latitude"),
        CLEAN.replace("id,lon,lat", "lon,lat"),
        CLEAN.replace("id,lon,lat\n", ""),
        CLEAN.replace("-94.5", "265.5"),
        "id\t\tlon\tlat\n007\t-94.5\t49.75\n1e5\t\t12.25\t-3.5\nNA\t100\t\t0.5\n",
        '"","id","lat","lon"\n"1","007",49.75,-94.5\n"2","1e5",-3.5,12.25\n"3","NA",0.5,100\n',
        'id,note,lon,lat\n007,"two\nlines","-94,5",49.75\n1e5,"a, b",12.25,-3.5\nNA,,100,0.5\n,checked,,\n',
        "id,x,y,lon,lat\n007,1,2,-94.5,49.75\n1e5,3,4,12.25,-3.5\nNA,5,6,100,0.5\n",
        "007,49°45'N,94°30'W\n1e5,3°30'S,12°15'E\nNA,0°30'N,100°E\n",
    ],
)
def test_the_same_sheet_however_it_is_saved(read, text):
    sheet = read(text)
    assert (sheet.ids, sheet.planar, sheet.warnings) == (IDS, False, ())
    assert_allclose(sheet.coordinates, PLACES)


@pytest.mark.parametrize(
    ("cell", "latitude"),
    [
        ("49.81N", 49.81),
        ("S 49.81", -49.81),
        ("49°48'36\"N", 49.81),
        ("49º 48’ 36” s", -49.81),
        ("49°48′36″", 49.81),
        ("49°48'36''N", 49.81),
        ("49 48.6 N", 49.81),
        ("49 48,6 South", -49.81),
        ("49:48:36", 49.81),
        ("49d48m36s", 49.81),
        ("49d48m36sS", -49.81),
        ("-0 30", -0.5),
        ("-49.81°S", -49.81),
    ],
)
def test_angles(read, cell, latitude):
    assert_allclose(read(f"id\tlon\tlat\na\tW 94.45\t{cell}\n").coordinates, [[-94.45, latitude]])


def test_a_hemisphere_in_the_name_gives_the_sign(read):
    assert read("id,Long (°W),Lat (°S)\na,94,12\n").coordinates.tolist() == [[-94, -12]]


def test_unknown_places_and_other_columns(read):
    sheet = read("sample,Site,Pop,lon,lat\na,s,NA,NA,NA\nb,s,p,..,..\nc,s,p\nd,s,p,1,2\n")
    assert sheet.located.tolist() == [False, False, False, True]
    assert sheet.column(sheet.population_column) == ("NA", "p", "p", "p")
    assert not read("sample,height\na,1.5\n", need_coordinates=False).located.any()


def test_accents_join_however_they_are_composed(read):
    assert read("id,lon,lat\nZoe\u0308,1,2\n").joined_to(["Zo\xeb"], "test").located.all()


def test_warnings_tell_two_sources_of_one_name_apart():
    assert join_ids("ab", "a", "x", "x").warnings == ("1 ID in x (first) but not in x (second): b.",)


def test_planes(read):
    utm = read("id,Easting (m),Northing (m)\na,500000.5,4649776\n")
    assert (utm.planar, utm.coordinates.tolist(), utm.warnings) == (True, [[500000.5, 4649776]], ())
    assert_allclose(read("id,x\na,3\nb,NA\n").coordinates, [[3, 0], [np.nan, np.nan]])
    assert read("id,lon,lat\na,500,900\n", planar=True).coordinates.tolist() == [[500, 900]]
    assert read("500 900\n1 2\n", planar=True).coordinates.tolist() == [[500, 900], [1, 2]]
    assert "--lon-column x --lat-column y" in read("id,x,y\na,1.5,2\n").warnings[0]
    assert not read("id,x,y\na,1.5,2\n", lon_column="x", lat_column="y").planar


def test_the_id_column_is_chosen_by_content(read):
    text = "code,name,n,lon,lat\nAL,Albania,1,20,41\nAT,Austria,2,14,47\n"
    sheet = read(text, ids=["austria", "albania"])
    assert sheet.ids == ("Albania", "Austria")
    assert "column name" in sheet.notes[0]
    assert read(text, id_column=3).ids == ("1", "2")
    assert read("id,sample,lon,lat\n1,a,0,0\n2,b,1,1\n", ids=["b"]).ids == ("a", "b")
    plink = "FID IID lon lat\nf a 0 0\ng b 1 1\n"
    assert read(plink).ids == ("a", "b")
    assert read(plink, ids=["f_a", "g_b", "h_a"]).ids == ("f_a", "g_b")
    assert read(plink.replace("g b", "g a")).ids == ("f_a", "g_a")


@pytest.mark.parametrize("text", ["-94 49\n12 3\n", "49 -94\n3 12\n", "lat,lon\n49,-94\n3,12\n"])
def test_rows_without_ids_pair_by_position(read, text):
    sheet = read(text, ids=["a", "b"])
    assert (sheet.ids, sheet.coordinates.tolist()) == (("a", "b"), [[-94, 49], [12, 3]])
    assert "in order" in sheet.warnings[0]


@pytest.mark.parametrize("text", ["tag,lon,lat\nx,1,2\ny,3,4\n", ",id,lon,lat\n1,x,1,2\n2,y,3,4\n"])
def test_ids_that_do_not_match_never_pair_by_position(read, text):
    assert read(text, ids=["1", "2"]).ids == ("x", "y")


def test_one_row_per_family(read):
    text, samples = "pop,lon,lat\nq,3,4\np,1,2\n", {"ids": list("abcd"), "families": list("ppqr")}
    sheet = read(text, by_family=True, **samples)
    assert (sheet.ids, sheet.column(sheet.population_column)) == (tuple("abcd"), ("p", "p", "q", ""))
    assert_allclose(sheet.coordinates, [[1, 2], [1, 2], [3, 4], [np.nan, np.nan]])
    assert "--by-family" in message(read, text, **samples)
    numbered = {"ids": list("1234"), "families": list("1122")}
    assert "--by-family" in message(read, "pop,lon,lat\n1,3,4\n2,1,2\n", **numbered)


def test_data_frames():
    frame = pd.DataFrame({"sample": [101.0, 102.0], "lon": [1 / 3, None], "lat": [2, None]})
    for source in (
        frame,
        frame.set_index("sample"),
        frame.set_index("sample").rename_axis(None),
        frame[::-1],
    ):
        sheet = read_sheet(source).joined_to(["101", "102"], "test")
        assert (sheet.coordinates[0].tolist(), sheet.warnings) == ([1 / 3, 2], ())
    assert read_sheet(sheet) is sheet
    assert "row 1 (sample 101)" in message(read_sheet, frame.assign(lat=[95, None]))
    assert "a list cannot be read" in message(read_sheet, [])


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("id,lat,lon\n\na,112.4,5\n", {}, "line 3 (sample a): latitude 112.4 is outside -90 to 90"),
        ("id,lat,lon\na,112.4,5\n", {}, "--lat-column lon --lon-column lat"),
        ("id,lon,lat\na,500000,4649776\n", {}, "--planar"),
        ("id,lon,lat\na,-999,4\nb,1,2\nc,1,2\n", {}, "longitude -999 is outside"),
        ("10 20\n30 40\n", {}, "--lon-column 1 --lat-column 2"),
        ("id,lon,lat\na,1,49 60\n", {}, "has 60 minutes"),
        ("id,lon,lat\na,1,49 1 75\n", {}, "has 75 seconds"),
        ("id,lon,lat\na,1,49.5 30\n", {}, "decimals before its last part"),
        ("id,lon,lat\na,1,-49N\n", {}, "both a minus sign and N"),
        ("id,lon,lat\na,1N,49E\n", {}, "is marked N"),
        ("id,lon,lat\na,1,4x\n", {}, "latitude '4x' is not a coordinate"),
        ("id,lon,lat\na,1.5-,4\n", {}, "longitude '1.5-' is not a coordinate"),
        ("id,lon,lat\na,1,\n", {}, "column lon holds 1 but column lat has no value"),
        ("id,lat\na,1\n", {}, "is named as the longitude"),
        ("id,pop\na,p\n", {}, "is named as the longitude and latitude"),
        ("id,lon,lat,latitude\na,1,2,3\n", {}, "lat, latitude could each be the latitude"),
        ("id,sample,lon,lat\n1,a,1,2\n", {}, "id and sample could each hold the IDs"),
        ("id,lon,lat_deg,lat_min\na,1,2,30\n", {}, "lat_min holds a coordinate's minutes"),
        ("id,lon,lat,N/S\na,1,2,S\n", {}, "N/S holds a coordinate's hemisphere"),
        ("id,lon W,lat\na,1,2\nb,-1,2\n", {}, "values of both signs"),
        ("id,lon,lat\n1-Mar,1,2\n", {"ids": ["MAR1"]}, "'1-Mar' is a date"),
        ("id,lon,lat\na,1,2\na,3,4\n", {}, "repeated from line 2, where it has another place"),
        ("id,lon,lat\na,1,2\na,1,2\n", {}, "repeated from line 2."),
        ("id,lon,lat\na,1,2\n,3,4\n", {}, "line 3: there is no ID"),
        ("id,lon,lat\na,1,5,2,5\n", {}, "5 cells where 3 are expected"),
        ("id pop lon lat\na p 1 2\nb 1 2\nc p 1 2\n", {}, "line 3 (sample b): there are 3 cells"),
        ('id,lon,lat\n"a,1,2\nb,3,4\n', {}, "line 2: a quotation mark"),
        ('id,x,y\na,"512,345",2\n', {}, "decimals or thousands"),
        ("id,x,y\na,5 m,2\nb,1,1\nc,1,1\n", {}, "'5 m' in column x is not a number"),
        ("lon,lat\n1,2\n", {"ids": ["a", "b"]}, "1 row cannot be paired in order with 2 samples"),
        (CLEAN, {"lat_column": "y"}, "no column 'y'"),
        (CLEAN, {"lat_column": "lon"}, "cannot be both"),
        (CLEAN, {"by_family": True, "ids": IDS}, "these have none"),
        ("id,lon,lat\n", {}, "a header and no rows"),
        ("\n\n", {}, "holds no data"),
        ("PK\x03\x04", {}, "save it as CSV"),
    ],
)
def test_stops(read, text, options, expected):
    assert expected in message(read, text, **options)


@given(
    places=st.dictionaries(
        st.text('ab01 _,;."é', min_size=1, max_size=6).map(str.strip).filter(bool),
        st.tuples(st.floats(-180, 180), st.floats(-90, 90)),
        min_size=1,
    ),
    delimiter=st.sampled_from(",;\t"),
)
def test_round_trip(tmp_path_factory, places, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [("id", "lon", "lat"), *((k, *v) for k, v in places.items())]
    )
    sheet = read_sheet(written(tmp_path_factory.mktemp("sheet"), text.getvalue()))
    assert dict(zip(sheet.ids, map(tuple, sheet.coordinates.tolist()), strict=True)) == places


def test_reading_a_file_does_not_load_pandas(tmp_path):
    code = (
        "import sys, genocarta.io.sheet as s; s.read_sheet(sys.argv[1]); assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, written(tmp_path, CLEAN)], check=True)


def test_real_sheets(data):
    wolves = read_sheet(data / "wolves/samples.tsv")
    assert_allclose(read_sheet(data / "wolves/wolves.coord", ids=wolves.ids).coordinates, wolves.coordinates)
    assert read_sheet(data / "popres/countries.tsv", ids=["Albania"]).ids[0] == "Albania"
