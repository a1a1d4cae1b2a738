"""`bnexplorer serve`."""

import argparse
import warnings
from pathlib import Path

from ..formats import FormatWarning
from .arguments import add_model_arguments, chosen_scene

SUMMARY = "start the explorer and open it in a browser; MODEL may be a folder of models and lessons"

DEFAULT_PORT = 5006
HIGHEST_PORT = 65535


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser, optional=True)
    parser.add_argument(
        "--port",
        type=_port,
        default=DEFAULT_PORT,
        metavar="N",
        help="the port to listen on (default: %(default)s)",
    )
    parser.add_argument(
        "--address",
        default="localhost",
        metavar="A",
        help="the address to listen on (default: %(default)s, which only this computer reaches)",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(arguments: argparse.Namespace) -> None:
    is_folder = arguments.model is not None and Path(arguments.model).is_dir()
    scene = (
        chosen_scene(arguments, saved_findings=True) if arguments.model and not is_folder else None
    )
    from ..ui.hosts.server import serve  # Panel takes seconds to import

    options = {
        "port": arguments.port,
        "address": arguments.address,
        "open_browser": not arguments.no_browser,
    }
    if is_folder:
        from ..ui.library import from_folder

        options["library"], skipped = from_folder(Path(arguments.model))
        for reason in skipped:
            warnings.warn(f"Not offered: {reason}", FormatWarning, stacklevel=1)
    serve(scene, **options)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"give a number from 0 to {HIGHEST_PORT}, not {text!r}")
    return int(text)
