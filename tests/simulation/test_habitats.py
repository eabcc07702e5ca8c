import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genocarta import InputError
from genocarta.geography.sphere import great_circle_km
from genocarta.simulation import migration, sampling, shapes


def changed(before, after):
    """The ends of the edges whose rate differs."""
    return after.positions[after.edges[before.rates != after.rates]]


def test_a_lattice_has_four_three_or_two_neighbours():
    neighbours = np.bincount(shapes.lattice(4, 3).edges.ravel()).reshape(3, 4)
    assert neighbours.tolist() == [[2, 3, 3, 2], [3, 4, 4, 3], [2, 3, 3, 2]]


def test_a_ring_closes_in_unit_steps():
    ring = shapes.ring(7)
    np.testing.assert_allclose(np.linalg.norm(np.subtract(*ring.positions[ring.edges.T]), axis=1), [1] * 7)


@pytest.mark.parametrize("region", [(-10, 35, 30, 70), (170, -50, 200, -30), (-180, -60, 180, 75)])
def test_neighbours_on_the_earth_are_about_one_spacing_apart(region):
    habitat = shapes.earth_lattice(region, 200)
    steps = great_circle_km(*habitat.positions[habitat.edges.T]) / 200
    assert 0.9 < steps.min() < steps.max() < 1.2
    assert habitat.pieces().max() == 0
    assert np.median(np.bincount(habitat.edges.ravel())) == 4


def test_a_whole_turn_has_no_edge_at_the_antimeridian():
    habitat = shapes.earth_lattice((-180, -5, 180, 5), 1000)
    assert np.all(np.bincount(habitat.edges.ravel()) == 2)
    assert len(changed(habitat, migration.with_barrier(habitat, [[179.9, -9], [179.9, 9]], 0.1))) == 1


@given(st.floats(-180, 180), st.floats(-85, 60), st.floats(1, 300), st.integers(0, 100))
def test_a_region_around_sites_holds_them_all(west, south, width, seed):
    sites = np.random.default_rng(seed).random((20, 2)) * [width, 25] + [west, south]
    sites[:, 0] = (sites[:, 0] + 180) % 360 - 180
    habitat = shapes.earth_lattice(shapes.region_around(sites, False), 150)
    demes = habitat.demes_at(sites, tuple("abcdefghijklmnopqrst"))
    assert great_circle_km(habitat.positions[demes], sites).max() < 150


def test_land_leaves_out_the_sea_and_parts_islands():
    habitat = shapes.on_land(shapes.earth_lattice((30, -28, 52, -10), 100))
    mainland, madagascar, channel = np.array([[33, -20], [46.5, -20], [41, -20]])
    pieces = habitat.pieces()[habitat.nearest(np.array([mainland, madagascar]))]
    assert pieces[0] != pieces[1]
    with pytest.raises(InputError, match="boat lies outside"):
        habitat.demes_at(channel[None], ("boat",))


def test_a_polygon_keeps_what_is_inside():
    habitat = shapes.within(shapes.lattice(4, 4), np.array([[0, 0], [4.5, 0], [0, 4.5]]))
    assert habitat.positions.tolist() == [[1, 1], [2, 1], [3, 1], [1, 2], [2, 2], [1, 3]]
    assert len(habitat.edges) == 6


@pytest.mark.parametrize("habitat", [shapes.lattice(4, 4), shapes.earth_lattice((0, 40, 20, 60), 300)])
def test_anisotropy_scales_the_edges_between_rows(habitat):
    y = habitat.positions[habitat.edges, 1]
    assert np.array_equal(migration.anisotropic(habitat, 3).rates, np.where(y[:, 0] == y[:, 1], 1, 3))


@given(st.lists(st.integers(4, 20), min_size=3, max_size=3))
def test_a_barrier_across_the_habitat_has_no_holes(halves):
    habitat = shapes.lattice(11, 7)
    path = np.column_stack([np.array(halves) / 2, [0, 4, 8]])  # Often right through demes.
    kept = migration.with_barrier(habitat, path, 0.5).rates == 1
    pieces = type(habitat)(
        positions=habitat.positions, edges=habitat.edges[kept], rates=np.ones(kept.sum()), name=""
    ).pieces()
    assert not set(pieces[habitat.positions[:, 0] == 1]) & set(pieces[habitat.positions[:, 0] == 11])


def test_a_barrier_stops_at_its_ends():
    habitat = shapes.lattice(4, 4)
    ends = changed(habitat, migration.with_barrier(habitat, [[2.5, 0], [2.5, 2.5]], 0.1))
    assert ends.tolist() == [[[2, 1], [3, 1]], [[2, 2], [3, 2]]]


def test_zones_factors_and_links_set_their_rates():
    line = shapes.line(5, 2)
    assert migration.with_zone(line, [3, 1], 0.5, 0.25).rates.tolist() == [2, 0.5, 0.5, 2]
    assert migration.varying(line, np.array([1, 1, 4, 4, 9])).rates.tolist() == [2, 4, 8, 12]
    assert migration.with_link(line, [[1, 1], [5, 1]], 0.3).laplacian()[0].tolist() == [2.3, -2, 0, 0, -0.3]


@pytest.mark.parametrize("rate", [0, -1, np.nan, np.inf])
def test_a_rate_must_be_positive(rate):
    with pytest.raises(InputError, match="rate cannot be"):
        shapes.lattice(3, 3, rate)
    with pytest.raises(InputError, match="cannot be"):
        migration.varying(shapes.line(2), np.array([1, rate]))


def test_the_central_block_is_central():
    habitat = shapes.lattice(31, 21)
    places = habitat.positions[sampling.central(habitat, 15, 5)]
    assert (len(places), places.min(axis=0).tolist(), places.max(axis=0).tolist()) == (75, [9, 9], [23, 13])


@given(st.integers(0, 100))
def test_clusters_are_tight_and_apart(seed):
    habitat = shapes.lattice(40, 40)
    places = habitat.positions[sampling.clustered(habitat, 60, 3, np.random.default_rng(seed), 2)].reshape(
        3, 20, 2
    )
    gaps = np.linalg.norm(places[:, None, :, None] - places[None, :, None], axis=-1)
    assert gaps[np.eye(3, dtype=bool)].max() <= 4
    assert gaps[~np.eye(3, dtype=bool)].min() >= 2
