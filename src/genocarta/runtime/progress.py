"""Progress of long work. The library reports it; only a display that someone installs shows it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class Display:
    """Shows nothing. The command line subclasses it."""

    def update(self, label: str, done: int, total: int | None) -> None:
        """`done` of `total` steps of the work called `label` are complete."""

    def finish(self, label: str) -> None:
        """The work called `label` has ended."""

    def notice(self, text: str) -> None:
        """Something the user is waiting for that has no steps."""


_displays = [Display()]


@contextmanager
def shown_on(display: Display) -> Iterator[None]:
    _displays.append(display)
    try:
        yield
    finally:
        _displays.remove(display)


def notice(text: str) -> None:
    _displays[-1].notice(text)


def track(steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield `steps`, reporting each as it completes."""
    display = _displays[-1]
    display.update(label, 0, total)
    try:
        for done, step in enumerate(steps, 1):
            yield step
            display.update(label, done, total)
    finally:
        display.finish(label)
