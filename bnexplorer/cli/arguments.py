"""Arguments that several commands take."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

from ..engine.errors import UnknownName
from ..engine.methods import EXACT, METHODS, parameters
from ..engine.model.composite import require_plain
from ..engine.model.learned_arcs import doubt_of_doing
from ..engine.model.network import Network
from ..engine.text.phrases import listed
from ..formats import load_scene
from ..formats.samples import find_sample
from ..scene import Scene
from . import classifier_options
from .printing import print_lines

MODEL_HELP = (
    "a network, counts, binary classifier or scene file, or the name of a sample such as asia"
)

_SIZE = r"(?i)\s*(\d+\.?\d*(?:e\d{1,2})?)\s*(?:([kmgt])(i?))?b?\s*"


def add_model_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument("model", metavar="MODEL", nargs="?" if optional else None, help=MODEL_HELP)
    classifier_options.add(parser)


def chosen_scene(arguments: argparse.Namespace, saved_findings: bool = False) -> Scene:
    """MODEL with its options applied. `.network()` gives the network."""
    binary = classifier_options.open_binary(arguments)
    return classifier_options.applied(
        binary or open_scene(arguments.model, saved_findings), arguments
    )


def network_as_cut(scene: Scene, quiet: bool = False) -> Network:
    """For the commands that work on rows. A scene's do() holds, and its findings do not."""
    lines = []
    if scene.interventions:
        forced = listed([f"{node} = {state}" for node, state in scene.interventions.items()])
        lines.append(f"Applied the scene's do({forced}).")
        lines += filter(None, [doubt_of_doing(scene.network(), scene.interventions)])
    if scene.findings:
        lines.append(f"Left out the scene's findings on {listed([*scene.findings])}.")
    print_lines([] if quiet else lines, sys.stderr)
    require_plain(scene.model)
    network = scene.network()
    return network.do(scene.interventions) if scene.interventions else network


def open_scene(argument: str, saved_findings: bool) -> Scene:
    """What is in the file so named or, if there can be no such file, the sample."""
    path = Path(argument)
    if path.suffix or path.name != argument or path.is_file():
        return load_scene(argument, saved_findings)
    try:
        return find_sample(argument).scene()
    except UnknownName as error:
        raise UnknownName(f"There is no file {argument!r}. {error}") from None


def add_method_options(parser: argparse.ArgumentParser, for_rows: bool = False) -> None:
    offered = [it for it in METHODS.values() if it.rows or not for_rows]
    parser.add_argument(
        "--method",
        choices=[it.name for it in offered],
        default=EXACT.name,
        help="any other than the default, exact, may be approximate",
    )
    taken = set()
    for method in offered:
        alike = [it.name for it in offered if it.parameters == method.parameters]
        group = parser.add_argument_group(f"with --method {' or '.join(alike)}")
        for it in method.parameters:
            if it.help and it.name not in taken and (it.for_rows or not for_rows):
                taken.add(it.name)
                is_size = it.name.startswith("memory")
                default = f"{it.default / 1e9:g}GB" if is_size else it.default
                group.add_argument(
                    _flag(it.name),
                    type=byte_count
                    if is_size
                    else _names
                    if it.default == ()
                    else type(it.default),
                    choices=it.choices or None,
                    metavar=None
                    if it.choices
                    else "SIZE"
                    if is_size
                    else "A,B"
                    if it.default == ()
                    else "N"
                    if isinstance(it.default, int)
                    else it.name[0].upper(),
                    help=f"{it.help} (default: {default})" if default != () else it.help,
                )


def method_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options given for the chosen method. One for another method is wrong usage."""
    given = {key: it for key in parameters() if (it := getattr(arguments, key, None)) is not None}
    for key in given:
        owners = [name for name, method in METHODS.items() if key in method.settings({})]
        if arguments.method not in owners:
            arguments.usage_error(f"{_flag(key)} needs --method {' or '.join(owners)}")
    return given


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def byte_count(text: str) -> int:
    """
    >>> byte_count("500MB"), byte_count("1.5 GiB"), byte_count("4096")
    (500000000, 1610612736, 4096)
    """
    match = re.fullmatch(_SIZE, text)
    if not match:
        raise argparse.ArgumentTypeError(f"give a size like 500MB or 4GB, not {text!r}")
    number, prefix, binary = match.groups()
    power = "kmgt".index(prefix.lower()) + 1 if prefix else 0
    return int(float(number) * (1024 if binary else 1000) ** power)
