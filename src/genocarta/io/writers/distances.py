"""Distance matrices into files that `read_distances` reads back."""

from pathlib import Path

import numpy as np

from genocarta.data.distances import DistanceMatrix
from genocarta.kernels.matrices import formatted_rows
from genocarta.runtime.parallel import map_blocks, spans

#: Genetic distances are of the order of 1 or less.
DECIMALS = 9


def _cell(text: str) -> bytes:
    quoted = '"' + text.replace('"', '""') + '"'
    return (quoted if set(text) & set('"\t\n') else text).encode()


def write_distances(distances: DistanceMatrix, folder: Path, *, binary: bool) -> None:
    """distances.tsv, or distances.npy with distances.ids."""
    ids, values = distances.ids, distances.values
    if binary:
        np.save(folder / "distances.npy", values)
        (folder / "distances.ids").write_bytes("".join(f"{name}\n" for name in ids).encode())
        return
    labels = [_cell(name) for name in ids]

    def lines(rows: slice) -> bytes:
        numbers = formatted_rows(values[rows], DECIMALS)
        return b"".join(part for pair in zip(labels[rows], numbers, strict=True) for part in (*pair, b"\n"))

    with (folder / "distances.tsv").open("wb") as stream:
        stream.write(b"\t".join([b"sample", *labels]) + b"\n")
        stream.writelines(map_blocks(lines, spans(len(ids), 1 + (1 << 17) // len(ids)), "Writing distances"))
