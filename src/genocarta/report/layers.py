"""A fit to longitude and latitude as layers for a GIS."""

from collections.abc import Callable
from typing import Any

import numpy as np

from genocarta.comparison.alignment import Alignment
from genocarta.data.groups import group_means, group_sizes
from genocarta.figures.scene import flat_scene
from genocarta.geography import sphere
from genocarta.io.writers import geojson


def _sites(alignment: Alignment) -> dict[str, Any]:
    """Each site or group of the fit, with the mean fitted position of its samples."""
    scene, projection = flat_scene(alignment), alignment.projection
    assert projection is not None
    places = projection.inverse(scene.sites)
    fitted = projection.inverse(group_means(scene.fitted, scene.site))
    properties = {
        "site": np.arange(len(places)) + 1,
        "group": [", ".join(sorted(set(here) - {""})) for here in scene.by_site(_groups(alignment))],
        "samples": group_sizes(scene.site),
        "fitted_longitude": fitted[:, 0],
        "fitted_latitude": fitted[:, 1],
        "residual_km": sphere.great_circle_km(places, fitted),
        "residual_bearing": sphere.bearing_degrees(places, fitted),
    }
    return geojson.collection(geojson.points(places), properties)


def _residuals(alignment: Alignment) -> dict[str, Any]:
    """A line for each sample, from where it was taken to where the fit puts it."""
    assert alignment.locations is not None
    table = alignment.columns()
    properties = {
        "sample": alignment.ids,
        "site": [site + 1 or None for site in flat_scene(alignment).site.tolist()],
        "group": _groups(alignment),
        "residual_km": table["residual_km"],
        "residual_bearing": table["residual_bearing"],
    }
    fitted = np.column_stack([table["fitted_longitude"], table["fitted_latitude"]])
    return geojson.collection(geojson.lines(alignment.locations, fitted), properties)


def _groups(alignment: Alignment) -> tuple[str, ...]:
    return alignment.groups or ("",) * len(alignment.ids)


LAYERS: dict[str, Callable[[Alignment], dict[str, Any]]] = {"sites": _sites, "residuals": _residuals}
