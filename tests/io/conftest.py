import pytest

from genocarta.io.calls import call_cells
from genocarta.io.files import chunks, lines, spool
from genocarta.io.tables import cells, splitting


@pytest.fixture
def large_file_paths(monkeypatch):
    """Small files are read as large ones are: by kernels, in many pieces, and through temporary files."""
    for module, name, value in [
        (splitting, "KERNEL_CHARACTERS", 1),
        (cells, "PIECE_CELLS", 5000),
        (call_cells, "CHUNK_CELLS", 500),
        (chunks, "CHUNK_BYTES", 1001),
        (lines, "BATCH_BYTES", 2000),
        (lines, "HELD_BYTES", 100),
        (spool, "RESIDENT_SHARE", 0),
        (spool, "SLAB_BYTES", 10_000),
    ]:
        monkeypatch.setattr(module, name, value)
