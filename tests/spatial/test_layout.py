import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

import genocarta
from genocarta.data.map import Map
from genocarta.geography.projections import Azimuthal, Cylindrical
from genocarta.simulation import shapes
from genocarta.simulation.coalescent import simulate_genotypes
from genocarta.spatial.horseshoe import circle, horseshoe
from genocarta.spatial.layout import MOST_SITES, find_layout
from genocarta.spatial.pc_maps import over_sites

from support import sample_ids, spatial_calls, write_plink, write_sheet, write_table


def layout(points, projection=None):
    points = np.asarray(points, float)
    return find_layout(
        sample_ids(len(points)), projection.forward(points) if projection else points, projection
    )


def grid(columns, rows):
    return np.indices((columns, rows)).reshape(2, -1).T.astype(float)


def scored(points, scores):
    axes = tuple(f"PC{axis + 1}" for axis in range(scores.shape[1]))
    return over_sites(Map(ids=sample_ids(len(points)), axes=axes, coordinates=scores), layout(points))


@given(st.integers(2, 12), st.integers(3, 12), st.floats(0.01, 1e4), st.floats(0.3, 3), st.integers(1, 3))
def test_a_grid_is_found_at_any_size_and_in_any_order(columns, rows, step, stretch, copies):
    points = np.random.default_rng(0).permutation(grid(columns, rows).repeat(copies, axis=0))
    found = layout(100 + points * [step, step * stretch])
    assert found.kind == "grid"
    assert np.array_equal(found.cells[found.site], points)
    assert len(found.neighbours) == 2 * columns * rows - columns - rows
    assert (np.abs(np.subtract(*found.cells[found.neighbours.T])).sum(axis=1) == 1).all()
    assert np.allclose(np.ptp(found.corners, axis=1), [step, step * stretch])


@pytest.mark.parametrize("projection", [Azimuthal(180, 50), Cylindrical("gall-peters", 0)])
def test_a_rounded_grid_in_degrees_with_holes_is_found_across_the_antimeridian(projection):
    cells = grid(12, 9)[np.random.default_rng(0).random(108) < 0.85]
    degrees = np.round([170, 45] + cells * 5 / 3, 3)
    degrees[:, 0] = (degrees[:, 0] + 180) % 360 - 180
    found = layout(degrees, projection)
    assert found.kind == "grid"
    assert np.array_equal(found.cells[found.site], cells)


@given(st.integers(3, 60), st.floats(-1.5, 1.5))
def test_a_transect_is_measured_along_its_own_direction(count, angle):
    along = np.cumsum(np.random.default_rng(count).uniform(1, 3, count))
    found = layout(np.outer(along, [np.cos(angle), np.sin(angle)]))
    assert found.kind == "transect"
    assert np.allclose(np.abs(np.diff(found.along[found.site])), np.diff(along))
    assert len(found.neighbours) == count - 1


@given(st.integers(8, 80), st.floats(0.4, 1))
def test_a_ring_closes_on_itself(count, flattening):
    found = layout(shapes.ring(count).positions * [1, flattening])
    assert found.kind == "ring"
    assert {frozenset(pair) for pair in found.neighbours.tolist()} == {
        frozenset(found.site[[row - 1, row]].tolist()) for row in range(count)
    }


@given(st.integers(8, 120))
def test_scattered_sites_are_joined_by_the_shortest_network(count):
    found = layout(np.random.default_rng(count).random((count, 2)))
    assert found.kind == "scattered"
    distances = cdist(found.positions, found.positions)
    assert distances[tuple(found.neighbours.T)].sum() == pytest.approx(minimum_spanning_tree(distances).sum())


def test_half_a_ring_is_no_ring():
    assert layout(shapes.ring(40).positions[:24]).kind == "scattered"


@pytest.mark.parametrize("kind", ["scattered", "grid"])
def test_many_places_are_pooled_in_the_cells_that_hold_them(kind):
    points = grid(100, 60) if kind == "grid" else np.random.default_rng(0).normal(size=(6000, 2))
    found = layout(points)
    assert found.kind == kind and len(found.positions) <= MOST_SITES
    corners = found.corners[found.site]
    assert ((corners.min(axis=1) - 1e-9 <= points) & (points <= corners.max(axis=1) + 1e-9)).all()


def test_scores_are_averaged_within_sites_and_matched_by_id():
    found = find_layout(tuple("abcde"), np.array([[0, 0], [0, 0], [1, 0], [3, 0], [np.nan, np.nan]]))
    points = Map(ids=tuple("ecbaz"), axes=("PC1",), coordinates=np.array([[100.0], [5], [1], [2], [100]]))
    assert np.array_equal(over_sites(points, found).values[:, 0], [1.5, 5, np.nan], equal_nan=True)
    with pytest.raises(genocarta.InputError, match="none of its IDs"):
        over_sites(points.with_samples(np.array([4])), found)


def test_a_horseshoe_is_found_along_a_winding_coast():
    along = np.linspace(0, np.pi, 40)
    maps = scored(np.column_stack([along, np.sin(2 * along)]), np.cos(np.outer(along, [1, 2])))
    assert maps.layout.kind == "scattered"
    assert horseshoe(maps) == pytest.approx(1)


def test_three_clusters_are_no_horseshoe_though_a_parabola_passes_through_them():
    rng = np.random.default_rng(0)
    scores = np.repeat([[-1, 1], [0.1, -1], [1, 0.8]], 15, axis=0) + rng.normal(0, 0.02, (45, 2))
    assert horseshoe(scored(rng.random((45, 2)), scores)) is None


def test_one_axis_is_neither_a_horseshoe_nor_a_circle():
    points = shapes.ring(20).positions
    maps = scored(points, points[:, :1])
    assert horseshoe(maps) is None and circle(maps) is None


def run_on(habitat, folder, **options):
    demes = np.arange(len(habitat.positions)).repeat(2)
    genotypes = simulate_genotypes(habitat, demes, 800, min_maf=0.05)
    x, y = habitat.positions[demes].T
    sheet = write_table(folder / "sheet.tsv", sample=genotypes.ids, x=x, y=y, deme=demes)
    return genocarta.run(genotypes=genotypes, samples=sheet, planar=True, permutations=0, **options)


@pytest.mark.parametrize("options", [{}, {"method": "mds"}, {"unit": "population", "group_by": "deme"}])
def test_run_warns_of_the_horseshoe_of_a_line(tmp_path, options):
    result = run_on(shapes.line(20), tmp_path, **options)
    first, second = result.map.axes[:2]
    assert any(f"{second} is just a curve of {first}" in warning for warning in result.warnings)
    assert "along a transect" in result.summary()


def test_a_fit_on_one_axis_is_told_of_the_horseshoe_but_not_warned(tmp_path):
    result = run_on(shapes.line(20), tmp_path, dims=1)
    assert "a horseshoe" in result.summary() and "a horseshoe" not in "".join(result.warnings)


@pytest.mark.parametrize(
    ("habitat", "said"), [(shapes.lattice(7, 6), "lie on a grid"), (shapes.ring(20), "a sine and a cosine")]
)
def test_run_finds_no_horseshoe_in_two_dimensions(tmp_path, habitat, said):
    text = repr(run_on(habitat, tmp_path))
    assert said in text and "a horseshoe" not in text


@pytest.mark.parametrize(("samples", "on_request"), [(40, True), (170, False)])
def test_the_surface_is_always_offered_and_is_reported_when_sites_crowd(tmp_path, samples, on_request):
    calls, places = spatial_calls(samples, 300)
    places[0] = np.nan
    bed, sheet = write_plink(tmp_path / "g", calls), write_sheet(tmp_path / "s.tsv", places)
    result = genocarta.run(genotypes=bed, samples=sheet, permutations=0)
    assert result.panels()["pc_maps_smoothed"].on_request == on_request
    assert any("display only" in text.get_text() for text in result.plot("pc_maps_smoothed").texts)


@pytest.mark.parametrize("name", ["wolves/wolves.bed", "lizards/lizards.vcf", "hgdp_snps/hgdp.bed"])
def test_the_public_data_sets_are_scattered_and_no_horseshoe(data, name):
    points = genocarta.pca(data / name).map
    sheet = genocarta.read_sheet((data / name).with_name("samples.tsv")).joined_to(points.ids, name)
    maps = over_sites(points, find_layout(points.ids, sheet.coordinates))
    assert maps.layout.kind == "scattered" and horseshoe(maps) is None
