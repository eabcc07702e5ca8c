"""pandas DataFrames as tables."""

from typing import TYPE_CHECKING

import numpy as np

from genocarta.io.tables.cells import BLANK, Cells, new_index

if TYPE_CHECKING:
    import pandas as pd


def is_frame(source: object) -> bool:
    """Whether this is a pandas DataFrame, without the cost of importing pandas."""
    return hasattr(source, "columns") and hasattr(source, "iloc")


def has_own_index(frame: "pd.DataFrame") -> bool:
    return any(frame.index.names) or frame.index.tolist() != list(range(len(frame)))


def cell_text(value: object) -> str:
    # One gap turns a column of whole numbers into floats, and the ID 101 into 101.0.
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value).strip()


def frame_cells(frame: "pd.DataFrame") -> tuple[list[str], Cells]:
    """The names and cells of the columns, after those of an index that is more than row numbers."""
    import pandas as pd

    parts, labels = [frame], list(frame.columns)
    if has_own_index(frame):
        parts.insert(0, frame.index.to_frame())
        labels = [*frame.index.names, *labels]
    index, blocks = new_index(), []
    for part in parts:
        codes, kinds = np.empty(part.shape, np.int32), pd.factorize(part.dtypes)[0]
        for kind in range(kinds.max() + 1):
            found, values = pd.factorize(part.iloc[:, kinds == kind].to_numpy().ravel())
            lookup = np.array([*(index[cell_text(value)] for value in values), BLANK], np.int32)
            codes[:, kinds == kind] = lookup[found].reshape(len(part), -1)
        blocks.append(codes)
    return ["" if label is None else cell_text(label) for label in labels], Cells(
        np.hstack(blocks), list(index)
    )
