"""Time genocarta beside its fastest peers, and check that the answers agree.

usage: python benchmarks/run.py [JOB ...]

A JOB may be a pattern, such as 'format-*-usual'. An unknown one lists them all.
"""

import os
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from importlib import import_module

MODULES = ("maps", "formats", "comparisons", "repeats", "screens", "spatial", "simulation", "scale")
#: These would slow one side only: by keeping BLAS off its best kernel, or Python from caching bytecode.
HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE")
PROGRAMS = ("plink2", "plink1.9", "convertf", "bgzip", "Rscript")
INSTALL = "apt-get install plink2 plink1.9 eigensoft tabix r-cran-vegan r-cran-adegenet libopenblas0-pthread"


def require_peers() -> None:
    if absent := [name for name in PROGRAMS if not shutil.which(name)]:
        sys.exit(f"{', '.join(absent)} not found. On Debian: {INSTALL}")
    libraries = subprocess.run(["ldd", shutil.which("plink2")], capture_output=True, text=True).stdout
    if "libblas" in libraries and "openblas" not in libraries:
        sys.exit(f"plink2 would run on the slow reference BLAS. To be fair to it: {INSTALL}")


def main() -> None:
    for name in HANDICAPS:  # Before NumPy loads, which is why the modules are imported late.
        os.environ.pop(name, None)
    require_peers()
    timing = import_module("timing")
    jobs = {name: job for module in MODULES for name, job in import_module(module).JOBS.items()}
    patterns = sys.argv[1:] or ["*"]
    if unknown := [each for each in patterns if not any(fnmatch(name, each) for name in jobs)]:
        sys.exit(f"no job is called {', '.join(unknown)}; choose from {', '.join(jobs)}")
    timing.FOLDER.mkdir(parents=True, exist_ok=True)
    timing.heading()
    for name, job in jobs.items():
        if any(fnmatch(name, each) for each in patterns):
            job()
    if timing.disagreements:
        sys.exit(f"the answers disagree in: {'; '.join(timing.disagreements)}")


if __name__ == "__main__":
    main()
