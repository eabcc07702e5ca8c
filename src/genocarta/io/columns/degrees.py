"""Longitudes and latitudes as people write them."""

import re

from genocarta.io.tables.numbers import PLAIN_SIGNS, is_number

HEMISPHERES = {"longitude": "EW", "latitude": "NS"}
_PART = r"\d+(?:\.\d*)?"
_LETTER = r"north|south|east|west|[NSEW]"
_MINUTE = "'’‘′´`"
ANGLE = re.compile(
    rf"""(?P<before>{_LETTER})?\s*(?P<sign>[-+])?\s*
    (?P<degrees>{_PART})\s*(?:[°º˚:-]|deg(?:rees)?|(?P<lettered>d)|o)?\s*
    (?:(?<![\d.])(?P<minutes>{_PART})\s*(?:[{_MINUTE}:-]|min|m)?\s*
    (?:(?<![\d.])(?P<seconds>{_PART})\s*(?:["”“″]|[{_MINUTE}]{{2}}|sec|(?(lettered)(?-i:s)))?\s*)?)?
    (?P<after>{_LETTER})?""",
    re.VERBOSE | re.IGNORECASE,
)


def _match(cell: str) -> re.Match[str] | None:
    return ANGLE.fullmatch(cell.translate(PLAIN_SIGNS))


def is_angle(cell: str) -> bool:
    """Whether this looks like a coordinate. An ID such as S12 is not twelve degrees south."""
    return is_number(cell) or (_match(cell) is not None and not (cell.isalnum() and cell[0].isalpha()))


def hemisphere_of(cell: str) -> str:
    """N, S, E or W, or nothing."""
    match = _match(cell)
    return (match["before"] or match["after"] or "")[:1].upper() if match else ""


def to_degrees(cell: str) -> float:
    """Signed decimal degrees. A ValueError says what is wrong, to follow the value in a sentence."""
    match = _match(cell)
    if not match or (match["before"] and match["after"]) or cell.translate(PLAIN_SIGNS).endswith("-"):
        raise ValueError("is not a coordinate")
    parts = [part for part in match.group("degrees", "minutes", "seconds") if part]
    if any(float(part) % 1 for part in parts[:-1]):
        raise ValueError("has decimals before its last part")
    for part, unit in zip(parts[1:], ("minutes", "seconds"), strict=False):
        if float(part) >= 60:
            raise ValueError(f"has {part} {unit}, but these run from 0 to under 60")
    hemisphere, minus = hemisphere_of(cell), match["sign"] == "-"
    if minus and hemisphere in ("N", "E"):
        raise ValueError(f"has both a minus sign and {hemisphere}, which contradict each other")
    size = sum(float(part) / 60**power for power, part in enumerate(parts))
    return -size if minus or hemisphere in ("S", "W") else size
