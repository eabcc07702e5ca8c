from itertools import combinations

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.path import Path

from genocarta.figures.aligned import aligned_map
from genocarta.figures.legend import MOST_IN_LEGEND


def labelled(make_alignment, sites, names, **options):
    figure = aligned_map(make_alignment(sites, groups=tuple(np.repeat(names, 3).tolist()), **options))
    figure.canvas.draw()
    (ax,) = figure.axes
    boxes = {
        text.get_text(): text.get_bbox_patch().get_window_extent() for text in ax.texts if text.get_gid()
    }
    legend = [text.get_text() for legend in ax.artists[1:] for text in legend.get_texts()]
    return ax, boxes, legend


@pytest.mark.parametrize(("count", "spread", "least"), [(13, 30, 13), (36, 12, 36), (80, 9, 70), (80, 0, 15)])
def test_labels_touch_nothing_and_point_at_their_sites(make_alignment, count, spread, least):
    rng = np.random.default_rng(count)
    centres = np.array([[0, 0], [100, 10], [50, 50]])
    sites = centres[np.arange(count) % 3] + rng.normal(size=(count, 2)) * spread
    names = [f"{'Pop' * (number % 3)}{number}" for number in range(count)]
    ax, boxes, legend = labelled(make_alignment, sites, names)

    assert sorted([*boxes, *legend]) == sorted(names) and len(boxes) >= least
    assert not any(a.overlaps(b) for a, b in combinations(boxes.values(), 2))
    assert all(ax.bbox.count_contains(box.corners()) == 4 for box in boxes.values())
    (leaders,) = [each for each in ax.collections if isinstance(each, LineCollection)]
    for name, leader in zip(boxes, leaders.get_segments(), strict=True):
        np.testing.assert_allclose(leader[0], sites[names.index(name)], atol=1e-6)
        line = Path(ax.transData.transform(leader))
        assert boxes[name].padded(10).contains(*line.vertices[1])
        assert not any(
            line.intersects_bbox(boxes[other].padded(-2), False) for other in boxes.keys() - {name}
        )


def test_a_few_groups_keep_a_legend(make_alignment):
    names = [f"g{number}" for number in range(MOST_IN_LEGEND)]
    sites = np.random.default_rng(0).uniform(0, 100, (len(names), 2))
    assert labelled(make_alignment, sites, names)[1:] == ({}, names)


def test_a_group_with_no_one_place_goes_to_the_legend(make_alignment):
    names = [*(f"$x_{number}$" for number in range(20)), "everywhere", "everywhere"]
    sites = np.vstack([np.random.default_rng(0).uniform(0, 100, (20, 2)), [[0, 0], [100, 100]]])
    _, boxes, legend = labelled(make_alignment, sites, names)
    assert set(boxes) == set(names[:20]) and legend == ["everywhere"]
