import io
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from genocarta.data.map import Map
from genocarta.figures.aligned import aligned_map
from genocarta.figures.ordination import scores
from genocarta.figures.palette import MOST_GROUPS, group_symbols
from genocarta.figures.save import save_pixels, save_vectors
from genocarta.figures.style import DOUBLE_COLUMN

SITES = [[0, 0], [30, 5], [10, 12]]
AWKWARD = ("$x_1$", r"$\nope{$", "_a", "</script>", "=1+1", "北海道", "हिन्दी", "Ελλάς", "50% & #1")


def svg_texts(figure):
    svg = io.BytesIO()
    figure.savefig(svg, format="svg")
    return {element.text for element in ElementTree.fromstring(svg.getvalue()).findall(".//{*}text")}


def test_awkward_labels_stay_editable_text_without_warnings(make_alignment, tmp_path, recwarn, caplog):
    figure = aligned_map(make_alignment(SITES, groups=AWKWARD, target_axes=("$a$", "_b")))
    save_vectors(figure, tmp_path / "map")
    assert {*AWKWARD, "$a$", "_b"} <= svg_texts(figure)
    assert not recwarn.list
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_drawing_on_given_axes_leaves_the_rest_alone(make_alignment):
    settings = dict(matplotlib.rcParams)
    figure = Figure(figsize=(9, 4))
    left, right = figure.subplots(1, 2)
    alignment = make_alignment(SITES, groups=(r"$\nope{$",) * 9, target_axes=(r"$\nope{$", "y"))
    assert aligned_map(alignment, ax=right) is figure
    figure.savefig(io.BytesIO())
    assert right.has_data() and not left.has_data()
    assert figure.get_size_inches().tolist() == [9, 4]
    assert dict(matplotlib.rcParams) == settings


def test_pyplot_is_never_loaded():
    script = "import sys, genocarta.figures.aligned; sys.exit('matplotlib.pyplot' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_group_has_its_own_symbol_whatever_the_row_order():
    names = [f"pop{number}" for number in range(MOST_GROUPS)]
    symbols = group_symbols(names)
    assert list(symbols) == names
    assert len(set(symbols.values())) == MOST_GROUPS
    assert group_symbols([*reversed(names), "", "pop3"]) == symbols


def test_a_group_looks_the_same_in_every_figure(make_alignment):
    alignment = make_alignment(SITES, groups=tuple("abcabcabc"))
    points = Map(ids=alignment.ids[::-1], axes=("x", "y"), coordinates=alignment.fitted[::-1])

    def looks(figure):
        return {
            tuple(point): (tuple(colour[:3]), scatter.get_paths()[0].vertices.tobytes())
            for scatter in figure.axes[0].collections[:3]
            for point, colour in zip(scatter.get_offsets().tolist(), scatter.get_facecolor(), strict=True)
        }

    assert looks(aligned_map(alignment)) == looks(scores(points, groups=alignment.groups[::-1]))


def test_a_legend_of_80_scattered_groups_fits_on_the_page_and_covers_nothing(make_alignment):
    corners = np.random.default_rng(0).uniform(0, [30, 50], (80, 2))
    sites = np.vstack([corners, corners + np.array([70, 0])])
    groups = tuple(
        f"Population {number}" + " of a very long name" * (number == 7) * 9 for number in range(80)
    )
    figure = aligned_map(make_alignment(sites, per_site=1, groups=groups * 2))
    figure.canvas.draw()
    (ax,) = figure.axes
    boxes = [artist.get_window_extent() for artist in (ax, ax.xaxis.label, *ax.artists)]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes)
    assert len(ax.artists[-1].get_texts()) == 80
    assert figure.get_figwidth() == DOUBLE_COLUMN


def test_too_many_groups_are_drawn_as_if_there_were_none(make_alignment):
    many = aligned_map(make_alignment(SITES, per_site=50, groups=tuple(map(str, range(150)))))
    assert many._repr_png_() == aligned_map(make_alignment(SITES, per_site=50))._repr_png_()


def test_saved_files_are_the_same_every_time_and_their_text_is_editable(make_alignment, tmp_path):
    for name in ("first.v1", "second.v1"):
        figure = aligned_map(make_alignment(SITES))
        save_pixels(save_vectors(figure, tmp_path / name), tmp_path / name)
    saved = {}
    for suffix in ("png", "pdf", "svg"):
        saved[suffix], again = (path.read_bytes() for path in tmp_path.glob(f"*.v1.{suffix}"))
        assert saved[suffix] == again
    assert b"/Type3" not in saved["pdf"] and b"/FontFile2" in saved["pdf"]
    assert b">Fitted position</text>" in saved["svg"]
    figure.savefig(tmp_path / "plain.png")
    with Image.open(tmp_path / "first.v1.png") as ours, Image.open(tmp_path / "plain.png") as plain:
        assert ours.tobytes() == plain.convert("RGB").tobytes()
        assert ours.info["dpi"] == pytest.approx((300, 300), abs=0.01)
