"""Simulated inputs for the benchmarks. Each is made once and then kept."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from genocarta.data.packed import pack
from genocarta.io.plink import MAGIC

FOLDER = Path(os.environ.get("GENOCARTA_BENCH", Path(tempfile.gettempdir()) / "genocarta-benchmarks"))
WAVES = 64
CHROMOSOMES = 22


@dataclass(frozen=True)
class Study:
    """Allele frequencies vary smoothly over a rectangle of Europe, about as much as they do in people."""

    samples: int
    loci: int
    missing: float = 0.01
    seed: int = 1

    def __str__(self) -> str:
        return f"{self.samples:,} x {self.loci:,}"

    @property
    def prefix(self) -> str:
        prefix = FOLDER / f"{self.samples}-{self.loci}-{round(1000 * self.missing)}-{self.seed}"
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

    @property
    def vcf(self) -> str:
        path = f"{self.prefix}.vcf.gz"
        if not Path(path).exists():
            export = ["--export", "vcf", "bgz", "id-paste=iid"]
            subprocess.run(
                ["plink2", "--bfile", self.prefix, *export, "--out", self.prefix, "--silent"], check=True
            )
        return path

    def _write(self, prefix: Path) -> None:
        rng = np.random.default_rng(self.seed)
        places = rng.random((self.samples, 2)) * [1.5, 1]
        numbers, headings = np.geomspace(1.5, 24, WAVES), rng.uniform(0, np.pi, WAVES)
        phases = (places @ [np.cos(headings), np.sin(headings)]) * numbers + rng.uniform(0, 2 * np.pi, WAVES)
        waves = (np.cos(phases) / np.sqrt(numbers)).T.astype(np.float32)
        with prefix.with_suffix(".bed").open("wb") as bed:
            bed.write(MAGIC)
            step = 1 + 2_000_000 // self.samples
            for start in range(0, self.loci, step):
                mean = rng.uniform(0.06, 0.5, (min(step, self.loci - start), 1)).astype(np.float32)
                drift = rng.standard_normal((len(mean), WAVES), np.float32) @ waves
                frequency = mean + 0.03 * np.sqrt(mean * (1 - mean)) * drift
                copies = sum((rng.random(drift.shape, np.float32) < frequency).view(np.int8) for _ in "ab")
                copies[rng.random(drift.shape, np.float32) < self.missing] = -1
                bed.write(pack(copies).tobytes())
        prefix.with_suffix(".fam").write_text(
            "".join(f"s{row} s{row} 0 0 0 -9\n" for row in range(self.samples))
        )
        prefix.with_suffix(".bim").write_text(
            "".join(
                f"{1 + row * CHROMOSOMES // self.loci}\tsnp{row}\t0\t{2000 * row + 1}\tC\tT\n"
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
