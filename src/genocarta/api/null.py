"""`null`, and the same step of `run`."""

from genocarta.api.ordinate import Analysis
from genocarta.api.result import Result
from genocarta.comparison.target import Target
from genocarta.runtime.options.commands import RunOptions
from genocarta.runtime.options.null import NullOptions


def with_spatial_null(
    result: Result, analysis: Analysis, target: Target, options: RunOptions | NullOptions
) -> Result:
    return result
