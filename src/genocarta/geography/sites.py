"""Sites: samples that were taken at what is, on the scale of the study, one place."""

import numpy as np

from genocarta.data.groups import group_means, renumbered
from genocarta.geography import sphere
from genocarta.geography.distances import as_vectors
from genocarta.kernels.neighbours import diameter, tight_clusters

#: Samples of one site lie within this share of the study's diameter of each other.
SITE_SHARE = 0.005


def distinct_points(points: np.ndarray, precedence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each different (n, 2) point's foremost row, and every row's position among those."""
    order = np.argsort(precedence)
    _, first, position = np.unique(
        (points[:, 0] + 1j * points[:, 1])[order], return_index=True, return_inverse=True
    )
    return order[first], position[np.argsort(order)]


def find_sites(points: np.ndarray, planar: bool, precedence: np.ndarray) -> np.ndarray:
    """A site label for each point. Sites do not chain, and `precedence`, not row order, settles ties."""
    rows, position = distinct_points(points, precedence)
    vectors = as_vectors(points[rows], planar)
    span = diameter(vectors)
    reach = SITE_SHARE * span if planar else sphere.km_to_chord(SITE_SHARE * float(sphere.chord_to_km(span)))
    rounding = 1e-12 * np.abs(vectors).max()  # Also makes one site of a pole under different longitudes.
    return renumbered(
        tight_clusters(vectors, reach * (1 + 1e-9) + rounding, precedence[rows])[position], precedence
    )


def site_centres(points: np.ndarray, planar: bool, labels: np.ndarray) -> np.ndarray:
    """The mean position of each label's points, taken on the sphere unless they are planar."""
    if planar:
        return group_means(points, labels)
    return sphere.from_vectors(group_means(sphere.unit_vectors(points), labels))
