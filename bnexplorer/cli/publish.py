"""`bnexplorer publish`."""

import argparse
from pathlib import Path

from .arguments import add_model_arguments, chosen_scene
from .findings import add_finding_options, with_typed_findings

SUMMARY = "write a live explorer that needs no server; MODEL may be a folder of models and lessons"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="one .html file, or a folder"
    )
    add_finding_options(parser)
    parser.add_argument(
        "--runtime", metavar="FOLDER", help="take Pyodide's files from here, and fetch nothing"
    )
    parser.set_defaults(may_keep="model")  # no page is a model, so it can replace none


def run(arguments: argparse.Namespace) -> None:
    is_folder = Path(arguments.model).is_dir()
    if is_folder and (arguments.evidence or arguments.do):
        arguments.usage_error("findings go with one model; in a folder, save them in a scene")
    model = (
        arguments.model
        if is_folder
        else with_typed_findings(chosen_scene(arguments, saved_findings=True), arguments)
    )
    from ..ui.hosts.published.publishing import publish  # Bokeh is slow to import

    publish(model, arguments.output, runtime=arguments.runtime)
