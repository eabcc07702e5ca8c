"""Are held-out samples, with 80% of their calls masked, placed as far out as their fellows, and do the
uncertainties cover?

Spread is their root-mean-square distance from the centre over that of the reference samples from the same
sites (in a public set, of the same samples when they are among the reference). The ellipse should hold the
position that the unmasked sample gets, and the circle its site.

usage: python verification/placing.py [NAME OF A DESIGN ...]    (public sets need GENOCARTA_DATA)
"""

import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from generators.gaussian import drift_covariance, gaussian_calls
from generators.study import Study

import genocarta
from genocarta.simulation.shapes import lattice

MASKED, CHI_SQUARED, FOLDS = 0.8, 5.991, 4
#: Sites, reference samples at each, loci, Fst, and the share of the reference's calls that are missing.
SIMULATED = {
    "fst-0.1": (40, 3, 30_000, 0.1, 0),
    "fst-0.02": (40, 3, 30_000, 0.02, 0),
    "fst-0.01": (25, 4, 100_000, 0.01, 0),
    "gaps": (40, 3, 30_000, 0.05, 0.3),
    "few-loci": (96, 5, 2_000, 0.1, 0),
}
PUBLIC = {
    "wolves": "wolves/wolves.bed",
    "lizards": "lizards/lizards.vcf",
    "hgdp": "hgdp_snps/hgdp.bed",
    "ehgdp": "ehgdp/ehgdp.str",
}


def masked(genotypes, rng):
    def mask(block):
        block = block.to_dense()
        kept = rng.random(block.ploidy.shape) >= MASKED
        return replace(block, copies=block.copies * kept[block.locus], ploidy=block.ploidy * kept)

    return replace(genotypes, blocks=tuple(map(mask, genotypes.blocks)))


def hold_out(genotypes, sheet, held, rng):
    """The reference's map, the held-out samples' map, and whether each ellipse and circle covers."""
    reference, new = (genotypes.with_samples(np.flatnonzero(side)) for side in (~held, held))
    analysis = genocarta.run(reference, samples=sheet, permutations=0, threads=1)
    placed = genocarta.place(masked(new, rng), on=analysis, samples=sheet, threads=1)
    whole = genocarta.place(new, on=analysis, threads=1).map
    errors = (placed.map.coordinates - whole.coordinates[whole.rows_of(placed.map.ids)])[:, :2, None]
    ellipses = (errors * np.linalg.solve(placed.covariances[:, :2, :2], errors)).sum(axis=(1, 2))
    table, unit = placed.to_frame(), "" if sheet.planar else "_km"
    circles = (table[f"residual{unit}"] <= table[f"radius{unit}"]).to_numpy()
    return analysis.map, placed.map, ellipses <= CHI_SQUARED, circles


def simulated(sites, per_site, loci, fst, missing, rng):
    habitat = lattice(12, 8, migration=1)
    demes = rng.permutation(96)[:sites].repeat(2 * per_site)
    held = np.arange(len(demes)) % 2 == 1
    calls = gaussian_calls(drift_covariance(habitat, fst), demes, loci, rng)
    calls[(rng.random(calls.shape) < missing) & ~held] = -1
    study = Study(calls, habitat.positions[demes])
    fellows, placed, *covered = hold_out(study.genotypes(), study.sheet(), held, rng)
    squares = [np.square(each.coordinates).cumsum(axis=1).mean(axis=0) for each in (placed, fellows)]
    return np.sqrt(squares[0] / squares[1])[[1, -1]], *covered


def public(path, rng):
    genotypes = genocarta.read_genotypes(path)
    sheet = genocarta.read_sheet(path.with_name("samples.tsv"))
    full, fold = genocarta.pca(genotypes, threads=1).map, rng.permutation(len(genotypes.ids)) % FOLDS
    squares, ellipses, circles = np.zeros((2, 2)), [], []
    for number in range(FOLDS):
        reference, placed, in_ellipse, in_circle = hold_out(genotypes, sheet, fold == number, rng)
        # Where the held-out samples would be on this reference's axes, had they shaped them.
        basis = np.column_stack([full.coordinates, np.ones(len(full.ids))])
        turn = np.linalg.lstsq(basis[full.rows_of(reference.ids)], reference.coordinates)[0]
        expected = basis[full.rows_of(placed.ids)] @ turn
        squares += [
            np.square(each).cumsum(axis=1).sum(axis=0)[[1, -1]] for each in (placed.coordinates, expected)
        ]
        ellipses, circles = [*ellipses, *in_ellipse], [*circles, *in_circle]
    return np.sqrt(squares[0] / squares[1]), ellipses, circles


def main(names):
    data, failed = os.environ.get("GENOCARTA_DATA"), False
    print("| Design | Placed | Spread, PC1-2 | Spread, PC1-10 | In the ellipse | In the circle |")
    print("| --- " * 6 + "|")
    for name in names or [*SIMULATED, *(PUBLIC if data else ())]:
        rng = np.random.default_rng(1)
        spread, ellipses, circles = (
            simulated(*SIMULATED[name], rng) if name in SIMULATED else public(Path(data) / PUBLIC[name], rng)
        )
        shares = [np.mean(ellipses), np.mean(circles)]
        cells = [f"{each:.2f}" for each in spread] + [f"{each:.0%}" for each in shares]
        print(f"| {name} | {len(circles):,} | {' | '.join(cells)} |", flush=True)
        failed |= not 0.9 <= spread[0] <= 1.1 or min(shares) < 0.9
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
