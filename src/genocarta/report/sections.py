"""The parts of a report, free of any plotting or templating."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from genocarta.io.writers.tables import Columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Panel:
    name: str  #: The stem of its files in figures/, and what `plot()` calls it.
    caption: str  #: Also the picture's alternative text.
    draw: Callable[..., "Figure"]  #: Takes the keyword `ax`, which may be None.
    on_request: bool = False  #: Drawn by `plot()` alone, not into an output folder.
    leads: bool = False  #: Shown at the top of the page, as the still form of the interactive map.


@dataclass(frozen=True)
class Table:
    caption: str
    columns: Mapping[str, Sequence[str]]  #: Heading to cells, already formatted.


@dataclass(frozen=True)
class Section:
    title: str
    sentences: Sequence[str] = ()
    panels: Sequence[Panel] = ()
    tables: Sequence[Table] = ()
    details: Sequence[str] = ()  #: Sentences for the report, but not for the short summary.
    headline: Sequence[str] = ()  #: What it adds to the answer at the top.
    files: Mapping[str, Columns] = field(default_factory=dict)  #: Tables for the output folder, by stem.
    #: Past-tense sentences for the methods paragraph. They cite works by their keys in `references.py`.
    methods: Sequence[str] = ()
    checks_data: bool = False  #: Whether it is about the data's quality, and so follows the findings.


def numbers_of(rows: Sequence[Any], *names: str) -> dict[str, np.ndarray]:
    """A column for each of these attributes of the rows, with NaN for None."""
    return {name: np.array([getattr(row, name) for row in rows], float) for name in names}


def cells(values: Iterable[float], style: str) -> list[str]:
    return ["NA" if np.isnan(value) else format(value, style) for value in values]


def figure(module: str, name: str, *arguments: Any, **options: Any) -> Callable[..., "Figure"]:
    """A call to a function in `figures`, put off so that matplotlib loads only to draw."""
    return lambda ax=None: getattr(import_module(f"genocarta.figures.{module}"), name)(
        *arguments, **options, ax=ax
    )
