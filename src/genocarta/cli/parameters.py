"""Click parameters from declared options."""

from dataclasses import MISSING
from pathlib import Path
from typing import Any

import click

from genocarta.runtime.options.base import Options, Spec, declared, flag


def _parameter(name: str, default: Any, spec: Spec) -> click.Parameter:
    if spec.positional:
        return click.Argument([name], nargs=-1 if spec.many else 1, required=True)
    if spec.kind is bool:
        switch = f"{flag(name)}/{flag('no_' + name)}" if name == "figures" or default else flag(name)
        return click.Option(
            [switch], is_flag=True, default=default, help=spec.help, show_default="/" in switch
        )
    defaults = {} if default is MISSING or spec.many else {"default": default}
    return click.Option(
        [flag(name)],
        type=click.Choice(spec.choices) if spec.choices else str if spec.kind is Path else spec.kind,
        required=default is MISSING,
        multiple=spec.many,
        metavar=spec.metavar,
        help=spec.help,
        show_default=True,
        **defaults,
    )


def parameters(options: type[Options], default_out: str) -> list[click.Parameter]:
    return [
        *(
            _parameter(name, default_out if name == "out" else default, spec)
            for name, default, spec in declared(options)
        ),
        click.Option(["--quiet"], is_flag=True, help="Print only warnings and errors."),
    ]
