"""Drawing a result's figures and report into a folder."""

from pathlib import Path

from genocarta.api.result import Result
from genocarta.runtime.progress import track


def write_report(result: Result, folder: Path) -> None:
    """Write figures/ and report.html."""
    from genocarta.figures.save import save_figure
    from genocarta.report.html import render_report

    panels = {name: panel for name, panel in result.panels().items() if not panel.on_request}
    provenance = result.provenance
    if panels:
        (folder / "figures").mkdir()
    pictures = {
        name: save_figure(panel.draw(), folder / "figures" / name)
        for name, panel in track(panels.items(), "Drawing figures", len(panels))
    }
    page = render_report(
        title=" ".join(
            ["genocarta", provenance.command, *(Path(each.path).name for each in provenance.inputs[:1])]
        ),
        headline=result.headline(),
        warnings=result.warnings,
        sections=result.sections(),
        pictures=pictures,
        command=provenance.command_line,
        version=provenance.version,
    )
    (folder / "report.html").write_text(page, encoding="utf-8", errors="replace")
