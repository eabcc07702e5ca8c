"""Drawing a result's figures and report into a folder."""

from pathlib import Path

from genocarta.api.result import Result
from genocarta.runtime.parallel import map_blocks


def _draw_figures(result: Result, folder: Path) -> dict[str, bytes]:
    """Write each figure's files, and return its picture for the page."""
    from genocarta.figures.save import save_pixels, save_vectors

    panels = {folder / name: panel for name, panel in result.panels().items() if not panel.on_request}
    if panels:
        folder.mkdir()
    # Matplotlib stays on this thread, and the others compress what it has drawn.
    drawn = ((save_vectors(panel.draw(), stem), stem) for stem, panel in panels.items())
    pictures = map_blocks(lambda each: save_pixels(*each), drawn, "Drawing figures", len(panels))
    return {stem.name: picture for stem, picture in zip(panels, pictures, strict=True)}


def write_report(result: Result, folder: Path) -> None:
    """Write figures/ and report.html."""
    from genocarta.report.explorer import explorer
    from genocarta.report.html import render_report
    from genocarta.report.sheet_columns import embedded_columns

    provenance, points, fit = result.provenance, result.map, result.procrustes
    interactive = None
    if points and (fit or len(points.axes) > 1):
        columns = embedded_columns(result.sheet, points.ids, provenance.options)
        interactive = explorer(points, fit.alignment if fit else None, result.groups, columns, result.target)
    page = render_report(
        title=" ".join(
            ["genocarta", provenance.command, *(Path(each.path).name for each in provenance.inputs[:1])]
        ),
        headline=result.headline(),
        warnings=result.warnings,
        sections=result.sections(),
        pictures=_draw_figures(result, folder / "figures"),
        explorer=interactive,
        methods=result.methods(),
        command=provenance.command_line,
        version=provenance.version,
    )
    (folder / "report.html").write_text(page, encoding="utf-8", errors="replace")
