"""The error that bad input raises."""

from os import PathLike


class InputError(ValueError):
    """Input that cannot be analysed: where it is, what was found, and what to do next."""

    def __init__(
        self, cause: str, *, hint: str, file: str | PathLike[str] | None = None, place: str | None = None
    ) -> None:
        where = ", ".join(str(part) for part in (file, place) if part)
        self.problem = f"{where}: {cause}" if where else cause
        self.hint = hint
        super().__init__(f"{self.problem}\nhint: {hint}")
