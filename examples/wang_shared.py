"""Where the examples from Wang et al. (2010) find their data and put their results."""

import os
import sys
from pathlib import Path


def output(name):
    """A folder under the one given on the command line, or under genocarta-examples."""
    return Path(sys.argv[1] if len(sys.argv) > 1 else "genocarta-examples") / name


def public_data():
    """The folder of public data sets; docs/papers.md says what it holds."""
    if "GENOCARTA_DATA" not in os.environ:
        sys.exit("Set GENOCARTA_DATA to the folder of public data sets; see docs/papers.md.")
    return Path(os.environ["GENOCARTA_DATA"])
