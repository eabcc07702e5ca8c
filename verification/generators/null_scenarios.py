"""The simulated studies on which the spatial null is measured."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.random import Generator

from generators import changes, pools
from generators.gaussian import drift_covariance, gaussian_calls
from generators.pools import Pool
from generators.study import Study
from genocarta.data.distances import DistanceMatrix
from genocarta.simulation.habitat import Habitat
from genocarta.simulation.migration import anisotropic, varying, with_barrier
from genocarta.simulation.shapes import lattice, line, ring
from genocarta.spatial.null.result import FEW_SAMPLES, NOT_SPATIAL, REGION, SPATIAL_BREAK

SAMPLES, LOCI = 150, 7000
SQUARE, SMALL = lattice(20, 20), lattice(10, 10)
X, Y = SQUARE.positions.T
U_SHAPE = SQUARE.only((abs(X - 10.5) > 2) | (Y < 6))


def cut(habitat: Habitat, fold: float) -> Habitat:
    """With migration across the middle `fold` times lower."""
    path = np.array([[habitat.positions[:, 0].mean(), -1], [habitat.positions[:, 0].mean(), 99]])
    return with_barrier(habitat, path, 1 / fold)


def everywhere(
    habitat: Habitat, make: Callable[..., Pool] = pools.stepping_stone, **options: float
) -> Callable:
    demes = np.arange(len(habitat)).repeat(max(2, 400 // len(habitat)))
    return partial(make, habitat, demes, **options)


def at_sixty_sites(seed: int) -> Pool:
    return pools.stepping_stone(SQUARE, np.random.default_rng(seed).permutation(400)[:60].repeat(30), seed)


POOLS: dict[str, Callable[[int], Pool]] = {
    "plain": everywhere(SQUARE),
    "plain twin": everywhere(SQUARE),
    "strong": everywhere(lattice(20, 20, 0.1)),
    "weak": everywhere(lattice(20, 20, 8), loci=8000),
    "line": everywhere(line(100, 10)),
    "ring": everywhere(ring(100, 10)),
    "strip": everywhere(lattice(40, 5)),
    "L": everywhere(SQUARE.only((X <= 10) | (Y <= 10))),
    "U": everywhere(U_SHAPE),
    "anisotropy 4": everywhere(anisotropic(lattice(20, 20, 0.5), 4)),
    "anisotropy 10": everywhere(anisotropic(lattice(20, 20, 0.3), 10)),
    "varying": everywhere(varying(SQUARE, 2 ** ((X - 10.5) / 19))),
    "sites": at_sixty_sites,
    **{f"cut {fold}": everywhere(cut(SQUARE, fold)) for fold in (5, 10, 20)},
    "cut 20 twin": everywhere(cut(SQUARE, 20)),
    "cut 20 weak": everywhere(cut(lattice(20, 20, 8), 20), loci=8000),
    "linked": everywhere(SMALL, pools.recombining, chromosomes=250, rho=0.05),
    "linked cut 20": everywhere(cut(SMALL, 20), pools.recombining, chromosomes=250, rho=0.05),
    "few genealogies": everywhere(SMALL, pools.recombining, chromosomes=40, rho=0),
    "expansion 10": everywhere(lattice(12, 12, 4), pools.expansion, founders=10, later=0),
    "expansion 100": everywhere(lattice(12, 12, 4), pools.expansion, founders=100, later=0),
    "expansion old": everywhere(lattice(12, 12, 4), pools.expansion, founders=10, later=200),
}


@dataclass(frozen=True)
class Source:
    """Draws studies. Pools are kept in `folder`, and `seeds` tells independent sets of them apart."""

    folder: Path
    seeds: int
    rng: Generator

    def pool(self, name: str) -> Pool:
        return _pool(self.folder, self.seeds, name)

    def rows(self, pool: Pool, rows: np.ndarray, loci: int = LOCI) -> Study:
        kept = np.sort(self.rng.permutation(len(pool.calls))[:loci])
        return Study(pool.calls[kept][:, rows], pool.places[rows])

    def draw(
        self, name: str = "plain", n: int = SAMPLES, loci: int = LOCI, weight: Callable | None = None
    ) -> Study:
        """`weight` gives the chance of being sampled from x and y."""
        pool = self.pool(name)
        chance = np.ones(len(pool.places)) if weight is None else weight(*pool.places.T)
        return self.rows(pool, self.rng.choice(len(chance), n, replace=False, p=chance / chance.sum()), loci)

    def sites(self, sizes: np.ndarray, **options: str) -> Study:
        chosen = self.rng.permutation(60)[: len(sizes)]
        rows = [30 * site + self.rng.permutation(30)[:size] for site, size in zip(chosen, sizes, strict=True)]
        return replace(self.rows(self.pool("sites"), np.concatenate(rows)), options=options)

    def unequal(self, count: int) -> np.ndarray:
        return np.rint(np.exp(self.rng.uniform(0, np.log(30), count))).astype(int)

    def clusters(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        centres = self.rng.uniform(2, 19, (6, 2, 1))
        return np.exp(-(np.square(x - centres[:, 0]) + np.square(y - centres[:, 1])) / 6).sum(axis=0)

    def gaussian(self, fold: float = 1, fst: float = 0.01, n: int = 200, loci: int = 40_000) -> Study:
        demes = self.rng.integers(400, size=n)
        calls = gaussian_calls(_drift_covariance(fold, fst), demes, loci, self.rng)
        return Study(calls, SQUARE.positions[demes])

    def gaps(self, most: float) -> Study:
        return changes.with_gaps(self.draw(), self.rng, self.rng.uniform(0, most, SAMPLES))

    def jittered(self) -> Study:
        study = self.draw()
        return replace(study, places=study.places + self.rng.uniform(-0.5, 0.5, study.places.shape))

    def side_by_side(self) -> Study:
        """Half of the samples are from across a barrier, and recorded at their site's mirror image."""
        study = self.draw("cut 20")
        return replace(study, places=np.column_stack([abs(study.places[:, 0] - 10.5), study.places[:, 1]]))

    def along(self, name: str, habitat: Habitat, *, least_cost: bool = False) -> Study:
        """With the habitat's resistance distances, or the lengths of its shortest paths."""
        from scipy.sparse.csgraph import shortest_path

        study, covariance = self.draw(name), drift_covariance(habitat, 1)
        values = covariance.diagonal() + covariance.diagonal()[:, None] - 2 * covariance
        if least_cost:
            values = shortest_path(habitat.laplacian() < 0)
        demes = habitat.nearest(study.places)
        matrix = DistanceMatrix(ids=study.ids, values=np.maximum(values[np.ix_(demes, demes)], 0))
        return replace(study, options={"distances": matrix})

    def two_species(self, first: str, second: str, loci: int = LOCI) -> tuple[Study, Study]:
        """Two individuals of each at the same 50 sites."""
        rows = (2 * self.rng.permutation(400)[:50, None] + np.arange(2)).ravel()
        return self.rows(self.pool(first), rows, loci), self.rows(self.pool(second), rows, loci)

    def random_barriers(self, fold: float = 20, *, shared: bool) -> tuple[Study, Study]:
        """The same design at Fst 0.1, with straight `fold`-fold barriers at random across the habitat."""
        demes, studies = self.rng.permutation(400)[:50].repeat(2), []
        for _ in range(2):
            if not (shared and studies):
                angle = self.rng.uniform(0, np.pi)
                path = self.rng.uniform(6, 15, 2) + np.outer([-40, 40], [np.cos(angle), np.sin(angle)])
                covariance = drift_covariance(with_barrier(SQUARE, path, 1 / fold), 0.1)
            studies.append(Study(gaussian_calls(covariance, demes, LOCI, self.rng), SQUARE.positions[demes]))
        return studies[0], studies[1]


@cache
def _pool(folder: Path, seeds: int, name: str) -> Pool:
    path = folder / f"{name} {seeds}.npz"
    if not path.exists():
        np.savez(path, **vars(POOLS[name](zlib.crc32(path.name.encode()) // 2 + 1)))
    return Pool(**np.load(path))


@cache
def _drift_covariance(fold: float, fst: float) -> np.ndarray:
    return drift_covariance(cut(SQUARE, fold), fst)


@dataclass(frozen=True)
class Scenario:
    name: str
    make: Callable[[Source], Study]
    hint: str | None = None  #: The right one.
    power: float = 0  #: The least share of its studies that must be flagged.


def _block(source: Source, name: str, share: float) -> Study:
    """The block is there to be judged, so it must not be thinned away first."""
    return replace(changes.with_linked_block(source.draw(name), source.rng, share), options={"ld": "keep"})


NULLS = [
    Scenario("Uniform sampling", lambda s: s.draw()),
    Scenario(
        "Central sampling", lambda s: s.draw(weight=lambda x, y: np.maximum(abs(x - 10.5), abs(y - 10.5)) < 6)
    ),
    Scenario("Clustered sampling", lambda s: s.draw(weight=s.clusters)),
    Scenario("Skewed sampling", lambda s: s.draw(weight=lambda x, y: np.exp(-x / 5))),
    Scenario("An unsampled gap", lambda s: s.draw(weight=lambda x, y: abs(x - 10.5) > 4)),
    Scenario("30 sites of 5", lambda s: s.sites(np.full(30, 5))),
    Scenario("8 sites of 15", lambda s: s.sites(np.full(8, 15))),
    Scenario("20 sites of 1 to 30", lambda s: s.sites(s.unequal(20))),
    Scenario(
        "50 populations of 1 to 30", lambda s: s.sites(s.unequal(50), unit="population", group_by="site")
    ),
    Scenario("4Nm = 0.1", lambda s: s.draw("strong")),
    Scenario("4Nm = 8", lambda s: s.draw("weak")),
    Scenario("Fst 0.01", lambda s: s.gaussian()),
    Scenario("Fst 0.01, inbreeding 0 to 0.2", lambda s: changes.with_inbreeding(s.gaussian(), s.rng, 0.2)),
    Scenario("4Nm = 8, inbreeding 0 to 0.2", lambda s: changes.with_inbreeding(s.draw("weak"), s.rng, 0.2)),
    Scenario("Panmixia", lambda s: s.gaussian(fst=0, n=SAMPLES, loci=LOCI)),
    Scenario("A line", lambda s: s.draw("line")),
    Scenario("A ring", lambda s: s.draw("ring")),
    Scenario("A strip", lambda s: s.draw("strip")),
    Scenario("An L-shaped habitat", lambda s: s.draw("L")),
    Scenario("Anisotropy 4", lambda s: s.draw("anisotropy 4")),
    Scenario("Anisotropy 10", lambda s: s.draw("anisotropy 10")),
    Scenario("Migration that doubles from west to east", lambda s: s.draw("varying")),
    Scenario("Jittered coordinates", lambda s: s.jittered()),
    Scenario("0 to 20% missing", lambda s: s.gaps(0.2)),
    Scenario("0 to 75% missing", lambda s: s.gaps(0.75)),
    Scenario("Half of the loci missing in the west", lambda s: changes.with_two_panels(s.draw(), s.rng)),
    Scenario("Unscaled PCA", lambda s: replace(s.draw(), options={"scale": "none"})),
    Scenario("40 samples", lambda s: s.draw(n=40)),
    Scenario("800 samples", lambda s: s.draw(n=800)),
    Scenario("2,000 samples at Fst 0.01", lambda s: s.gaussian(n=2000, loci=10_000)),
    Scenario("6,000 samples at Fst 0.002", lambda s: s.gaussian(fst=0.002, n=6000, loci=10_000)),
    Scenario("100 bands", lambda s: changes.as_bands(s.draw(loci=100), 100)),
    Scenario("30 markers of up to 16 alleles", lambda s: replace(s.draw(loci=120), joined=4)),
    Scenario(
        "SNPs on 40 genealogies, pruned",
        lambda s: replace(s.draw("few genealogies"), options={"ld": "prune"}),
    ),
    Scenario("Linked SNPs (msprime)", lambda s: s.draw("linked")),
    Scenario("A U-shaped habitat, given resistance", lambda s: s.along("U", U_SHAPE)),
    Scenario("A 20-fold barrier, given resistance", lambda s: s.along("cut 20", cut(SQUARE, 20))),
]
DEPARTURES = [
    Scenario("A 5-fold barrier", lambda s: s.draw("cut 5"), SPATIAL_BREAK),
    Scenario("A 10-fold barrier", lambda s: s.draw("cut 10"), SPATIAL_BREAK, 0.95),
    Scenario("A 20-fold barrier", lambda s: s.draw("cut 20"), SPATIAL_BREAK, 0.95),
    Scenario("A 20-fold barrier, 4Nm = 8", lambda s: s.draw("cut 20 weak"), SPATIAL_BREAK, 0.95),
    Scenario("A 20-fold barrier, Fst 0.01", lambda s: s.gaussian(20), SPATIAL_BREAK, 0.8),
    Scenario("A 20-fold barrier, Fst 0.003", lambda s: s.gaussian(20, 0.003), SPATIAL_BREAK),
    Scenario(
        "A 20-fold barrier, Fst 0.01, 2,000 samples",
        lambda s: s.gaussian(20, n=2000, loci=10_000),
        SPATIAL_BREAK,
    ),
    Scenario("A 20-fold barrier, 40 samples", lambda s: s.draw("cut 20", n=40), SPATIAL_BREAK),
    Scenario("A 10-fold barrier, 800 samples", lambda s: s.draw("cut 10", n=800), SPATIAL_BREAK),
    Scenario(
        "A 20-fold barrier, 100 bands",
        lambda s: changes.as_bands(s.draw("cut 20", loci=100), 100),
        SPATIAL_BREAK,
    ),
    Scenario("A 20-fold barrier, linked SNPs", lambda s: s.draw("linked cut 20"), SPATIAL_BREAK),
    Scenario(
        "A 20-fold barrier inside an unsampled gap",
        lambda s: s.draw("cut 20", weight=lambda x, y: abs(x - 10.5) > 4),
        SPATIAL_BREAK,
    ),
    Scenario("A U-shaped habitat", lambda s: s.draw("U"), SPATIAL_BREAK),
    Scenario("Two groups side by side", lambda s: s.side_by_side(), NOT_SPATIAL),
    Scenario("A batch, 10% of loci", lambda s: changes.with_batch(s.draw(), s.rng, 0.1), NOT_SPATIAL, 0.95),
    Scenario(
        "A batch, 5% of loci, 4Nm = 8",
        lambda s: changes.with_batch(s.draw("weak"), s.rng, 0.05),
        NOT_SPATIAL,
        0.95,
    ),
    Scenario(
        "A batch, half of the calls at 10% of loci",
        lambda s: changes.with_batch(s.draw(), s.rng, 0.1, 0.5),
        NOT_SPATIAL,
    ),
    Scenario("A linked block, 2.4% of loci", lambda s: _block(s, "plain", 0.024), REGION, 0.95),
    Scenario("A linked block, 0.8% of loci, 4Nm = 8", lambda s: _block(s, "weak", 0.008), REGION),
    Scenario("One migrant", lambda s: changes.with_migrants(s.draw(), s.rng, 1), FEW_SAMPLES),
    Scenario("Three migrants", lambda s: changes.with_migrants(s.draw(), s.rng, 3), FEW_SAMPLES),
    Scenario("One migrant, 4Nm = 8", lambda s: changes.with_migrants(s.draw("weak"), s.rng, 1), FEW_SAMPLES),
    Scenario("One migrant, Fst 0.01", lambda s: changes.with_migrants(s.gaussian(), s.rng, 1), FEW_SAMPLES),
    Scenario(
        "Three migrants in 800 samples", lambda s: changes.with_migrants(s.draw(n=800), s.rng, 3), FEW_SAMPLES
    ),
]
#: These have no right answer to score.
OTHERS = [
    Scenario("A U-shaped habitat, given shortest paths", lambda s: s.along("U", U_SHAPE, least_cost=True)),
    Scenario("An expansion, 10 founders a deme", lambda s: s.draw("expansion 10")),
    Scenario("An expansion, 100 founders a deme", lambda s: s.draw("expansion 100")),
    Scenario("An expansion, 10 founders, 200 generations ago", lambda s: s.draw("expansion old")),
    Scenario("SNPs on 40 genealogies", lambda s: s.draw("few genealogies")),
]
#: Two species at the same sites that have only geography in common, and two that share a barrier.
INDEPENDENT = {
    "Independent": lambda s: s.two_species("plain", "plain twin"),
    "Independent, 500 SNPs": lambda s: s.two_species("plain", "plain twin", 500),
    "Independent, 4Nm = 1 and 8": lambda s: s.two_species("plain", "weak"),
    "Independent, Fst 0.1": lambda s: s.random_barriers(1, shared=False),
    "Independent, a 20-fold barrier in one": lambda s: s.two_species("cut 20", "plain"),
    "Independent, a random barrier in each": lambda s: s.random_barriers(shared=False),
}
SHARING = {
    "Sharing a 20-fold barrier": lambda s: s.two_species("cut 20", "cut 20 twin"),
    "Sharing a 20-fold barrier, 500 SNPs": lambda s: s.two_species("cut 20", "cut 20 twin", 500),
    "Sharing a random barrier": lambda s: s.random_barriers(shared=True),
}
