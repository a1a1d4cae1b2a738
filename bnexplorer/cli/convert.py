"""`bnexplorer convert`."""

import argparse

from ..engine.classifier import Counts, NaiveBayes, Smoothing
from ..engine.network import Network
from ..formats import save_with_findings
from ..formats.files import plain_name
from .arguments import add_model_arguments, chosen_scene

SUMMARY = "write a model in another format"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    parser.add_argument(
        "output",
        metavar="OUT",
        nargs="?",
        help="the file to write: .bif, .xmlbif, .net, .xdsl or .json; for a classifier also "
        ".bin, and for counts .txt; with or without .gz",
    )
    parser.add_argument("-o", "--output", dest="named", metavar="OUT", help="the same")


def run(arguments: argparse.Namespace) -> None:
    if bool(arguments.output) == bool(arguments.named):
        arguments.usage_error("name one file to write, as in: convert asia asia.xdsl")
    from ..formats.sleipnir import save_classifier, save_counts

    scene, output = (
        chosen_scene(arguments, saved_findings=True),
        arguments.output or arguments.named,
    )
    model, name = scene.model, plain_name(output)
    if name.endswith(".bin"):
        save_classifier(
            NaiveBayes.from_network(model)
            if isinstance(model, Network)
            else scene.smoothing.classifier(model),
            output,
        )
    elif name.endswith((".txt", ".tsv", ".counts")) and isinstance(model, Counts):
        if scene.smoothing != Smoothing():
            arguments.usage_error(
                "a counts file holds no smoothing or defaults; write .bin instead"
            )
        save_counts(model, output)
    else:
        save_with_findings(scene.network(), scene.findings, output)
