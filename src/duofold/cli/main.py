"""The `duofold` program."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from functools import cache, partial
from importlib import import_module
lazy from importlib.metadata import version

import typer

from duofold.cli.reporting import complain
from duofold.errors import DuofoldError

# Each is a function of that name in a module of that name.
COMMANDS = [
    "render",
    "studio",
    "check",
    "extract",
    "calibrate",
    "compare",
    "recover",
]
_ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


def _version(asked: bool) -> None:
    if asked:
        print(f"duofold {version('duofold')}")
        raise typer.Exit


def build_app(names: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)

    @app.callback(context_settings={"help_option_names": ["-h", "--help"]})
    def duofold(_: bool = typer.Option(False, "--version", callback=_version, help="Show the version.")) -> None:
        """Turn a screenshot or screen recording into a film of a foldable phone opening."""

    for name in names:
        app.command(name)(getattr(import_module(f"duofold.cli.{name}"), name))
    return app


def _interrupt(*_: object) -> None:
    """End as Ctrl-C does, removing unfinished files. A closing terminal signals twice, so the rest are dropped."""
    for number in _ENDING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    # The matrices here are small, and OpenBLAS's idle threads would spin on the cores that the encoder needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or Python would search every loaded module for garbage on its way out
    for number in _ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as nohup leaves SIGHUP
            signal.signal(number, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows has a code page, which lacks most characters
        sys.stdout.reconfigure(errors="backslashreplace")
    warn_once = cache(partial(complain, "warning"))  # a page opens its pictures again for its poster and its switches
    warnings.showwarning = lambda message, *_, **__: warn_once(str(message))
    named = [name for name in COMMANDS if name in sys.argv[1:2]]
    try:
        app = build_app(named or COMMANDS)
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="duofold", standalone_mode=False))
    except typer.TyperException as error:
        complain("error", f"{error.format_message()}\nSee {' '.join(['duofold', *named])} --help")
        sys.exit(2)
    except DuofoldError as error:
        complain("error", error)
        sys.exit(2)
    except MemoryError:
        complain("error", "the machine ran out of memory; choose a smaller --size or a smaller picture")
        sys.exit(2)
