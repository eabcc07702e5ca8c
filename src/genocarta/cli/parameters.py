"""Click parameters from declared options."""

import re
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
            if spec.kind is not object
        ),
        click.Option(["--quiet"], is_flag=True, help="Print only warnings and errors."),
    ]


class Command(click.Command):
    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The example stays on one line, so that it can be copied."""
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text((self.help or "").replace("Example:", "\b\nExample:"))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Also takes a list of numbers with spaces between, as in --cutoffs 0.2 0.25 0.3."""
        lists = {name for each in self.params if each.metavar == "NUMBERS" for name in each.opts}
        words: list[str] = []
        for word in args:
            if len(words) > 1 and words[-2] in lists and re.fullmatch(r"[-+]?\.?\d[\d.,:eE+-]*", word):
                words[-1] += f",{word}"
            else:
                words.append(word)
        return super().parse_args(ctx, words)
