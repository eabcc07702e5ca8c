"""The report as one HTML file that needs no network."""

import base64
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import jinja2
from PIL import Image

from genocarta.figures.save import PAGE_DPI
from genocarta.geography.coastlines import CREDIT
from genocarta.report.explorer import Explorer
from genocarta.report.references import cited_in
from genocarta.report.sections import Section

#: A table with more rows than this starts folded.
MOST_OPEN_ROWS = 15
_NUMBER = re.compile(r"[-+−<>]? ?[\d.,]+(e[-+]?\d+)? ?(%|°|km)?|[-–—]?|NA")


@dataclass(frozen=True)
class _Picture:
    address: str
    width: int
    height: int

    @property
    def inches(self) -> float:
        return round(self.width / PAGE_DPI, 2)


def _embedded(picture: bytes) -> _Picture:
    with Image.open(io.BytesIO(picture)) as image:
        return _Picture(
            f"data:{image.get_format_mimetype()};base64,{base64.b64encode(picture).decode()}", *image.size
        )


def _numeric(cells: Sequence[str]) -> bool:
    return any(cells) and all(_NUMBER.fullmatch(cell) for cell in cells)


def render_report(
    *,
    title: str,
    headline: Sequence[str],
    warnings: Sequence[str],
    sections: Sequence[Section],
    pictures: Mapping[str, bytes],
    command: str,
    version: str,
    explorer: Explorer | None = None,
    methods: str = "",
) -> str:
    """The page. `pictures` maps a panel's name to its picture; a panel that has none is left out."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("genocarta.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals |= {"zip": zip, "numeric": _numeric, "most_open_rows": MOST_OPEN_ROWS}
    panels = [panel for section in sections for panel in section.panels if panel.name in pictures]
    return environment.get_template("report.html").render(
        title=title,
        headline=headline,
        warnings=warnings,
        sections=[
            section
            for section in sections
            if section.sentences
            or section.details
            or section.tables
            or any(panel.name in pictures for panel in section.panels)
        ],
        lead=next((panel for panel in panels if panel.leads), None),
        explorer=explorer,
        methods=methods,
        references=cited_in(methods),
        pictures={name: _embedded(picture) for name, picture in pictures.items()},
        command=command,
        version=version,
        credit=CREDIT,
    )
