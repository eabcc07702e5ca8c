"""`pca`."""

from genocarta.api.command import command
from genocarta.api.ordinate import ordinate
from genocarta.api.result import Result
from genocarta.api.study import read_study
from genocarta.runtime.options.commands import PcaOptions
from genocarta.runtime.provenance import Provenance


@command(PcaOptions)
def pca(options: PcaOptions, provenance: Provenance) -> Result:
    """Compute the principal components of genotypes.

    The result's `map` holds the scores: eigenvectors times the root of their eigenvalue.
    """
    return ordinate(read_study(options, need_coordinates=False), options, provenance).result
