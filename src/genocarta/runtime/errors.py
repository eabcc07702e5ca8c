"""The error that bad input raises."""

from functools import partial
from os import PathLike
from typing import Any


class InputError(ValueError):
    """Input that cannot be analysed: where it is, what was found, and what to do next."""

    def __init__(
        self, cause: str, *, hint: str, file: str | PathLike[str] | None = None, place: str | None = None
    ) -> None:
        where = ", ".join(str(part) for part in (file, place) if part)
        self.problem = f"{where}: {cause}" if where else cause
        self.hint = hint
        super().__init__(f"{self.problem}\nhint: {hint}")

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can come back from another process."""
        return partial(InputError, hint=self.hint), (self.problem,)
