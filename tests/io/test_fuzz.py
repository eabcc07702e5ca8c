import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "verification" / "fuzz.py"


def test_damaged_files_are_read_or_refused_under_bounds_checks(tmp_path):
    command = [sys.executable, SCRIPT, "--cases", "60", "--keep", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert "| VCF |" in done.stdout
