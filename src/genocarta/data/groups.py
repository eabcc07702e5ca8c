"""Groups of rows, given as labels counted from 0 with -1 for a row in none."""

from collections.abc import Sequence

import numpy as np

NO_GROUP = -1


def id_ranks(ids: Sequence[str]) -> np.ndarray:
    """Each ID's place in sorted order: a precedence that no file's row order can change."""
    return np.argsort(sorted(range(len(ids)), key=ids.__getitem__))


def renumbered(labels: np.ndarray, precedence: np.ndarray) -> np.ndarray:
    """The same groups, numbered without gaps in the order of their foremost members."""
    members = np.flatnonzero(labels != NO_GROUP)
    members = members[np.argsort(precedence[members])]
    _, first, group = np.unique(labels[members], return_index=True, return_inverse=True)
    result = np.full(len(labels), NO_GROUP)
    result[members] = np.argsort(np.argsort(first))[group]
    return result


def label_names(names: Sequence[str]) -> tuple[np.ndarray, tuple[str, ...]]:
    """Labels for rows with these group names, and the sorted names. Empty text is no group."""
    distinct = tuple(sorted(set(names) - {""}))
    number = {name: label for label, name in enumerate(distinct)}
    return np.array([number.get(name, NO_GROUP) for name in names], np.intp), distinct


def group_sizes(labels: np.ndarray) -> np.ndarray:
    return np.bincount(labels[labels != NO_GROUP])


def group_means(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The mean row of each group; shape (groups, columns)."""
    members = labels != NO_GROUP
    sums = [np.bincount(labels[members], column) for column in values[members].T]
    return np.column_stack(sums) / group_sizes(labels)[:, None]


def first_members(labels: np.ndarray) -> np.ndarray:
    """The first row of each group."""
    found, rows = np.unique(labels, return_index=True)
    return rows[found != NO_GROUP]
