"""Progress on standard error."""

import sys
import time
from typing import TYPE_CHECKING

from genocarta.runtime.progress import Display

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

#: Work that ends sooner shows nothing.
PATIENCE_SECONDS = 0.5
LOG_INTERVAL_SECONDS = 10


class LogDisplay(Display):
    """For a file or a pipe: a plain line now and then."""

    def __init__(self) -> None:
        self._said: set[str] = set()
        self._last_line = time.monotonic()

    def update(self, label: str, done: int, total: int | None) -> None:
        if done and time.monotonic() - self._last_line > LOG_INTERVAL_SECONDS:
            self._last_line = time.monotonic()
            print(f"{label}: {f'{done / total:.0%}' if total else f'step {done}'}", file=sys.stderr)

    def notice(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            print(text, file=sys.stderr)


class BarDisplay(LogDisplay):
    """For a terminal: a bar for each piece of work that keeps the user waiting."""

    def __init__(self) -> None:
        super().__init__()
        self._started: dict[str, float] = {}
        self._tasks: dict[str, TaskID] = {}
        self._bars: Progress | None = None

    def _start_bars(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
        )
        bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        bars.start()
        return bars

    def update(self, label: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if now - self._started.setdefault(label, now) < PATIENCE_SECONDS:
            return
        self._bars = self._bars or self._start_bars()
        if label not in self._tasks:
            self._tasks[label] = self._bars.add_task(label, total=total)
        self._bars.update(self._tasks[label], completed=done)

    def finish(self, label: str) -> None:
        self._started.pop(label, None)
        if self._bars and label in self._tasks:
            self._bars.remove_task(self._tasks.pop(label))
            if not self._tasks:
                self._bars.stop()
                self._bars = None
