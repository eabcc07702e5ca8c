import csv
import json
import tempfile
from html import escape
from pathlib import Path

import numpy as np
import pyproj
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genocarta.io.writers import geojson
from genocarta.io.writers.tables import write_table
from genocarta.runtime.errors import InputError

PACIFIC = np.repeat([[172, -15], [179.8, -20], [-179.8, -12], [-172, -18]], 5, axis=0)
SPHERE = pyproj.Geod(a=6371000, b=6371000)


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", min_codepoint=1)) | st.sampled_from(["=1+1", "007", "a\rb"])
    )
)
def test_tables_keep_ids_exactly(ids):
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder, "table.tsv"), {"sample": ids, "x": np.zeros(len(ids))})
        with path.open(newline="", encoding="utf-8") as stream:
            assert [row["sample"] for row in csv.DictReader(stream, delimiter="\t")] == ids


def test_layers_hold_the_sites_and_each_residual(fit, tmp_path):
    result = fit(PACIFIC, out=tmp_path, figures=False)
    sites, arrows = (
        json.loads((tmp_path / f"{name}.geojson").read_text()) for name in ("sites", "residuals")
    )
    assert sites == result.to_geojson() and arrows == result.to_geojson("residuals")
    at = {each["properties"]["site"]: each["geometry"]["coordinates"] for each in sites["features"]}
    assert [each["properties"]["samples"] for each in sites["features"]] == [5] * 4

    kinds = set()
    for name, place, arrow in zip(result.map.ids, PACIFIC, arrows["features"], strict=True):
        kinds.add(arrow["geometry"]["type"])
        pieces, properties = np.reshape(arrow["geometry"]["coordinates"], (-1, 2, 2)), arrow["properties"]
        assert properties["sample"] == name
        np.testing.assert_allclose([pieces[0, 0], at[properties["site"]]], [place, place], atol=1e-6)
        assert np.abs(np.diff(pieces[..., 0])).max() < 20
        bearing, _, metres = SPHERE.inv(*pieces[0, 0], *pieces[-1, 1])
        assert properties["residual_km"] == pytest.approx(metres / 1000, rel=1e-4)
        assert properties["residual_bearing"] == pytest.approx(bearing % 360, abs=0.01)
    assert kinds == {"LineString", "MultiLineString"}


def test_a_line_is_cut_where_it_meets_the_antimeridian_and_a_missing_end_gives_none():
    starts, ends = np.array([[170.0, 0], [-175, 10], [0, 0]]), np.array([[-150, 8], [175, 20], [np.nan] * 2])
    east, west, nowhere = geojson.lines(starts, ends)
    assert east["coordinates"] == [[[170, 0], [180, 2]], [[-180, 2], [-150, 8]]]
    assert west["coordinates"] == [[[-175, 10], [-180, 15]], [[180, 15], [175, 20]]]
    assert nowhere is None


def test_a_plane_has_no_layers(fit, tmp_path):
    result = fit(PACIFIC, planar=True, out=tmp_path, figures=False)
    assert not list(tmp_path.glob("*.geojson"))
    with pytest.raises(InputError, match="no fit to longitude"):
        result.to_geojson()


def test_a_notebook_shows_a_small_table_and_users_text_as_text(fit):
    result = fit(PACIFIC).adding(warnings=["<script>$x_1$"])
    shown = result._repr_html_()
    assert f"{result.procrustes.t:.3f}, P" in shown and "4 sites" in shown and shown.count("<tr>") == 4
    assert escape("<script>$x_1$") in shown and "<script" not in shown and "aligned, permutations" in shown
