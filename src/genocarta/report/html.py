"""The report as one HTML file that needs no network."""

import base64
import re
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import jinja2

from genocarta.geography.coastlines import CREDIT
from genocarta.report.sections import Section

#: A table with more rows than this starts folded.
MOST_OPEN_ROWS = 15
#: Pictures narrower than this many pixels (one journal column at 300 dpi) can stand two abreast.
_NARROW_PIXELS = 1200
_NUMBER = re.compile(r"[-+−<>]? ?[\d.,]+(e[-+]?\d+)? ?(%|°|km)?|[-–—]?|NA")


@dataclass(frozen=True)
class _Picture:
    address: str
    width: int
    height: int

    @property
    def narrow(self) -> bool:
        return self.width < _NARROW_PIXELS


def _embedded(png: bytes) -> _Picture:
    width, height = struct.unpack(">II", png[16:24].ljust(8, b"\0"))
    return _Picture(f"data:image/png;base64,{base64.b64encode(png).decode()}", width, height)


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
) -> str:
    """The page. `pictures` maps a panel's name to its PNG; a panel that has none is left out."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("genocarta.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"zip": zip, "numeric": _numeric, "most_open_rows": MOST_OPEN_ROWS}
    return environment.get_template("report.html").render(
        title=title,
        headline=headline,
        warnings=warnings,
        sections=[
            section
            for section in sections
            if section.sentences or section.tables or any(panel.name in pictures for panel in section.panels)
        ],
        pictures={name: _embedded(png) for name, png in pictures.items()},
        command=command,
        version=version,
        credit=CREDIT,
    )
