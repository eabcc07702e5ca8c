"""Adding each axis over geography to a result."""

from genocarta.api.result import Result
from genocarta.comparison.target import Target


def with_pc_maps(result: Result, target: Target) -> Result:
    return result
