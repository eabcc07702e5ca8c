import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

REFERENCE_DATA = Path(os.environ.get("GENOCARTA_DATA", Path(__file__).parents[2] / "shared" / "data"))


def _absent(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets with other programs' answers."""
    if not (REFERENCE_DATA / "wolves").is_dir():
        _absent("the reference data sets are absent; set GENOCARTA_DATA to their folder")
    return REFERENCE_DATA


@pytest.fixture(scope="session")
def peer():
    """Finds a peer program by name."""
    return lambda name: shutil.which(name) or _absent(f"{name} is not installed")
