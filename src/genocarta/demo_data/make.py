"""Make the demo's data: a simulated species at real places in Europe, with one barrier.

The species crosses land and sea alike, except for the Alps and the seas around Italy.
Run this file to rewrite the four files beside it.
"""

import shutil
import tempfile
from pathlib import Path

import pandas as pd

import genocarta

FILES = ("genotypes.bed", "genotypes.bim", "genotypes.fam", "sheet.tsv")
#: Longitude and latitude, to a tenth of a degree.
SITES = {
    "Lisbon": (-9.1, 38.7),
    "Seville": (-6.0, 37.4),
    "Santiago": (-8.5, 42.9),
    "Madrid": (-3.7, 40.4),
    "Barcelona": (2.2, 41.4),
    "Bordeaux": (-0.6, 44.8),
    "Rennes": (-1.7, 48.1),
    "Paris": (2.4, 48.9),
    "Lyon": (4.8, 45.8),
    "Marseille": (5.4, 43.3),
    "Dublin": (-6.3, 53.3),
    "London": (-0.1, 51.5),
    "Edinburgh": (-3.2, 56.0),
    "Utrecht": (5.1, 52.1),
    "Frankfurt": (8.7, 50.1),
    "Zurich": (8.5, 47.4),
    "Munich": (11.6, 48.1),
    "Berlin": (13.4, 52.5),
    "Aarhus": (10.2, 56.2),
    "Oslo": (10.8, 59.9),
    "Stockholm": (18.1, 59.3),
    "Milan": (9.2, 45.5),
    "Florence": (11.3, 43.8),
    "Graz": (15.4, 47.1),
    "Prague": (14.4, 50.1),
    "Zagreb": (16.0, 45.8),
    "Budapest": (19.0, 47.5),
    "Warsaw": (21.0, 52.2),
    "Riga": (24.1, 56.9),
    "Minsk": (27.6, 53.9),
    "Lviv": (24.0, 49.8),
    "Kyiv": (30.5, 50.5),
    "Bucharest": (26.1, 44.4),
    "Sarajevo": (18.4, 43.9),
    "Sofia": (23.3, 42.7),
    "Athens": (23.7, 38.0),
}
#: North through the Ligurian Sea, along the Alps, and south down the Adriatic, at a tenth of the migration.
AROUND_ITALY = "8,30, 7.5,43, 6.9,45.8, 9,46.5, 12.5,46.9, 13.9,46, 13.2,44.8, 19,41, 19,30 : 0.1"


def make(folder: Path) -> None:
    sites = pd.DataFrame(
        [(name, *place) for name, place in SITES.items()], columns=["sample", "longitude", "latitude"]
    )
    with tempfile.TemporaryDirectory() as scratch:
        result = genocarta.simulate(
            samples=sites,
            per_deme=6,
            region="-13,34,35,63",
            spacing=180,
            migration=3,
            barrier=AROUND_ITALY,
            loci=3200,
            min_maf=0.05,
            out=scratch,
        )
        for name in FILES:
            shutil.copyfile(Path(scratch, name), folder / name)
    print(result)


if __name__ == "__main__":
    make(Path(__file__).parent)
