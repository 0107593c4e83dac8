"""How every command speaks: results on standard output; progress, warnings and errors on standard error."""

import dataclasses
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
lazy from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]


def report(result: Any, text: str, *, as_json: bool) -> None:
    """Print `text`, or `result`, a dataclass or a dict, as JSON."""
    if as_json:
        is_record = dataclasses.is_dataclass(result) and not isinstance(result, type)
        text = json.dumps(dataclasses.asdict(result) if is_record else result, default=str)
    if text:
        print(text)


def complain(kind: str, message: object) -> None:
    print(f"{kind}: {message}", file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A callback for (done, total), or None when standard error is not a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
