"""Time `genocarta stratification` beside the plink2 runs that it replaces, on simulated genotypes.

usage: python benchmarks/stratification.py [--trait case-control] [--samples N] [--loci N] [--missing SHARE]

Those runs are one `--pca 10` and twelve `--glm`: with 0 to 10 PCs, and with the coordinates. Times are of
whole processes on equal threads. Exits non-zero if genocarta is less than twice as fast.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from genocarta.data.packed import pack
from genocarta.io.plink import MAGIC

PCS, TARGET = 10, 2


def write_study(folder: Path, samples: int, loci: int, missing: float, trait: str) -> None:
    """Allele frequencies and a phenotype that vary smoothly, and independently, over a square."""
    rng = np.random.default_rng(1)
    x, y = rng.random((2, samples))
    orders = [(a, b) for a in range(6) for b in range(6) if a + b]
    waves = np.array([np.cos(np.pi * a * x) * np.cos(np.pi * b * y) / np.hypot(a, b) for a, b in orders])
    with (folder / "study.bed").open("wb") as bed:
        bed.write(MAGIC)
        for start in range(0, loci, 1000):
            count = min(1000, loci - start)
            p = rng.uniform(0.15, 0.5, (count, 1)) + rng.normal(0, 0.02, (count, len(waves))) @ waves
            draw = rng.random(p.shape)
            calls = (draw < p * p).astype(np.int8) + (draw < p * (2 - p))
            calls.flat[rng.integers(calls.size, size=int(missing * calls.size))] = -1
            bed.write(pack(calls).tobytes())
    ids = [f"s{row}" for row in range(samples)]
    (folder / "study.fam").write_text("".join(f"{name} {name} 0 0 0 -9\n" for name in ids))
    (folder / "study.bim").write_text("".join(f"1\trs{row}\t0\t{row + 1}\tA\tG\n" for row in range(loci)))
    values = x + y + rng.normal(size=samples)
    sheet = pd.DataFrame({"#FID": ids, "IID": ids, "longitude": 20 * x, "latitude": 40 + 15 * y})
    sheet["trait"] = values if trait == "quantitative" else 1 + (values > 1)
    sheet.to_csv(folder / "plink.tsv", sep="\t", index=False)
    sheet.drop(columns="#FID").to_csv(folder / "sheet.tsv", sep="\t", index=False)


def seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trait", choices=["quantitative", "case-control"], default="quantitative")
    parser.add_argument("--samples", type=int, default=2000)
    parser.add_argument("--loci", type=int, default=50_000)
    parser.add_argument("--missing", type=float, default=0.01)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    threads = ["--threads", str(options.threads)]
    ours = [sys.executable, "-m", "genocarta", "stratification", "study.bed", "--samples", "sheet.tsv"]
    ours += ["--phenotype", "trait", "--no-figures", "--out", "ours", *threads]
    plink = ["plink2", "--bfile", "study", "--maf", "0.05", *threads]
    glm = [*plink, "--pheno", "plink.tsv", "--pheno-name", "trait", "--glm", "allow-no-covars", "hide-covar"]
    covariates = [[], ["--covar", "plink.tsv", "--covar-name", "longitude,latitude"]]
    covariates += [
        ["--covar", "plink2.eigenvec", "--covar-col-nums", f"3-{2 + k}"] for k in range(2, PCS + 1)
    ]
    covariates += [["--covar", "plink2.eigenvec", "--covar-name", "PC1"]]

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_study(folder, options.samples, options.loci, options.missing, options.trait)
        seconds(ours, folder)  # The first run compiles the kernels and fills the file cache.
        own = seconds(ours, folder)
        pca = seconds([*plink, "--pca", str(PCS), *["approx"] * (options.samples > 5000)], folder)
        tests = sum(seconds(glm + each, folder) for each in covariates)

    print(f"{options.trait}, {options.samples:,} x {options.loci:,}, {options.missing:.0%} missing")
    print(f"genocarta  {own:6.2f} s")
    print(f"plink2     {pca + tests:6.2f} s  (--pca {pca:.2f} s, {len(covariates)} --glm {tests:.2f} s)")
    print(f"ratio      {(pca + tests) / own:6.1f}x (target {TARGET}x)")
    return int(pca + tests < TARGET * own)


if __name__ == "__main__":
    sys.exit(main())
