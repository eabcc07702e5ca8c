"""Genetic maps, and how closely they match geography or each other.

Each function is the command of the same name. They load on first use, so importing is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from genocarta.runtime.version import __version__ as __version__

if TYPE_CHECKING:
    from genocarta.api.compare import compare as compare
    from genocarta.api.pca import pca as pca
    from genocarta.api.result import Result as Result
    from genocarta.api.run import demo as demo
    from genocarta.api.run import run as run
    from genocarta.data.genotypes import Genotypes as Genotypes
    from genocarta.data.map import Map as Map
    from genocarta.data.sheet import SampleSheet as SampleSheet
    from genocarta.io.genotypes import read_genotypes as read_genotypes
    from genocarta.io.maps import read_map as read_map
    from genocarta.io.sheet import read_sheet as read_sheet
    from genocarta.runtime.errors import InputError as InputError

_HOMES = {
    "compare": "api.compare",
    "demo": "api.run",
    "pca": "api.pca",
    "run": "api.run",
    "null": "api.null",
    "expect": "api.expect",
    "simulate": "api.simulate",
    "stratification": "api.stratification",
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
