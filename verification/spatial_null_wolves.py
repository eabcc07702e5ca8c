"""Check the spatial null on the wolves of Schweizer et al. (2016): its verdicts, and swapped labels.

    python verification/spatial_null_wolves.py [DATA]

DATA, or GENOCARTA_DATA, is the folder that holds wolves/.
"""

import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from spatial_null import passes

import genocarta
from genocarta.geography.sphere import great_circle_km

SWAPS, LEAST_KM, SEED = 30, 2000, 2


def main() -> int:
    if not (data := sys.argv[1] if len(sys.argv) > 1 else os.environ.get("GENOCARTA_DATA")):
        print("Skipped: give the folder of the data sets, or set GENOCARTA_DATA.")
        return 0
    folder = Path(data) / "wolves"
    wolves, sheet = (
        genocarta.read_genotypes(folder / "wolves.bed"),
        genocarta.read_sheet(folder / "samples.tsv"),
    )
    null = genocarta.null(wolves, samples=sheet, threads=1).spatial_null
    print("Excess of PC1 to PC10:", ", ".join(f"{each.excess:.1f}" for each in null.components))
    print("Flagged as they are:", ", ".join(each.sample for each in null.misplaced))

    places, errors = sheet.coordinates, []
    pairs = np.argwhere(np.triu(great_circle_km(places[:, None], places) > LEAST_KM))
    for pair in np.random.default_rng(SEED).choice(pairs, SWAPS, replace=False):
        swapped = places.copy()
        swapped[pair] = places[pair[::-1]]
        found = genocarta.null(wolves, samples=replace(sheet, coordinates=swapped), threads=1).spatial_null
        best = {each.sample: np.array(each.best_location) for each in found.misplaced}
        errors += [
            great_circle_km(best[sheet.ids[row]], places[row]) for row in pair if sheet.ids[row] in best
        ]
    print(f"Caught {len(errors)} of {2 * SWAPS}; the median error is {np.median(errors):.0f} km.")
    checks = [
        ("PC2 to PC4 depart strongly", np.mean([each.excess >= 3 for each in null.components[1:4]]), 1, 1),
        ("swapped wolves caught", len(errors) / (2 * SWAPS), 0.9, 1),
    ]
    return 0 if passes(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
