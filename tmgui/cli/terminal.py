"""Messages and progress bars, all on standard error."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import typer

from tmgui.core.progress import Progress, Step, quiet


def say(*lines: object) -> None:
    for line in lines:
        # A file's name may hold a line break or a terminal's escape code.
        print("".join(c if c.isprintable() else repr(c)[1:-1] for c in str(line)), file=sys.stderr)


def finish(failures: Sequence[object]) -> None:
    """One line for each file that failed, and then exit status 1."""
    say(*(f"tmgui: {failure}" for failure in failures))
    if failures:
        raise typer.Exit(1)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield quiet
        return
    from rich import progress as bars
    from rich.console import Console

    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )
    tasks: dict[str, bars.TaskID] = {}

    def show(step: Step) -> None:
        if step.stage not in tasks:
            for stage in list(tasks):
                display.remove_task(tasks.pop(stage))
            tasks[step.stage] = display.add_task(step.stage, total=step.total or None)
        display.update(tasks[step.stage], completed=step.done, total=step.total or None)

    with display:
        yield show
