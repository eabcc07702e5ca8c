"""`run`, the main job, and `demo`."""

from dataclasses import fields, replace
from pathlib import Path

from genocarta.api.checks import CheckedResult, columns_to_check, with_checks
from genocarta.api.command import command
from genocarta.api.fitting import sites_of, with_fit
from genocarta.api.mantel import with_mantel
from genocarta.api.null import with_spatial_null
from genocarta.api.ordinate import ordinate
from genocarta.api.pc_maps import with_pc_maps
from genocarta.api.saving import with_saving
from genocarta.api.study import read_study
from genocarta.runtime.options.commands import DemoOptions, RunOptions
from genocarta.runtime.provenance import Provenance

DEMO_DATA = Path(__file__).parents[1] / "demo_data"


def _main_job(options: RunOptions, provenance: Provenance) -> CheckedResult:
    study = read_study(options, need_coordinates=True)
    batches = columns_to_check(study.roster.sheet_for(study.genotypes.ids), options)
    analysis = ordinate(study, options, provenance)
    target = sites_of(analysis, options)
    result = with_fit(analysis.result, target, options)
    result = with_mantel(result, analysis, target, options)
    result = with_spatial_null(result, analysis, target, options)
    result = with_saving(with_pc_maps(result, target), analysis)
    return with_checks(result, analysis, target, batches, options)


@command(RunOptions)
def run(options: RunOptions, provenance: Provenance) -> CheckedResult:
    """Draw the genetic map and test how closely it matches geography.

    The answer is in the result's `procrustes.t` and `procrustes.p_value` (Wang et al. 2010).
    """
    return _main_job(options, provenance)


@command(DemoOptions)
def demo(options: DemoOptions, provenance: Provenance) -> CheckedResult:
    """Run the main job on the simulated data set that comes with the package."""
    given = {field.name: getattr(options, field.name) for field in fields(options)}
    given |= {"genotypes": DEMO_DATA / "genotypes.bed", "samples": DEMO_DATA / "sheet.tsv"}
    result = _main_job(RunOptions(**given), provenance)
    return replace(result, notes=("The genotypes are simulated; only the geography is real.", *result.notes))
