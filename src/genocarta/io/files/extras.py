"""Packages that only some formats need."""

from importlib import import_module
from pathlib import Path
from typing import Any

from genocarta.runtime.errors import InputError

_EXTRA_OF = {"pgenlib": "pgen", "pyzstd": "pgen", "zarr": "zarr"}


def require(package: str, path: Path) -> Any:
    """The imported package, which is needed to read `path`."""
    try:
        return import_module(package)
    except ImportError as error:
        extra = _EXTRA_OF.get(package)
        raise InputError(
            f"reading it needs the package {package}, which is not installed.",
            file=path,
            hint=f"run `pip install {package}`"
            + (f", or `pip install '.[{extra}]'` in a clone of genocarta." if extra else "."),
        ) from error
