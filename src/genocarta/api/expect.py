"""`expect`."""

from dataclasses import dataclass

import numpy as np

from genocarta.api.command import command
from genocarta.api.habitat import build_habitat, habitat_flags
from genocarta.api.pc_maps import with_pc_maps
from genocarta.api.result import Result
from genocarta.api.roster import sheet_roster
from genocarta.comparison.geographic_target import geographic_target
from genocarta.comparison.target import Target
from genocarta.data.map import Map
from genocarta.data.sheet import SampleSheet
from genocarta.ordination.result import Ordination
from genocarta.quality.ledger import SET_ASIDE, USED, SampleLedger
from genocarta.report.expected import expected_section
from genocarta.report.ledger import ledger_section
from genocarta.report.sections import Panel, Section
from genocarta.report.simulation import habitat_panel, habitat_sentence
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import require_positive
from genocarta.runtime.options.simulation import ExpectOptions
from genocarta.runtime.phrases import counted
from genocarta.runtime.provenance import Provenance
from genocarta.spatial import expected
from genocarta.spatial.layout import layout_of
from genocarta.spatial.pc_maps import over_sites
from genocarta.spatial.waves import Wave, nearest_waves


@dataclass(frozen=True, kw_only=True)
class Expectation:
    model: str  #: "exponential" or "stepping-stone".
    range: float | None  #: Of the exponential; in km on the Earth.
    places: int  #: That the samples were reduced to: sites, cells or demes.
    tied: tuple[tuple[str, ...], ...]  #: Sets of axes that any rotation among themselves would do for.
    waves: tuple[Wave, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ExpectResult(Result):
    expected: Expectation

    def sections(self) -> list[Section]:
        assert self.samples is not None
        return [*self.findings, ledger_section(self.samples, None, self.notes)]


@dataclass(frozen=True, eq=False)
class _Model:
    covariance: expected.Covariance
    sentences: list[str]
    panels: list[Panel]
    range: float | None = None


def _exponential(sheet: SampleSheet, reach: float | None) -> _Model:
    reach = reach or expected.default_range(sheet.coordinates, sheet.planar)
    covariance = expected.decay_covariance(sheet.coordinates, sheet.planar, reach)
    sentence = (
        f"Covariance falls exponentially, to 1/e at a distance of {reach:,.5g}{' km' * (not sheet.planar)}. "
        "Shares of variance leave out the noise of individuals, so real ones will be lower."
    )
    return _Model(covariance, [sentence], [], reach)


def _stepping_stone(sheet: SampleSheet, options: ExpectOptions) -> _Model:
    habitat, notes = build_habitat(options, sheet)
    demes = habitat.demes_at(sheet.coordinates, sheet.ids, sheet.source)
    if (sampled := len(np.unique(demes))) < 3:
        raise InputError(
            f"the samples fall in only {counted(sampled, 'deme')}.",
            file=sheet.source,
            hint="use a finer --spacing or a smaller habitat.",
        )
    sentence = "Covariance is that of unscaled SNPs in diploids, from exact coalescence times."
    return _Model(
        expected.stepping_stone_covariance(habitat, demes),
        [sentence, habitat_sentence(habitat), *notes],
        [habitat_panel(habitat, demes)],
    )


def _sites(options: ExpectOptions) -> tuple[SampleSheet, Target, SampleLedger]:
    """The sheet's rows that a fit to geography would use, that fit's target, and the fate of every row."""
    roster = sheet_roster(options)
    sheet = roster.sheet
    assert sheet is not None
    target = geographic_target(
        sheet,
        groups=None,
        left_out=roster.excluded,
        level="site",
        trust_coordinates=options.trust_coordinates,
    )
    samples = SampleLedger.all_used(sheet.ids).noting(target.left_out(), SET_ASIDE)
    rows = samples.having(USED)
    return sheet.with_rows(rows, [sheet.ids[row] for row in rows]), target, samples


@command(ExpectOptions)
def expect(options: ExpectOptions, provenance: Provenance) -> ExpectResult:
    """Find the PCs that distance decay alone would give at the sites of a sheet.

    The result's `map` is under the sheet's IDs, so `compare` can test an observed map against it.
    """
    require_positive(options, "range")
    if (flags := habitat_flags(options)) and options.range:
        raise InputError(f"--range and {flags[0]} belong to different models.", hint="choose one.")
    sheet, target, samples = _sites(options)
    model = _stepping_stone(sheet, options) if flags else _exponential(sheet, options.range)
    pairs, shares = expected.expected_pcs(model.covariance, sheet.coordinates, options.pcs)
    axes = tuple(f"PC{number}" for number in range(1, len(shares) + 1))
    points = Map(ids=sheet.ids, axes=axes, coordinates=pairs.scores, source="the expected map")
    ordination = Ordination(method="pca", eigenvalues=pairs.values, variance_explained=shares, map=points)
    waves = tuple(nearest_waves(over_sites(points, layout_of(target))))
    tied = tuple(tuple(axes[axis] for axis in run) for run in expected.tied_runs(shares) if len(run) > 1)
    result = Result(
        provenance=provenance,
        warnings=sheet.warnings + target.warnings,
        notes=sheet.notes + target.notes,
        samples=samples,
        ordination=ordination,
        map=points,
    )
    result = with_pc_maps(result, target).adding(
        expected_section(ordination, model.sentences, waves, tied, model.panels)
    )
    expectation = Expectation(
        model="stepping-stone" if flags else "exponential",
        range=model.range,
        places=len(model.covariance.between),
        tied=tied,
        waves=waves,
    )
    return result.becoming(ExpectResult, expected=expectation)
