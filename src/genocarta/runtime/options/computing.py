"""Options for work that outgrows one machine's memory, or its cores."""

from dataclasses import dataclass
from typing import Any

from genocarta.runtime.options.base import Options, option


@dataclass(frozen=True, kw_only=True, eq=False)
class Spreading(Options):
    scheduler: str | None = option(None, "A Dask scheduler whose workers share the work.", metavar="ADDRESS")
    client: Any = option(None, "A Dask Client, in place of a scheduler's address.", kind=object)


@dataclass(frozen=True, kw_only=True, eq=False)
class Computing(Spreading):
    memory: str | None = option(
        None, "Memory to stay within, such as 8GB; by default, most of what the job may use.", metavar="SIZE"
    )
