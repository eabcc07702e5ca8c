"""The spatial null, expected PCs and stratification."""

from functools import partial

import numpy as np
import pandas as pd
from inputs import FOLDER, Study
from scipy.stats import chi2
from timing import OURS, THEIRS, both, plink, row, within

PCS = 10


def null(samples: int, target: str) -> None:
    study = Study(samples, 10_000)
    row(f"`null` with its PCA, {study}", *both("null", study.bed, samples=study.sheet), target=target)


def expect(samples: int) -> None:
    row(f"`expect`, {samples:,} sites", *both("expect", samples=Study(samples, 10_000).sheet))


def stratification(study: Study, *, cases: bool) -> None:
    """The peer is one PCA and twelve association runs: with 0 to 10 PCs, and with the coordinates."""
    sheet, ours, plinks = pd.read_csv(study.sheet, sep="\t"), FOLDER / "traits.tsv", FOLDER / "traits.txt"
    trait = sheet.longitude / 30 + sheet.latitude / 14 + np.random.default_rng(1).normal(size=len(sheet))
    sheet["trait"] = 1 + (trait > trait.median()) if cases else trait
    sheet.to_csv(ours, sep="\t", index=False)
    sheet.insert(0, "#FID", sheet["sample"])
    sheet.rename(columns={"sample": "IID"}).to_csv(plinks, sep="\t", index=False)
    timings = both("stratification", study.bed, samples=ours, phenotype="trait")

    source = ["plink2", "--bfile", study.prefix, "--maf", 0.05]
    glm = [*source, "--pheno", plinks, "--pheno-name", "trait", "--glm", "allow-no-covars", "hide-covar"]
    names = [",".join(f"PC{pc + 1}" for pc in range(count + 1)) for count in range(PCS)]
    covariates = [["--covar", f"{THEIRS}.eigenvec", "--covar-name", each] for each in names]
    covariates += [["--covar", plinks, "--covar-name", "longitude,latitude"], []]
    theirs = sum((plink(*glm, *each, repeats=1) for each in covariates), plink(*source, "--pca", PCS))
    tests = pd.read_csv(f"{THEIRS}.trait.glm.{'logistic.hybrid' if cases else 'linear'}", sep="\t")
    inflation = chi2.isf(tests.P.median(), 1) / chi2.median(1)
    gap = abs(pd.read_csv(OURS / "inflation.tsv", sep="\t").inflation[0] / inflation - 1)
    job = f"`stratification`, {'cases and controls' if cases else 'a quantitative trait'}, {study}"
    row(job, *timings, "plink2, 13 times", theirs, "2x", within("inflation", gap, 0.01))


JOBS = {
    "null-small": partial(null, 150, "1 s"),
    "null": partial(null, 1000, "10 s"),
    "null-large": partial(null, 10_000, "60 s, 2 GB"),
    "expect": partial(expect, 1000),
    "stratification": partial(stratification, Study(2000, 50_000), cases=False),
    "stratification-cases": partial(stratification, Study(2000, 8000), cases=True),
}
