"""Genetic maps, and how closely they match geography or each other.

Each function is the command of the same name. They load on first use, so importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from genocarta.runtime.version import __version__ as __version__

if TYPE_CHECKING:
    from genocarta.api.bootstrap import bootstrap as bootstrap
    from genocarta.api.compare import compare as compare
    from genocarta.api.consensus import consensus as consensus
    from genocarta.api.distance import distance as distance
    from genocarta.api.expect import expect as expect
    from genocarta.api.influence import influence as influence
    from genocarta.api.mantel import mantel as mantel
    from genocarta.api.mds import mds as mds
    from genocarta.api.null import null as null
    from genocarta.api.pca import pca as pca
    from genocarta.api.place import place as place
    from genocarta.api.result import Result as Result
    from genocarta.api.run import demo as demo
    from genocarta.api.run import run as run
    from genocarta.api.simulate import simulate as simulate
    from genocarta.api.stratification import stratification as stratification
    from genocarta.api.sweep import sweep as sweep
    from genocarta.data.distances import DistanceMatrix as DistanceMatrix
    from genocarta.data.genotypes import Genotypes as Genotypes
    from genocarta.data.map import Map as Map
    from genocarta.data.sheet import SampleSheet as SampleSheet
    from genocarta.io.distances import read_distances as read_distances
    from genocarta.io.genotypes import read_genotypes as read_genotypes
    from genocarta.io.maps import read_map as read_map
    from genocarta.io.sheet import read_sheet as read_sheet
    from genocarta.runtime.errors import InputError as InputError

_HOMES = {
    "run": "api.run",
    "demo": "api.run",
    "bootstrap": "api.bootstrap",
    "compare": "api.compare",
    "consensus": "api.consensus",
    "distance": "api.distance",
    "expect": "api.expect",
    "influence": "api.influence",
    "mantel": "api.mantel",
    "mds": "api.mds",
    "null": "api.null",
    "pca": "api.pca",
    "place": "api.place",
    "simulate": "api.simulate",
    "stratification": "api.stratification",
    "sweep": "api.sweep",
    "DistanceMatrix": "data.distances",
    "read_distances": "io.distances",
    "Result": "api.result",
    "Genotypes": "data.genotypes",
    "Map": "data.map",
    "SampleSheet": "data.sheet",
    "read_genotypes": "io.genotypes",
    "read_map": "io.maps",
    "read_sheet": "io.sheet",
    "InputError": "runtime.errors",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'genocarta' has no attribute {name!r}")
    return getattr(import_module(f"genocarta.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
