"""The `genocarta` command."""

import gc
import inspect
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

import genocarta
from genocarta.cli.display import BarDisplay, LogDisplay
from genocarta.cli.parameters import Command, parameters
from genocarta.runtime.errors import InputError
from genocarta.runtime.options import (
    commands,
    comparisons,
    null,
    placing,
    simulation,
    stability,
    stratification,
)
from genocarta.runtime.options.base import Options
from genocarta.runtime.progress import Display, shown_on

BAD_INPUT = 2

COMMANDS: dict[str, type[Options]] = {
    "run": commands.RunOptions,
    "demo": commands.DemoOptions,
    "pca": commands.PcaOptions,
    "distance": commands.DistanceOptions,
    "mds": commands.MdsOptions,
    "compare": comparisons.CompareOptions,
    "mantel": comparisons.MantelOptions,
    "consensus": comparisons.ConsensusOptions,
    "sweep": stability.SweepOptions,
    "influence": stability.InfluenceOptions,
    "bootstrap": stability.BootstrapOptions,
    "null": null.NullOptions,
    "place": placing.PlaceOptions,
    "expect": simulation.ExpectOptions,
    "simulate": simulation.SimulateOptions,
    "stratification": stratification.StratificationOptions,
}


def _call(name: str, /, quiet: bool, **options: Any) -> None:
    display = Display() if quiet else BarDisplay() if sys.stderr.isatty() else LogDisplay()
    try:
        with shown_on(display):
            result = getattr(genocarta, name)(**options)
    except InputError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(BAD_INPUT)
    for warning in result.warnings:
        click.echo(f"warning: {warning}", err=True)
    if not quiet:
        click.echo(result.summary())
        out = Path(options["out"])
        click.echo(f"Report: {out / 'report.html'}" if options["figures"] else f"Results: {out}")


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrderOfUse, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(genocarta.__version__, prog_name="genocarta")
def main() -> None:
    """Draw genetic maps, and test how closely they match geography or each other.

    Start with: genocarta demo
    """


for _name, _options in COMMANDS.items():
    main.add_command(
        Command(
            _name,
            callback=partial(_call, _name),
            params=parameters(_options, default_out=f"genocarta-{_name}"),
            help=inspect.getdoc(_options),
        )
    )


def start() -> None:
    """Run `main` in a process tuned for one short job."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Our own threads do the work; idle BLAS ones would spin.
    gc.set_threshold(200_000)  # Importing numba makes many objects and no garbage.
    try:
        main()
    finally:
        gc.freeze()  # The exit need not trace them either.
