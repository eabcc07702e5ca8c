"""From options to a habitat."""

import os
import re
from collections.abc import Container
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from genocarta.data.sheet import SampleSheet
from genocarta.io.files.text import read_text
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import at_most_one, flag, given, require_positive
from genocarta.runtime.options.simulation import Habitats
from genocarta.runtime.phrases import counted
from genocarta.simulation import migration, shapes
from genocarta.simulation.habitat import Habitat

DEFAULT_LATTICE = "20x20"
#: A region is divided into about this many demes, before any is masked.
DEFAULT_DEMES = 900
_POINT_PAIRS = range(4, 1_000_000, 2)


def habitat_flags(options: Habitats) -> list[str]:
    return given(options, *(field.name for field in fields(Habitats)))


def _numbers(name: str, text: str, counts: Container[int], example: str) -> np.ndarray:
    """The numbers in an option's text, which from Python may be that of a tuple."""
    try:
        numbers = np.array(re.findall(r"[^\s,:xX×()\[\]]+", text), float)
    except ValueError:
        numbers = np.empty(0)
    if len(numbers) not in counts or not np.all(np.abs(numbers) < 1e12):
        raise InputError(f"{flag(name)} cannot be {text[:60]!r}.", hint=f"write it like {example}.")
    return numbers


def block_size(name: str, text: str, counts: Container[int] = (2,)) -> list[int]:
    numbers = _numbers(name, text, counts, "15x15")
    if np.any(numbers < 1) or np.any(numbers % 1):
        raise InputError(f"{flag(name)} cannot be {text!r}.", hint="give whole numbers from 1, as in 15x15.")
    return numbers.astype(int).tolist()


def _change(name: str, text: str, counts: Container[int], example: str) -> tuple[np.ndarray, float]:
    """Where migration changes, and the number after the colon."""
    place, colon, last = text.rpartition(":")
    if not colon:
        raise InputError(f"{flag(name)} cannot be {text!r}.", hint=f"write it like {example}.")
    (amount,) = _numbers(name, last, (1,), example)
    if amount <= 0:
        raise InputError(
            f"{flag(name)} {text} cannot end in {amount:g}.",
            hint="give a number above zero; without migration, lineages never meet.",
        )
    return _numbers(name, place, counts, example), amount


def _region(text: str) -> shapes.Region:
    west, south, east, north = _numbers("region", text, (4,), "-10,35,30,60").tolist()
    if not -90 <= south < north <= 90 or not 0 < abs(east - west) <= 360 or west - east == 360:
        raise InputError(
            f"--region {text} is no part of the Earth.",
            hint="give west, south, east and north in degrees, as in -10,35,30,60.",
        )
    return west, south, east + 360 * (east < west), north


def _polygon(source: Any) -> np.ndarray:
    if isinstance(source, str | os.PathLike):
        text = read_text(Path(source))
    else:
        text = str(np.asarray(source).tolist())
    example = "1,1 on each of three or more lines, with no heading"
    return _numbers("polygon", text, _POINT_PAIRS[1:], example).reshape(-1, 2)


def _shape(options: Habitats, sheet: SampleSheet | None) -> Habitat:
    at_most_one(options, "lattice", "line", "ring", "region")
    rate = options.migration or 1
    if options.region is not None:
        region, planar = _region(options.region), False
    elif sheet is not None and not given(options, "lattice", "line", "ring"):
        region, planar = shapes.region_around(sheet.coordinates, sheet.planar), sheet.planar
    elif options.spacing:
        raise InputError(
            "--spacing does not apply to a lattice, line or ring, whose demes are 1 apart.",
            hint="use it with --region, or with --samples alone.",
        )
    elif options.line:
        return shapes.line(options.line, rate)
    elif options.ring:
        return shapes.ring(options.ring, rate)
    else:
        columns, rows = block_size("lattice", DEFAULT_LATTICE if options.lattice is None else options.lattice)
        return shapes.lattice(columns, rows, rate)
    spacing = options.spacing or float(
        f"{np.sqrt(np.prod(shapes.region_size(region, planar)) / DEFAULT_DEMES):.2g}"
    )
    return (shapes.plane_lattice if planar else shapes.earth_lattice)(region, spacing, rate)


def _with_migration(habitat: Habitat, options: Habitats) -> Habitat:
    if options.anisotropy:
        habitat = migration.anisotropic(habitat, options.anisotropy)
    for text in options.zone:
        (*centre, radius), factor = _change("zone", text, (3,), "10,10,4:0.2")
        habitat = migration.with_zone(habitat, np.array(centre), radius, factor)
    for text in options.barrier:
        habitat = migration.with_barrier(
            habitat, *_change("barrier", text, _POINT_PAIRS, "10.5,0,10.5,21:0.05")
        )
    for text in options.link:
        habitat = migration.with_link(habitat, *_change("link", text, (4,), "1,1,20,20:0.5"))
    return habitat


def build_habitat(options: Habitats, sheet: SampleSheet | None) -> tuple[Habitat, tuple[str, ...]]:
    """The habitat, and notes on it. Every row of `sheet` must have coordinates."""
    require_positive(options, "migration", "anisotropy", "spacing")
    habitat = _shape(options, sheet)
    if sheet is not None and sheet.planar != habitat.planar:
        kinds = {True: "x and y on a plane", False: "longitude and latitude"}
        raise InputError(
            f"its coordinates are {kinds[sheet.planar]}, and the habitat's are {kinds[habitat.planar]}.",
            file=sheet.source,
            hint="leave out --lattice, --line, --ring and --region to get a lattice that covers the sites.",
        )
    if options.land:
        habitat = shapes.on_land(habitat)
    if options.polygon is not None:
        habitat = shapes.within(habitat, _polygon(options.polygon))
    habitat = _with_migration(habitat, options)
    if not options.land:
        return habitat, ()
    pieces = habitat.pieces()
    inhabited = pieces if sheet is None else pieces[habitat.nearest(sheet.coordinates)]
    kept = pieces == np.bincount(inhabited).argmax()
    note = f"Left out {counted(int(np.sum(~kept)), 'deme')} on land that no migration reaches; see --link."
    return habitat.only(kept), () if kept.all() else (note,)
