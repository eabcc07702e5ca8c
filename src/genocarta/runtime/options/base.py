"""Declaring options, and checking the values given for them."""

import math
from collections.abc import Iterable
from dataclasses import MISSING, dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from genocarta.runtime.errors import InputError


@dataclass(frozen=True)
class Spec:
    help: str
    kind: type  #: bool, int, float, str; Path, for a file or the value it holds; object, for Python only.
    metavar: str | None
    choices: tuple[str, ...]
    minimum: float
    maximum: float
    many: bool  #: Takes a list, which may be typed with commas.
    positional: bool


def option(
    default: Any,
    help: str,
    *,
    kind: type | None = None,
    metavar: str | None = None,
    choices: tuple[str, ...] = (),
    minimum: float = -math.inf,
    maximum: float = math.inf,
    positional: bool = False,
) -> Any:
    """A field whose kind follows its default, unless that is None, () or MISSING (required)."""
    kind = kind or (type(default) if isinstance(default, int | float) else str)
    spec = Spec(help, kind, metavar, choices, minimum, maximum, default == (), positional)
    return field(default=default, metadata={"spec": spec})


def argument(help: str, *, many: bool = False) -> Any:
    """The data that a command works on."""
    return option(() if many else MISSING, help, kind=Path, positional=True)


def required_sheet() -> Any:
    return option(MISSING, "Sample sheet: IDs and coordinates.", kind=Path, metavar="SHEET")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _checked(name: str, value: Any, spec: Spec) -> Any:
    if spec.kind in (Path, object):
        return value
    if spec.kind is str:
        if spec.choices and value not in spec.choices:
            raise InputError(
                f"{flag(name)} cannot be {value!r}.", hint=f"choose from {', '.join(spec.choices)}."
            )
        return str(value)
    if spec.kind is bool:
        if value not in (True, False):
            raise InputError(f"{flag(name)} cannot be {value!r}.", hint="give True or False.")
        return bool(value)
    number = isinstance(value, Integral if spec.kind is int else Real) and math.isfinite(value)
    if not number or not spec.minimum <= value <= spec.maximum:
        lower = f" from {spec.minimum:,}" if math.isfinite(spec.minimum) else ""
        upper = f" to {spec.maximum:,}" if math.isfinite(spec.maximum) else " up" if lower else ""
        noun = "a whole number" if spec.kind is int else "a number"
        raise InputError(f"{flag(name)} cannot be {value!r}.", hint=f"give {noun}{lower}{upper}.")
    return spec.kind(value)


@dataclass(frozen=True, kw_only=True, eq=False)
class Options:
    """A group of options. A command's options inherit from the groups that it takes."""

    def __post_init__(self) -> None:
        for entry in fields(self):
            spec, value = entry.metadata["spec"], getattr(self, entry.name)
            if spec.many:
                # An array or a DataFrame that stands for a file is one value.
                single = isinstance(value, str) or not isinstance(
                    value, list | tuple if spec.kind is Path else Iterable
                )
                values = () if value is None else [value] if single else value
                value = tuple(_checked(entry.name, each, spec) for each in values)
            elif value is not None or entry.default is not None:
                value = _checked(entry.name, value, spec)
            object.__setattr__(self, entry.name, value)


def split_commas(values: Iterable[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def declared(options: type[Options]) -> list[tuple[str, Any, Spec]]:
    """Each option's name, default and spec: the command's own first, then its groups in order."""
    entries = {entry.name: entry for entry in fields(options)}
    names = dict.fromkeys(name for group in options.__mro__ for name in getattr(group, "__annotations__", {}))
    return [(name, entries[name].default, entries[name].metadata["spec"]) for name in names]


def require_defaults(options: Options, group: type[Options], what: str, hint: str) -> None:
    """Refuse, rather than ignore, the group's own options where they were set and do not apply."""
    for name, default, _ in declared(group):
        if name in group.__annotations__ and getattr(options, name, default) != default:
            raise InputError(f"{flag(name)} does not apply to {what}.", hint=hint)


def given(options: Options, *names: str) -> list[str]:
    """The flags of those of the named options that were given."""
    values = {flag(name): getattr(options, name) for name in names}
    return [
        name
        for name, value in values.items()
        if (value if isinstance(value, bool | tuple) else value is not None)
    ]


def at_most_one(options: Options, *names: str) -> None:
    if len(flags := given(options, *names)) > 1:
        raise InputError(f"{' and '.join(flags)} cannot be used together.", hint="choose one.")


def require_positive(options: Options, *names: str) -> None:
    for name in names:
        if (value := getattr(options, name)) is not None and value <= 0:
            raise InputError(f"{flag(name)} cannot be {value:g}.", hint="give a number above zero.")
