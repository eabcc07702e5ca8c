import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from genocarta.io.maps import read_map

from tables import message, written

IDS = ("474", "007", "12")
POINTS = [[0.6, -0.8], [0.8, 0.0], [0.0, 0.6]]


def text_of(header, row):
    rows = (
        row.format(id=name, x=x, y=y, n=n)
        for n, (name, (x, y)) in enumerate(zip(IDS, POINTS, strict=True), 1)
    )
    return "\n".join([header, *rows]) + "\n"


@pytest.fixture
def read(tmp_path):
    return lambda text, name="map.txt", **options: read_map(written(tmp_path, text, name), **options)


@pytest.mark.parametrize(
    ("header", "row", "family"),
    [
        ("sample\tPC1\tPC2", "{id}\t{x}\t{y}", None),
        ("sample,x,y,fitted_longitude,residual_km", "{id},{x},{y},3.5,NA", None),
        ("", "9 {id} {x} {y}", "9"),
        ("#FID\tIID\tPC1\tPC2", "f\t{id}\t{x}\t{y}", "f"),
        ("#IID\tPC1\tPC2", "{id}\t{x}\t{y}", None),
        ("  FID  IID  SOL  C1  C2 ", "  f  {id}  0  {x}  {y} ", "f"),
        ("   #eigvals:  4.0  1.0", "  {id}  {x}  {y}  North", "North"),
        ("   #eigvals:  4.0  1.0", "  {id}  {x}  {y}  3", "3"),
        ("   #eigvals:  4.0  1.0", "  f:{id}  {x}  {y}  Control", "f"),
        ("   #eigvals  4.0  1.0", "  f {id}  {x}  {y}  ???", "f"),
        ("popID\tindivID\tL1\tPC1\tPC2", "p\t{id}\t55\t{x}\t{y}", "p"),
        ('"Dim.1" "Dim.2"', '"{id}" {x} {y}', None),
        ('"","V1","V2"', '"{id}",{x},{y}', None),
        ('"","name","first","second"', '"{n}","{id}",{x},{y}', None),
        (",0,1", "{id},{x},{y}", None),
        ("id;PC1 (12%);PC2 (3%);age", "{id};{x};{y};4", None),
        ("", "{id},{x},{y}", None),
    ],
)
def test_formats(read, header, row, family):
    points = read(text_of(header, row))
    assert points.ids == IDS
    assert points.families == (family and (family,) * 3)
    assert_allclose(points.coordinates, POINTS)


def test_repeated_iids_take_their_family(read):
    assert read("f a .1 .2\ng a .3 .4\n", "x.eigenvec").ids == ("f_a", "g_a")


def test_ids_choose_the_column(read):
    assert read("code,name,PC1\nAL,Albania,.1\nAT,Austria,.2\n", ids=["Austria"]).ids == (
        "Albania",
        "Austria",
    )
    assert read("#eigvals: 2\nf:a .1 p\nf:b .2 p\n", ids=["f:a"]).ids == ("f:a", "f:b")


def test_axes(read):
    text = text_of("id,PC1,PC2,PC3,depth", "{id},{x},{y},NA,{n}")
    points = read(text, axes=("-pc2", 1, "depth"))
    assert (points.axes, points.coordinates[0].tolist()) == (("-PC2", "PC1", "depth"), [0.8, 0.6, 1])
    again = read_map(points, axes=[-1])
    assert (again.axes, again.coordinates[0].tolist()) == (("PC2",), [-0.8])


def test_scaling(read, tmp_path):
    written(tmp_path, "4\n1\n", "run.1.eigenval")
    for text, name in (
        (text_of("", "f {id} {x} {y}"), "run.1.eigenvec"),
        (text_of("#eigvals: 4 1", "{id} {x} {y} p"), "a"),
    ):
        assert "--scale-axes" in read(text, name).notes[-1]
        assert_allclose(read(text, name, scale_axes=True, axes=[2, 1]).coordinates[0], [-0.8, 1.2])


def test_values_in_memory():
    assert read_map(np.array(POINTS)).ids == read_map(pd.DataFrame(POINTS)).ids == ("0", "1", "2")
    points = read_map(pd.DataFrame(POINTS, index=IDS))
    assert (points.ids, points.coordinates.tolist()) == (IDS, POINTS)
    assert read_map(points.to_frame()).coordinates.tolist() == POINTS
    assert "is not a map" in message(read_map, np.zeros(3))
    assert "needs a file" in message(read_map, points, scale_axes=True)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("id,PC1\na,1\nb,2\n", {"axes": ["PC3"]}, "no axis 'PC3'"),
        ("id,PC1\na,1\nb,2\n", {"axes": ["PC1", -1]}, "asked for twice"),
        ("id,PC1\na,1\nb,nan\n", {}, "line 3 (sample b): column PC1 has no value"),
        ("id,PC1\na,1\nb,2..5\n", {}, "'2..5' in column PC1 is not a number"),
        ("id,PC1,PC2\na,1,2\nb,1,2\n", {}, "no spread"),
        ("id,PC1\na,1\na,2\n", {}, "repeated"),
        (",C1,C2,z\nC1,0,1,2\nC2,1,0,3\nz,2,3,0\n", {}, "square and symmetric"),
        ("#CHROM\tID\tMAJ\tNONMAJ\tPC1\n1\tv\tA\tC\t.5\n", {}, "loadings"),
        ("PC1,PC2\n.1,.2\n.3,.4\n", {}, "no column of IDs"),
        ("id,pop\na,p\n", {}, "no columns of numbers"),
        ("id,PC1\na,1\nb,2\n", {"scale_axes": True}, "no map.eigenval"),
        ("#eigvals: -1\na .1 p\nb .2 p\n", {"scale_axes": True}, "no usable eigenvalue for PC1"),
    ],
)
def test_stops(read, text, options, expected):
    assert expected in message(read, text, **options)


def test_real_maps(data):
    tidy = read_map(data / "popres/samples.tsv")
    original = read_map(next((data / "popres/smartpca").glob("*.eigs")))
    assert set(tidy.ids) <= set(original.ids)
    assert_allclose(original.coordinates[original.ids.index("474"), :10], tidy.coordinates[0])
    assert read_map(data / "hgdp_pca/HGDP_938.RefPC.coord").families[0] == "Brahui"
    names = ("plink2.eigenvec", "smartpca.evec", "plink_mds.mds", "cmdscale_1ibs.tsv")
    assert len({read_map(data / "wolves/expected" / name).ids for name in names}) == 1
