"""Shared history, or only shared geography? The step of `compare` for two whole studies."""

from typing import Any

from genocarta.api.result import Result
from genocarta.comparison.target import Target
from genocarta.runtime.options.commands import CompareOptions
from genocarta.runtime.provenance import Provenance


def read_side(source: Any, options: CompareOptions, provenance: Provenance) -> Result | None:
    """The study that `source` holds, or None if it is a plain map."""
    return source if isinstance(source, Result) else None


def with_shared_history(
    result: Result, first: Result | None, second: Result | None, target: Target, options: CompareOptions
) -> Result:
    return result
