from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.colors import to_hex

from genocarta.data.map import Map
from genocarta.figures.ordination import scores, scree
from genocarta.figures.permutations import permutation_histogram
from genocarta.figures.style import BLUE, FAINT
from genocarta.ordination.result import Ordination, TracyWidom
from genocarta.runtime.errors import InputError

POINTS = Map(
    ids=("a", "b", "c"), axes=("PC1", "PC2", "PC3"), coordinates=np.array([[3, 1, 0], [1, 2, 5], [2, 0, 1.0]])
)


def histogram(null, p_value):
    tested = SimpleNamespace(t=0.714, p_value=p_value, null_distribution=np.asarray(null), exact=False)
    return permutation_histogram(tested).axes[0]


@pytest.mark.parametrize(
    "null", [np.linspace(0, 0.3, 999), [0.5] * 6, [0, 1, 1 + 1e-15], [1.0], [0.01, 0.0101]]
)
def test_the_histogram_counts_every_permutation_and_marks_t(null):
    ax = histogram(null, 0.0208)
    assert ax.patches[0].get_data().values.sum() == len(null)
    assert list(ax.lines[0].get_xdata()) == [0.714, 0.714]
    assert ax.texts[0].get_text() == "Observed t = 0.714, P = 0.0208"


def test_an_untested_fit_shows_no_p_value():
    assert [text.get_text() for text in histogram([], None).texts] == [
        "No permutations were run",
        "Observed t = 0.714",
    ]


@pytest.mark.parametrize(
    ("p_values", "colours"), [(None, [BLUE] * 3), ([1e-9, 0.2, 0.01], [BLUE, FAINT, FAINT])]
)
def test_scree_shows_percentages_and_stops_at_the_first_failed_test(p_values, colours):
    tests = p_values and tuple(TracyWidom(statistic=0, p_value=p, effective_loci=1) for p in p_values)
    shares = np.array([0.2, 0.1, 0.05])
    (ax,) = scree(
        Ordination(method="pca", eigenvalues=shares, variance_explained=shares, tracy_widom=tests, map=POINTS)
    ).axes
    assert [bar.get_height() for bar in ax.patches] == pytest.approx([20, 10, 5])
    assert [to_hex(bar.get_facecolor()) for bar in ax.patches] == colours


def test_scores_on_chosen_axes():
    (ax,) = scores(POINTS, variance_explained=[0.2, 0.1, 0.004], axes=(2, 0)).axes
    assert ax.collections[0].get_offsets().tolist() == [[0, 3], [5, 1], [1, 2]]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("PC3 (0.40%)", "PC1 (20.0%)")


def test_one_axis_is_plotted_against_rank():
    assert scores(POINTS.leading(1)).axes[0].collections[0].get_offsets().tolist() == [[3, 3], [1, 1], [2, 2]]


def test_an_axis_that_the_map_lacks_is_an_input_error():
    with pytest.raises(InputError, match="does not have"):
        scores(POINTS, axes=(0, 3))
