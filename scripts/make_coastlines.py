"""Make the package's coastline file from Natural Earth's 1:50m countries, which are in the public domain.

npm pack world-atlas@2.0.2 && tar xf world-atlas-2.0.2.tgz
python scripts/make_coastlines.py package/countries-50m.json
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np

from genocarta.geography.coastlines import DATA_FILE, STEPS_PER_DEGREE


def decoded_arcs(topology: dict) -> list[np.ndarray]:
    transform = topology["transform"]
    return [np.cumsum(arc, axis=0) * transform["scale"] + transform["translate"] for arc in topology["arcs"]]


def rings_of(collection: dict) -> list[list[int]]:
    """Every ring as arc numbers, where ~n is arc n backwards."""
    rings = []
    for shape in collection["geometries"]:
        for polygon in shape["arcs"] if shape["type"] == "MultiPolygon" else [shape["arcs"]]:
            rings += polygon
    return rings


def continuous(line: np.ndarray) -> np.ndarray:
    """The line running on past 180 E rather than jumping to 180 W."""
    longitude = np.unwrap(line[:, 0], period=360)
    turns = np.floor((longitude.min() + 180 + 1e-6) / 360)
    return np.column_stack([longitude - 360 * turns, line[:, 1]])


def land_rings(topology: dict, arcs: list[np.ndarray]) -> list[np.ndarray]:
    rings = []
    for numbers in rings_of(topology["objects"]["land"]):
        ring = continuous(np.vstack([arcs[n] if n >= 0 else arcs[~n][::-1] for n in numbers]))
        if ring[:, 1].max() < -89:  # The source's own stand-in for the South Pole.
            continue
        if abs(ring[-1, 0] - ring[0, 0]) > 180:  # Antarctica's coast circles the pole; close it through it.
            ring = np.vstack([ring, [ring[-1, 0], -90], [ring[0, 0], -90], ring[0]])
        rings.append(ring)
    return rings


def border_lines(topology: dict, arcs: list[np.ndarray]) -> list[np.ndarray]:
    """The arcs that two countries share."""
    uses = Counter(max(n, ~n) for ring in rings_of(topology["objects"]["countries"]) for n in ring)
    return [continuous(arcs[n]) for n in sorted(uses) if uses[n] > 1]


def encoded(name: str, lines: list[np.ndarray]) -> dict[str, np.ndarray]:
    """Whole steps from each vertex to the next, which compress far better than positions."""
    grid = np.round(np.vstack(lines) * STEPS_PER_DEGREE).astype(np.int32)
    return {
        f"{name}_steps": np.diff(grid, axis=0, prepend=np.zeros((1, 2), np.int32)).T.copy(),
        f"{name}_lengths": np.array([len(line) for line in lines], np.int32),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("topojson", type=Path, help="countries-50m.json of the npm package world-atlas")
    topology = json.loads(parser.parse_args().topojson.read_text(encoding="utf-8"))
    arcs = decoded_arcs(topology)
    arrays = encoded("land", land_rings(topology, arcs)) | encoded("borders", border_lines(topology, arcs))
    np.savez_compressed(DATA_FILE, **arrays)
    print(f"{DATA_FILE}: {DATA_FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
