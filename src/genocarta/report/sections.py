"""The parts of a report, free of any plotting or templating."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Panel:
    name: str  #: The stem of its files in figures/, and what `plot()` calls it.
    caption: str  #: Also the picture's alternative text.
    draw: Callable[..., "Figure"]  #: Takes the keyword `ax`, which may be None.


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
