"""`bnexplorer serve`."""

import argparse
import os
import re
from functools import partial
from pathlib import Path

from .arguments import add_model_arguments, chosen_scene

SUMMARY = "start the explorer and open it in a browser; MODEL may be a folder of models and lessons"

DEFAULT_PORT = 5006
HIGHEST_PORT = 65535
MOST_PROCESSES = 64
PASSWORD_VARIABLE = "BNEXPLORER_PASSWORD"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser, optional=True)
    parser.add_argument(
        "--port",
        type=partial(_whole_number, 0, HIGHEST_PORT),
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
    parser.add_argument(
        "--password",
        type=_password,
        default=os.environ.get(PASSWORD_VARIABLE),
        metavar="WORD",
        help=f"ask visitors for this; {PASSWORD_VARIABLE} keeps it out of the list of processes",
    )
    parser.add_argument(
        "--processes",
        type=partial(_whole_number, 1, MOST_PROCESSES),
        default=1,
        metavar="N",
        help="how many processes share the visitors (default: %(default)s)",
    )
    parser.add_argument(
        "--public-url",
        type=_url,
        metavar="URL",
        help="behind a proxy, the address that visitors use, such as https://example.org/course/",
    )
    parser.add_argument(
        "--memory",
        type=_gigabytes,
        metavar="GB",
        help="heavy work waits or is refused past this (default: 2, or 1 for each process)",
    )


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
    } | {key: getattr(arguments, key) for key in ("password", "processes", "public_url", "memory")}
    if is_folder:
        from ..ui.library import from_folder, warn_of

        options["library"], skipped = from_folder(Path(arguments.model))
        warn_of(skipped)
    serve(scene, **options)


def _whole_number(lowest: int, highest: int, text: str) -> int:
    if not (text.isdecimal() and lowest <= int(text[:9]) <= highest):
        raise argparse.ArgumentTypeError(f"give a number from {lowest} to {highest}, not {text!r}")
    return int(text)


def _password(text: str) -> str:
    if not text:  # as from a variable that is not set, which must not leave the server open
        raise argparse.ArgumentTypeError("the password is empty")
    return text


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.-]+(:\d{1,5})?(/[\w~-]+)*/?", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"give one like https://example.org/course/, not {text!r}")
    return text


def _gigabytes(text: str) -> float:
    if not (found := re.fullmatch(r"(\d*\.?\d+) ?(GB?)?", text, re.I)) or float(found[1]) < 0.3:
        raise argparse.ArgumentTypeError(f"give gigabytes, from 0.3 up, not {text!r}")
    return float(found[1]) * 1e9
