"""Which of a sheet's columns a report carries. Reports get shared, and sheets hold names and notes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from genocarta.data.sheet import SampleSheet
from genocarta.runtime.options.base import split_commas

#: By default no more columns are taken than have this many cells together, which bounds the page's size.
MOST_CELLS = 500_000
#: Text that is longer than this, or has more values than this, reads as notes rather than as categories.
LONGEST_CATEGORY, MOST_CATEGORIES = 60, 500


@dataclass(frozen=True)
class Embedded:
    columns: dict[str, tuple[str, ...]]  #: A cell for each point, empty where there is no value.
    left_out: int = 0  #: Only counted, since a column's name can be private too.


def as_numbers(cells: Sequence[str]) -> np.ndarray | None:
    """With NaN for an empty cell; None unless all the others are numbers."""
    try:
        return np.array([cell or "nan" for cell in cells], float)
    except ValueError:
        return None


def _can_colour(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if not filled or as_numbers(filled) is not None:
        return bool(filled)
    values = set(filled)
    return len(values) <= min(len(filled) / 2, MOST_CATEGORIES) and max(map(len, values)) <= LONGEST_CATEGORY


def embedded_columns(sheet: SampleSheet | None, ids: tuple[str, ...], options: Mapping[str, Any]) -> Embedded:
    """The columns that --report-columns names; by default, the groups and others that can colour a map.

    The trait of an association test is known to be a phenotype, so it is left out unless it is named.
    """
    if sheet is None:
        return Embedded({})
    sheet = sheet if sheet.ids == ids else sheet.joined_to(ids, "the map")
    grouping = (options.get("group_by") or sheet.population_column or "").casefold()
    offered = [name for name, cells in sheet.columns.items() if cells != ids or name.casefold() == grouping]
    wanted = {name.casefold() for name in split_commas(options.get("report_columns") or ())}
    if wanted:
        names = [name for name in offered if "all" in wanted or name.casefold() in wanted]
    else:
        private = (options.get("phenotype") or "").casefold()
        suitable = (
            name
            for name in sorted(offered, key=lambda name: name.casefold() != grouping)
            if name.casefold() == grouping or (name.casefold() != private and _can_colour(sheet.groups(name)))
        )
        names = list(islice(suitable, max(1, MOST_CELLS // len(ids))))
    return Embedded({name: sheet.groups(name) for name in names}, len(offered) - len(names))
