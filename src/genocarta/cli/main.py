"""The `genocarta` command."""

import gc
import inspect
import os
import signal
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

BAD_INPUT, INTERRUPTED = 2, 130

COMMANDS: dict[str, tuple[type[Options], str]] = {
    "run": (commands.RunOptions, "The main job: genotypes and a sheet to a tested map."),
    "demo": (commands.DemoOptions, "The main job on simulated data."),
    "pca": (commands.PcaOptions, "Principal components."),
    "distance": (commands.DistanceOptions, "Genetic distances."),
    "mds": (commands.MdsOptions, "Classical MDS of genotypes or distances."),
    "compare": (comparisons.CompareOptions, "Test a map against geography or another map."),
    "mantel": (comparisons.MantelOptions, "Test distances against geography or other distances."),
    "consensus": (comparisons.ConsensusOptions, "The map that several maps agree on."),
    "sweep": (stability.SweepOptions, "The match at each cut-off on sample quality."),
    "influence": (stability.InfluenceOptions, "The match without each group."),
    "bootstrap": (stability.BootstrapOptions, "Intervals and ellipses from resampled loci."),
    "null": (null.NullOptions, "Which PCs are more than distance alone."),
    "place": (placing.PlaceOptions, "Put new samples on a saved map."),
    "expect": (simulation.ExpectOptions, "The PCs that distance alone would give at your sites."),
    "simulate": (simulation.SimulateOptions, "Genotypes from a stepping-stone habitat."),
    "stratification": (stratification.StratificationOptions, "How many PCs an association test needs."),
}


def _call(name: str, /, quiet: bool, **options: Any) -> None:
    display = Display() if quiet else BarDisplay() if sys.stderr.isatty() else LogDisplay()
    try:
        with shown_on(display):
            result = getattr(genocarta, name)(**options)
    except InputError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(BAD_INPUT)
    except MemoryError:
        click.echo("error: there is not enough memory.\nhint: lower --memory or --threads.", err=True)
        sys.exit(1)
    except KeyboardInterrupt:
        click.echo("Stopped. Nothing was written.", err=True)
        os._exit(INTERRUPTED)  # A plain exit would wait for every thread to finish its piece of work.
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


for _name, (_options, _summary) in COMMANDS.items():
    main.add_command(
        Command(
            _name,
            callback=partial(_call, _name),
            params=parameters(_options, default_out=f"genocarta-{_name}"),
            help=inspect.getdoc(_options),
            short_help=_summary,
        )
    )


def start() -> None:
    """Run `main` in a process tuned for one short job."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Our own threads do the work; idle BLAS ones would spin.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that a kill, too, clears up.
    gc.set_threshold(200_000)  # Importing numba makes many objects and no garbage.
    try:
        main()
    finally:
        gc.freeze()  # The exit need not trace them either.
