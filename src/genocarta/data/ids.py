"""Sample IDs: opaque text, joined by value and never by position."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from unicodedata import normalize

import numpy as np

from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

NO_MATCH = -1


class Populations(tuple[str, ...]):
    """Each sample's label in a format that calls it a population, which PLINK's family ID need not be."""


class InventedIds(tuple[str, ...]):
    """Stand-ins for the IDs of samples that came without any."""


def numbered_ids(n_samples: int, start: int = 1) -> InventedIds:
    return InventedIds(map(str, range(start, start + n_samples)))


def numbered_within(populations: Sequence[str]) -> InventedIds:
    """IDs such as 7_2, for the second sample of population 7."""
    counters: defaultdict[str, Iterator[int]] = defaultdict(partial(count, 1))
    return InventedIds(f"{name}_{next(counters[name])}" for name in populations)


def with_families(families: Sequence[str], ids: Sequence[str]) -> tuple[str, ...]:
    """The IDs of PLINK samples whose IIDs repeat."""
    return tuple(map("{}_{}".format, families, ids))


def require_unique(ids: Sequence[str], source: str) -> None:
    if len(set(ids)) < len(ids):
        repeated = [f"{name!r} ({times} times)" for name, times in Counter(ids).items() if times > 1]
        raise InputError(
            f"{counted(len(repeated), 'sample ID is', 'sample IDs are')} repeated: {listed(repeated)}.",
            file=source,
            hint="give every sample its own ID, or remove the repeats.",
        )


def rows_among(ids: Sequence[str], among: Sequence[str]) -> np.ndarray:
    """The positions of IDs that are known to be there."""
    row_of = {name: row for row, name in enumerate(among)}
    return np.array([row_of[name] for name in ids], np.intp)


def _undoubled(name: str) -> str:
    half = len(name) // 2
    return name[:half] if half and name[half] in "_:" and name[:half] == name[half + 1 :] else name


def _loosely(name: str) -> str:
    return normalize("NFC", _undoubled(name)).casefold()  # macOS writes an accent as a character of its own.


def _bare(name: str) -> str:
    """What is left of an ID without a folder, suffixes, punctuation or leading zeros."""
    stem = PurePosixPath(_loosely(name)).name.split(".")[0]
    return "".join(filter(str.isalnum, stem)).lstrip("0")


def _one_to_one(ours: dict[int, str], theirs: dict[int, str], key: Callable[[str], str]) -> dict[int, int]:
    def singles(names: dict[int, str]) -> dict[str, int]:
        keys = {row: key(name) for row, name in names.items()}
        times = Counter(keys.values())
        return {value: row for row, value in keys.items() if value and times[value] == 1}

    rows = singles(theirs) if ours else {}
    return {row: rows[value] for value, row in singles(ours).items() if value in rows}


@dataclass(frozen=True, eq=False)
class Join:
    rows: np.ndarray  #: For each of our IDs, its position among theirs, or NO_MATCH.
    warnings: tuple[str, ...]  #: Loose matches, and what is unmatched on either side.


def join_ids(ours: Sequence[str], theirs: Sequence[str], our_source: str, their_source: str) -> Join:
    """Match exactly, then across letter case and doubled IDs where that is one-to-one."""
    if our_source == their_source:
        our_source, their_source = f"{our_source} (first)", f"{their_source} (second)"
    index = {name: row for row, name in enumerate(theirs)}
    rows = np.array([index.get(name, NO_MATCH) for name in ours], np.intp)
    only_ours = {row: ours[row] for row in np.flatnonzero(rows == NO_MATCH).tolist()}
    taken = set(rows.tolist())
    only_theirs = {row: name for row, name in enumerate(theirs) if row not in taken}

    warnings = []
    if loose := _one_to_one(only_ours, only_theirs, _loosely):
        rows[list(loose)] = list(loose.values())
        pairs = [f"{only_ours.pop(row)} = {only_theirs.pop(match)}" for row, match in loose.items()]
        warnings.append(
            f"Joined {counted(len(pairs), 'ID')} that differ only in letter case or by doubling: "
            f"{listed(pairs, 3)}."
        )
    near = [f"{ours[a]} and {theirs[b]}" for a, b in _one_to_one(only_ours, only_theirs, _bare).items()]
    advice = f"these look alike but were not joined: {listed(near, 3)}." if near else ""
    if (rows == NO_MATCH).all():
        raise InputError(
            f"none of its IDs ({listed(theirs, 3)}) is among those of {our_source} ({listed(ours, 3)}).",
            file=their_source,
            hint=f"use the same IDs in both; {advice or '--id-column names the ID column of a sheet.'}",
        )
    for names, here, there in (
        (only_ours, our_source, their_source),
        (only_theirs, their_source, our_source),
    ):
        if names:
            warnings.append(
                f"{counted(len(names), 'ID')} in {here} but not in {there}: {listed(names.values())}."
            )
    if advice:
        warnings.append(advice[0].upper() + advice[1:])
    return Join(rows, tuple(warnings))
