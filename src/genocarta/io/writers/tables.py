"""Results as tab-separated tables and strict JSON."""

import csv
import dataclasses
import json
import math
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

#: Column name to cells: text, or an array of numbers with NaN for none.
Columns = Mapping[str, Any]


def _cells(values: Any) -> Any:
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        return ["NA" if value != value else f"{value:.9g}" for value in values.tolist()]
    return values


def write_table(path: Path, columns: Columns) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        # The csv module quotes a carriage return in a cell only if its own rows end in one.
        rows = SimpleNamespace(write=lambda row: stream.write(f"{row[:-2]}\n"))
        writer = csv.writer(rows, delimiter="\t", lineterminator="\r\n")
        writer.writerow(columns)
        writer.writerows(zip(*map(_cells, columns.values()), strict=True))


def plain(value: Any) -> Any:
    """`value` in JSON's types. A dataclass gives the fields that its repr shows."""
    if dataclasses.is_dataclass(value):
        return {
            field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value) if field.repr
        }
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(plain(value), indent=2, allow_nan=False) + "\n", encoding="utf-8")
