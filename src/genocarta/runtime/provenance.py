"""A record of how a result was made, enough to make it again."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from genocarta.runtime.options.base import Options, declared, flag
from genocarta.runtime.version import __version__


@dataclass(frozen=True)
class Input:
    path: str
    bytes: int | None  #: None for a prefix that stands for several files.


def _size(path: Path) -> int | None:
    return path.stat().st_size if os.path.isfile(path) else None  # noqa: PTH113 (is_file can raise)


def _recorded(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_recorded(each) for each in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value if isinstance(value, str | int | float | None) else f"<{type(value).__name__}>"


@dataclass(frozen=True, kw_only=True)
class Provenance:
    version: str
    command: str
    options: dict[str, Any]  #: Every option, defaults included.
    seed: int | None
    inputs: tuple[Input, ...]
    command_line: str

    @classmethod
    def capture(cls, command: str, options: Options) -> Self:
        recorded: dict[str, Any] = {}
        words, paths = ["genocarta", command], []
        for name, default, spec in sorted(declared(type(options)), key=lambda entry: not entry[2].positional):
            value = getattr(options, name)
            recorded[name] = _recorded(value)
            values = value if spec.many else () if value is None else (value,)
            if spec.kind is Path and name != "out":
                paths += [Path(each) for each in values if isinstance(each, str | os.PathLike)]
            texts = [str(_recorded(each)) for each in values]
            if spec.positional:
                words += texts
            elif spec.kind is bool:
                words += [flag(name if value else f"no_{name}")] if value != default else []
            elif recorded[name] != default and spec.kind is not object:
                words += [word for text in texts for word in (flag(name), text)]
        return cls(
            version=__version__,
            command=command,
            options=recorded,
            seed=recorded.get("seed"),
            inputs=tuple(Input(str(path), _size(path)) for path in paths),
            command_line=shlex.join(words),
        )
