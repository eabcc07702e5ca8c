"""Are the P-values of t, RV and Mantel's r uniform when the genetic map has nothing to do with geography?

Each design is simulated 1,000 times, with 999 permutations.
"""

import sys

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import binomtest, kstest

import genocarta

RUNS, PERMUTATIONS = 1000, 999
#: With 24 rows and two tests of each, a true null fails one at this level about 5 times in 1,000.
ALARM = 1e-4


def study(rng, sizes, *, world=False, regions=1, jitter=0):
    """Sites that differ genetically, but not according to where they are within their region."""
    site, region = np.repeat(np.arange(len(sizes)), sizes), np.arange(len(sizes)) % regions
    centres = rng.normal(size=(len(sizes), 2)) + 3 * region[:, None]
    places = rng.uniform([0, 40], [10, 50], (len(sizes), 2)) + 12 * region[:, None]
    if world:
        places = rng.uniform([-180, -50], [180, 60], (len(sizes), 2))
    ids = tuple(f"s{row}" for row in range(len(site)))
    points = centres[site] + 0.3 * rng.normal(size=(len(site), 2))
    columns = {"region": tuple(map(str, region[site]))}
    fixes = places[site] + (jitter * rng.normal(size=(len(site), 2)) if jitter else 0)
    return (
        genocarta.Map(ids=ids, axes=("PC1", "PC2"), coordinates=points),
        genocarta.DistanceMatrix(ids=ids, values=cdist(points, points)),
        genocarta.SampleSheet(ids=ids, coordinates=fixes, columns=columns),
    )


UNEVEN = [1, 1, 2, 2, 3, 3, 5, 8, 13, 30]
DESIGNS = {
    "30 samples, each at its own site": ({"sizes": [1] * 30}, {}),
    "6 sites of 15": ({"sizes": [15] * 6}, {}),
    "20 sites of 5, fitting individuals": ({"sizes": [5] * 20}, {"level": "individual"}),
    "10 sites of 1 to 30": ({"sizes": UNEVEN}, {}),
    "10 sites of 1 to 30, fitting individuals": ({"sizes": UNEVEN}, {"level": "individual"}),
    "12 sites worldwide, keeping the best cut": ({"sizes": [3] * 12, "world": True}, {}),
    "3 regions that differ, as strata": ({"sizes": [2] * 24, "regions": 3}, {"strata": "region"}),
    "6 populations of 15, each sample with its own position": ({"sizes": [15] * 6, "jitter": 0.1}, {}),
}


def main():
    print("| Design | Test | Rejected at 5% | Kolmogorov-Smirnov P |\n| --- | --- | --- | --- |")
    passed = True
    for number, (name, (design, options)) in enumerate(DESIGNS.items()):
        rng, found = np.random.default_rng(number), []
        for seed in range(RUNS):
            points, distances, sheet = study(rng, **design)
            common = {"samples": sheet, "permutations": PERMUTATIONS, "seed": seed, "threads": 1}
            fit = genocarta.compare(points, trust_coordinates=True, **common, **options)
            mantel = genocarta.mantel(distances, trust_coordinates=True, **common, **options).mantel
            found.append((fit.procrustes.p_value, fit.rv.p_value, mantel.p_value))
        for test, p_values in zip(("t", "RV", "Mantel"), np.transpose(found), strict=True):
            rejected, uniform = int((p_values <= 0.05).sum()), kstest(p_values, "uniform").pvalue
            print(f"| {name} | {test} | {rejected / RUNS:.1%} | {uniform:.2f} |", flush=True)
            passed &= min(uniform, binomtest(rejected, RUNS, 0.05).pvalue) > ALARM
    return passed


if __name__ == "__main__":
    sys.exit(not main())
