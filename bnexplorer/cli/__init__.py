"""The `bnexplorer` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import io
import os
import shlex
import sys
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

from ..engine.errors import BNExplorerError, Remedy
from ..formats import FormatWarning
from . import (
    convert,
    decide,
    draw,
    fit,
    info,
    judge,
    publish,
    query,
    report,
    scenarios,
    score,
    sensitivity,
    serve,
    simulate,
    track,
)
from .inputs import refuse_to_replace_inputs
from .printing import printable

COMMANDS = {
    "serve": serve,
    "publish": publish,
    "query": query,
    "score": score,
    "sensitivity": sensitivity,
    "scenarios": scenarios,
    "report": report,
    "decide": decide,
    "track": track,
    "fit": fit,
    "judge": judge,
    "simulate": simulate,
    "draw": draw,
    "convert": convert,
    "info": info,
}

FAILED = 1
# What a shell reports for a program that the signal stopped.
INTERRUPTED = 130
BROKEN_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and give its exit code. Wrong usage exits with 2, as argparse does."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = argparse.Namespace()
    try:
        try:
            arguments = _parser().parse_args(argv)
            with warnings.catch_warnings():
                warnings.simplefilter("always", FormatWarning)
                warnings.showwarning = partial(_show_warning, set())
                refuse_to_replace_inputs(arguments)
                arguments.run(arguments)
        finally:
            print(end="", flush=True)  # a closed pipe must show here, not as Python shuts down
    except BrokenPipeError:
        _discard_output()
        return BROKEN_PIPE
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        print(f"bnexplorer: error: {printable(_explain(error, arguments))}", file=sys.stderr)
        if isinstance(error, OSError) and sys.stdout and sys.stdout is sys.__stdout__:
            _discard_output()  # the disk may be full, and Python would try to flush again
        return FAILED
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bnexplorer",
        description="Explore discrete Bayesian networks.",
        epilog="Try: bnexplorer query asia -e xray=yes",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run, usage_error=command.error)
    return parser


class _Version(argparse.Action):
    """Looks the version up only when asked, which spares every other command a slow import."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"bnexplorer {version('bnexplorer')}")
        parser.exit()


def _show_warning(shown: set[str], message: Warning | str, *_: Any, **__: Any) -> None:
    if str(message) in shown:  # `fit` goes through its table again for the held-out figures
        return
    shown.add(str(message))
    for line in getattr(message, "lines", None) or [str(message)]:
        print(f"bnexplorer: warning: {printable(line)}", file=sys.stderr)


def _flag(arguments: argparse.Namespace, remedy: Remedy) -> str | None:
    """None for an option that this command lacks."""
    if remedy.option not in arguments:
        return None
    name = remedy.option.replace("_", "-")
    if remedy.value is False:
        return f"--no-{name}"
    return f"--{name}" if remedy.value is None else f"--{name} {shlex.quote(str(remedy.value))}"


def _explain(error: Exception, arguments: argparse.Namespace) -> str:
    if isinstance(error, BNExplorerError):
        return error.worded(partial(_flag, arguments))
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "The computer ran out of memory."
    if isinstance(error, ModuleNotFoundError):
        return f"{error}. Install bnexplorer with its dependencies."
    return f"Unexpected {type(error).__name__}: {error}"


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
