"""What every public function has in common: checked options, threads, provenance and an output folder."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import MISSING
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

from genocarta.api.report import write_report
from genocarta.api.result import Result
from genocarta.io.output import OutputFolder
from genocarta.runtime.cluster import cluster_at
from genocarta.runtime.options.base import Spec, declared
from genocarta.runtime.options.groups import Common
from genocarta.runtime.provenance import Provenance
from genocarta.runtime.resources import parse_memory, using

O = TypeVar("O", bound=Common)  # noqa: E741
R = TypeVar("R", bound=Result)

#: Names that a user's own files often have. A clash with one is refused before the work, not after.
_USUAL_OUTPUTS = ("summary.json", "samples.tsv")


def _signature(options: type[Common]) -> inspect.Signature:
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.POSITIONAL_OR_KEYWORD
            if spec.positional or default is MISSING
            else inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if spec.positional or default is MISSING else default,
        )
        for name, default, spec in sorted(declared(options), key=lambda entry: not entry[2].positional)
    ]
    return inspect.Signature(sorted(parameters, key=lambda parameter: parameter.kind))


def _parameter_docs(options: type[Common]) -> str:
    def kind(spec: Spec) -> str:
        plain = "path or value" if spec.kind is Path else spec.kind.__name__
        return " | ".join(map(repr, spec.choices)) or plain

    entries = [
        f"{name} : {kind(spec)}{', or a list of them' * spec.many}\n    {spec.help}"
        for name, _, spec in declared(options)
    ]
    return "\n".join(["Parameters", "----------", *entries])


@contextmanager
def _resources(options: Common) -> Iterator[None]:
    memory = getattr(options, "memory", None)
    limit = None if memory is None else parse_memory(memory)
    with (
        cluster_at(getattr(options, "scheduler", None), getattr(options, "client", None)) as cluster,
        using(options.threads, limit, cluster),
    ):
        yield


def command(options: type[O]) -> Callable[[Callable[[O, Provenance], R]], Callable[..., R]]:
    """Make a public function, with a keyword for each of `options`, out of one that does the work."""
    signature = _signature(options)

    def decorate(work: Callable[[O, Provenance], R]) -> Callable[..., R]:
        @wraps(work)
        def public(*arguments: Any, **keywords: Any) -> R:
            chosen = options(**signature.bind(*arguments, **keywords).arguments)
            provenance = Provenance.capture(work.__name__, chosen)
            inputs = [Path(each.path) for each in provenance.inputs]
            folder = None if chosen.out is None else OutputFolder(chosen.out, inputs, _USUAL_OUTPUTS)
            with _resources(chosen):
                result = work(chosen, provenance)
                if folder:
                    with folder.writing() as stage:
                        result.write_data(stage)
                        if chosen.figures:
                            write_report(result, stage)
            return result

        public.__signature__ = signature  # type: ignore[attr-defined]
        public.__doc__ = f"{inspect.getdoc(work)}\n\n{_parameter_docs(options)}"
        return public

    return decorate
