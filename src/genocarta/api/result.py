"""What every public function returns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from genocarta.comparison.result import RV, Mantel, Procrustes
from genocarta.data.map import Map
from genocarta.data.sheet import SampleSheet
from genocarta.io.writers.geojson import write_geojson
from genocarta.io.writers.tables import Columns, plain, write_json, write_table
from genocarta.ordination.result import Ordination
from genocarta.quality.ledger import LocusLedger, SampleLedger
from genocarta.report import comparison, ledger, methods, notebook, ordination
from genocarta.report.layers import LAYERS
from genocarta.report.sections import Panel, Section
from genocarta.runtime.errors import InputError
from genocarta.runtime.provenance import Provenance

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from genocarta.spatial.null.result import SpatialNull

FORMAT_VERSION = 1
R = TypeVar("R", bound="Result")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """Fields are the keys of summary.json, with None for what does not apply; `repr=False` ones are extra.

    A command with more keys subclasses this. What it has to show goes in `findings`.
    """

    format_version: int = FORMAT_VERSION
    warnings: tuple[str, ...] = ()  #: What the user should check.
    notes: tuple[str, ...] = ()  #: What was assumed or tallied.
    provenance: Provenance
    samples: SampleLedger | None = None
    loci: LocusLedger | None = None
    ordination: Ordination | None = None
    procrustes: Procrustes | None = None
    rv: RV | None = None
    mantel: Mantel | None = None
    spatial_null: "SpatialNull | None" = None
    findings: tuple[Section, ...] = field(default=(), repr=False)  #: Shown after the fit.
    #: Each saves something more into an output folder.
    writers: tuple[Callable[[Path], None], ...] = field(default=(), repr=False)
    map: Map | None = field(default=None, repr=False)  #: The points before any fit.
    groups: tuple[str, ...] | None = field(default=None, repr=False)  #: Labels for the map's points.
    sheet: SampleSheet | None = field(default=None, repr=False)  #: What else is known of those points.
    target: str = field(default="geography", repr=False)  #: What the map was compared with.

    def adding(
        self, *findings: Section, warnings: Iterable[str] = (), notes: Iterable[str] = (), **changes: Any
    ) -> Self:
        """With further findings, warnings and notes, and these fields set."""
        return replace(
            self,
            findings=self.findings + findings,
            warnings=(*self.warnings, *warnings),
            notes=(*self.notes, *notes),
            **changes,
        )

    def becoming(self, kind: type[R], **more: Any) -> R:
        """As a subclass, with its further fields."""
        return kind(**{each.name: getattr(self, each.name) for each in fields(self)}, **more)

    def headline(self) -> list[str]:
        """The answer, in a sentence or two."""
        further = [sentence for section in self.findings for sentence in section.headline]
        if self.procrustes:
            subject = "The genetic map" if self.ordination else "The map"
            return [comparison.verdict_sentence(self.procrustes, subject, self.target), *further]
        return further or ([ordination.variance_sentence(self.ordination)] if self.ordination else [])

    def sections(self) -> list[Section]:
        """In the order of the report: the fit, the findings, the map itself, and then the data's quality."""
        sections = []
        findings = [section for section in self.findings if not section.checks_data]
        if self.procrustes and self.rv and self.map:
            caveat = self.target != "geography" and not findings
            sections.append(
                comparison.fit_section(self.procrustes, self.rv, self.map.axes, self.target, caveat=caveat)
            )
        sections += findings
        if self.ordination:
            sections.append(ordination.ordination_section(self.ordination, self.groups))
        sections += [section for section in self.findings if section.checks_data]
        if self.samples:
            sections.append(ledger.ledger_section(self.samples, self.loci, self.notes))
        return sections

    def methods(self) -> str:
        """A paragraph for a paper, with this result's own settings. The report lists the works it cites."""
        options, seed = self.provenance.options, self.provenance.seed
        sentences = methods.data_methods(self.samples, self.loci, options) if self.samples else []
        sentences += [each for section in self.findings if section.checks_data for each in section.methods]
        if self.ordination:
            sentences += methods.ordination_methods(self.ordination)
        elif "method" in options:
            sentences += methods.requested_methods(options)
        if self.procrustes and self.map:
            sentences += methods.fit_methods(self.procrustes, self.map.axes, self.target, options)
        sentences += [
            each for section in self.findings if not section.checks_data for each in section.methods
        ]
        seeded = "" if seed is None else f", with random seed {seed}"
        return " ".join([*sentences, f"Analyses were run in genocarta {self.provenance.version}{seeded}."])

    def tables(self) -> dict[str, Columns]:
        """Each table of an output folder by its file's stem, the main one first."""
        tables: dict[str, Columns] = {}
        if self.procrustes:
            tables["aligned"] = self.procrustes.alignment.columns()
        for section in self.findings:
            tables |= section.files
        parts = {"map": self.map, "samples": self.samples}
        return tables | {name: part.columns() for name, part in parts.items() if part}

    def frames(self) -> dict[str, Columns]:
        """What `to_frame` offers: the tables, unless a result writes one in its own way."""
        return self.tables()

    def panels(self) -> dict[str, Panel]:
        return {panel.name: panel for section in self.sections() for panel in section.panels}

    def write_data(self, folder: Path) -> None:
        """Write summary.json, the tables and any layers for a GIS."""
        write_json(folder / "summary.json", self)
        for name, columns in self.tables().items():
            write_table(folder / f"{name}.tsv", columns)
        for name in self._layers():
            write_geojson(folder / f"{name}.geojson", self.to_geojson(name))
        if self.spatial_null:
            self.spatial_null.save(folder)
        for write in self.writers:
            write(folder)

    def summary(self) -> str:
        """The answer and how it was reached, as the command line prints it."""
        headline = self.headline()
        details = [sentence for section in self.sections() for sentence in section.sentences]
        rest = [sentence for sentence in dict.fromkeys([*details, *self.notes]) if sentence not in headline]
        return "\n".join([*headline, *(f"  {sentence}" for sentence in rest)])

    def __repr__(self) -> str:
        return "\n".join([self.summary(), *(f"warning: {warning}" for warning in self.warnings)])

    def _repr_html_(self) -> str:
        facts = notebook.key_facts(
            self.samples, self.loci, self.ordination, self.procrustes, self.rv, self.mantel
        )
        offers: dict[str, Iterable[str]] = {
            "plot": self.panels(),
            "to_frame": self.frames(),
            "to_geojson": self._layers(),
        }
        return notebook.notebook_html(self.headline(), facts, self.warnings, offers)

    def _layers(self) -> dict[str, Any]:
        return LAYERS if self.procrustes and self.procrustes.alignment.projection else {}

    def to_geojson(self, layer: str = "sites") -> dict[str, Any]:
        """The "sites", or each sample's arrow as "residuals": a GeoJSON feature collection."""
        if not (self.procrustes and self._layers()):
            raise InputError(
                "this result has no fit to longitude and latitude.", hint="use to_frame() for its positions."
            )
        return _choose(LAYERS, layer, "layer")(self.procrustes.alignment)

    def to_dict(self) -> dict[str, Any]:
        """What summary.json holds."""
        return plain(self)

    def to_frame(self, table: str | None = None) -> "pd.DataFrame":
        """The main table, or the one named, such as "map" or "samples"."""
        import pandas as pd

        return pd.DataFrame(dict(_choose(self.frames(), table, "table")))

    def plot(self, figure: str | None = None, *, ax: "Axes | None" = None) -> "Figure":
        """The main figure, or the one named, such as "scree"; drawn on `ax` if given."""
        return _choose(self.panels(), figure, "figure").draw(ax=ax)


def _choose(offered: dict[str, Any], name: str | None, noun: str) -> Any:
    name = name or next(iter(offered), "")
    if name not in offered:
        raise InputError(f"this result has no {noun} {name!r}.", hint=f"choose from {', '.join(offered)}.")
    return offered[name]
