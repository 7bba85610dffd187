"""Progress bars for long work. They draw nothing when the output is not a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from readback.monitor import Monitor, Progress


@contextmanager
def bars() -> Iterator[Monitor]:
    from rich import progress as rich
    from rich.console import Console
    from rich.markup import escape

    console = Console(stderr=True)
    display = rich.Progress(console=console, disable=not console.is_terminal)
    tasks: dict[str, rich.TaskID] = {}

    def show(now: Progress) -> None:
        if now.step == "waiting":
            click.echo(f"This course is in use by {now.subject}. Waiting for it to end.", err=True)
            return
        label = f"{now.step.capitalize()} {now.subject}".strip()
        if label not in tasks:
            display.start()
            tasks[label] = display.add_task(escape(label), total=now.total)
        display.update(tasks[label], completed=now.done)

    try:
        yield Monitor(show)
    finally:
        if tasks and console.is_terminal:
            display.stop()
