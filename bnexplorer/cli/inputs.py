"""No command writes over a file that it reads, unless all that is in it survives."""

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

from ..engine.errors import InvalidArgument
from .table_output import STANDARD_STREAM

_MODEL_FILES = ("model", "alphas", "fallback", "zeros", "datasets")


def refuse_to_replace_inputs(arguments: argparse.Namespace) -> None:
    """A command that may keep all of an input names it in `may_keep`, and checks it itself."""
    for key in (*_MODEL_FILES, "cases"):
        if key != getattr(arguments, "may_keep", None) and replaces(arguments, key):
            raise would_lose(arguments)


def replaces(arguments: argparse.Namespace, key: str) -> bool:
    """Whether the output is this input under any name, or a file in its folder."""
    source, output = getattr(arguments, key, None), _output(arguments)
    if source is None or output is None or not output.is_file():
        return False
    with suppress(OSError, ValueError, AttributeError):
        if source == STANDARD_STREAM:
            return os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
        if Path(source).is_dir():
            return Path(source).resolve() in output.resolve().parents
        return output.samefile(source)
    return False


def would_lose(arguments: argparse.Namespace) -> InvalidArgument:
    return InvalidArgument(
        f"{_output(arguments)} is an input too, and writing to it would lose some of what it "
        "holds. Name another file for the output."
    )


def _output(arguments: argparse.Namespace) -> Path | None:
    name = getattr(arguments, "output", None) or getattr(arguments, "named", None)
    return Path(name) if name and name != STANDARD_STREAM else None
