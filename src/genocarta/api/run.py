"""`run`, the main job, and `demo`."""

from dataclasses import fields, replace
from pathlib import Path

from genocarta.api.command import command
from genocarta.api.fitting import geography_of, with_fit
from genocarta.api.ordinate import ordinate
from genocarta.api.result import Result
from genocarta.quality.ledger import PLACED
from genocarta.runtime.options.commands import DemoOptions, RunOptions
from genocarta.runtime.provenance import Provenance

DEMO_DATA = Path(__file__).parents[1] / "demo_data"


def _main_job(options: RunOptions, provenance: Provenance) -> Result:
    result, roster = ordinate(options, provenance, need_coordinates=True)
    assert result.map is not None and result.samples is not None
    placed = {result.samples.ids[row]: "its position is rough" for row in result.samples.having(PLACED)}
    return with_fit(result, geography_of(roster, result.map.ids, placed, options), options)


@command(RunOptions)
def run(options: RunOptions, provenance: Provenance) -> Result:
    """Draw the genetic map and test how closely it matches geography.

    The answer is in the result's `procrustes.t` and `procrustes.p_value` (Wang et al. 2010).
    """
    return _main_job(options, provenance)


@command(DemoOptions)
def demo(options: DemoOptions, provenance: Provenance) -> Result:
    """Run the main job on the simulated data set that comes with the package."""
    given = {field.name: getattr(options, field.name) for field in fields(options)}
    inputs = {"genotypes": DEMO_DATA / "genotypes.bed", "samples": DEMO_DATA / "sheet.tsv"}
    result = _main_job(RunOptions(**given, **inputs), provenance)
    return replace(result, notes=("The genotypes are simulated; only the geography is real.", *result.notes))
