"""`pca`."""

from genocarta.api.checks import CheckedResult, with_kinship, with_linkage
from genocarta.api.command import command
from genocarta.api.ordinate import ordinate
from genocarta.api.saving import with_saving
from genocarta.api.study import read_study
from genocarta.runtime.options.commands import PcaOptions
from genocarta.runtime.provenance import Provenance


@command(PcaOptions)
def pca(options: PcaOptions, provenance: Provenance) -> CheckedResult:
    """Compute the principal components of genotypes.

    The result's `map` holds the scores: eigenvectors times the root of their eigenvalue.
    """
    analysis = ordinate(read_study(options, need_coordinates=False), options, provenance)
    result = with_saving(with_linkage(analysis.result, analysis), analysis)
    return with_kinship(result, analysis.kinship, dropped=True)
