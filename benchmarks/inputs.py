"""Simulated inputs for the benchmarks. Each is made once and then kept."""

import os
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from genocarta.data.packed import pack
from genocarta.io.formats.plink import MAGIC
from genocarta.runtime.parallel import map_blocks, spans
from genocarta.runtime.resources import using

FOLDER = Path(os.environ.get("GENOCARTA_BENCH", Path(tempfile.gettempdir()) / "genocarta-benchmarks"))
WAVES = 64
CHROMOSOMES = 22
_SHAPES = {
    "": "",
    "batch": ", a half-typed batch",
    "rare": ", mostly rare",
    "flat": ", no structure",
    "linked": ", heavily linked",
    "wild": "",
}


@dataclass(frozen=True)
class Study:
    """Allele frequencies vary smoothly over a rectangle of Europe, about as much as they do in people."""

    samples: int
    loci: int
    missing: float = 0.01
    seed: int = int(os.environ.get("GENOCARTA_BENCH_SEED", 1))
    #: "", or what is unusual: "batch" (a quarter of the samples lack the same half of the loci), "rare"
    #: (nine loci in ten are), "flat" (no structure), "wild" (five times the structure), or "linked" (each
    #: locus repeats the one before it in a random share of the samples).
    shape: str = ""

    def __str__(self) -> str:
        return (
            f"{self.samples:,} x {self.loci:,}"
            + _SHAPES[self.shape]
            + f", {self.missing:.0%} missing" * (self.missing > 0.1)
        )

    @property
    def prefix(self) -> str:
        prefix = FOLDER / f"{self.samples}-{self.loci}-{round(1000 * self.missing)}-{self.seed}{self.shape}"
        if not prefix.with_suffix(".tsv").exists():
            FOLDER.mkdir(parents=True, exist_ok=True)
            self._write(prefix)
        return str(prefix)

    @property
    def bed(self) -> str:
        return f"{self.prefix}.bed"

    @property
    def sheet(self) -> str:
        return f"{self.prefix}.tsv"

    def copies(self) -> np.ndarray:
        """Shape (loci, samples), with 3 for missing."""
        codes = np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3
        fours = np.array([2, 3, 1, 0], np.uint8)[codes].view(np.uint32)[
            np.fromfile(self.bed, np.uint8, offset=3), 0
        ]
        return fours.view(np.uint8).reshape(self.loci, -1)[:, : self.samples]

    def _calls(self, waves: np.ndarray, loci: slice) -> bytes:
        rng = np.random.default_rng([self.seed, loci.start + 1])
        mean = rng.uniform(0.06, 0.5, (loci.stop - loci.start, 1)).astype(np.float32)
        mean[rng.random(len(mean)) < 0.9 * (self.shape == "rare")] /= 25
        spread = 0.03 * np.sqrt(mean * (1 - mean)) * {"flat": 0, "wild": 5}.get(self.shape, 1)
        frequency = (spread * rng.standard_normal((len(mean), WAVES), np.float32)) @ waves + mean
        # Whole numbers are several times quicker to draw than floats.
        bound = (frequency.clip(0, 0.99) * 65536).astype(np.uint16)
        draws = rng.bit_generator.random_raw(bound.size).view(np.uint16).reshape(4, *bound.shape)
        copies = (draws[0] < bound).view(np.int8) + (draws[1] < bound).view(np.int8)
        copies |= -(draws[2] < round(65536 * self.missing)).view(np.int8)
        if self.shape == "batch":
            copies[::2, : self.samples // 4] = -1
        for locus in range(1, len(copies) * (self.shape == "linked")):
            np.copyto(copies[locus], copies[locus - 1], where=draws[3, locus] < 65536 * rng.random() ** 0.5)
        return pack(copies).tobytes()

    def _write(self, prefix: Path) -> None:
        rng = np.random.default_rng(self.seed)
        places = rng.random((self.samples, 2)) * [1.5, 1]
        numbers, headings = np.geomspace(1.5, 24, WAVES), rng.uniform(0, np.pi, WAVES)
        phases = (places @ [np.cos(headings), np.sin(headings)]) * numbers + rng.uniform(0, 2 * np.pi, WAVES)
        waves = (np.cos(phases) / np.sqrt(numbers)).T.astype(np.float32)
        with prefix.with_suffix(".bed").open("wb") as bed, using():
            bed.write(MAGIC)
            bed.writelines(
                map_blocks(partial(self._calls, waves), spans(self.loci, 24 + 250_000 // self.samples))
            )
        prefix.with_suffix(".fam").write_text(
            "".join(f"s{row} s{row} 0 0 0 -9\n" for row in range(self.samples))
        )
        prefix.with_suffix(".bim").write_text(
            "".join(
                f"{1 + row * CHROMOSOMES // self.loci}\tsnp{row}\t0\t{1000 * row + 1}\tC\tT\n"
                for row in range(self.loci)
            )
        )
        lines = [
            f"s{row}\t{20 * x:.5f}\t{40 + 14 * y:.5f}\tcell{int(4 * x)}{int(6 * y)}\t{rng.random():.4f}\n"
            for row, (x, y) in enumerate(places)
        ]
        prefix.with_suffix(".tsv").write_text(
            "".join(["sample\tlongitude\tlatitude\tpopulation\tnoise\n", *lines])
        )


EUROPE, WOLVES = Study(1387, 197_146), Study(108, 17_729, 0.02)
