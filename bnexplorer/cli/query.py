"""`bnexplorer query`."""

import argparse

from ..engine.analysis.interventions import with_interventions_named
from ..engine.errors import ImpossibleEvidence
from ..engine.methods import infer
from .arguments import (
    add_method_options,
    add_model_arguments,
    chosen_scene,
    method_settings,
)
from .findings import add_finding_options, with_typed_findings
from .report import as_json, as_text

SUMMARY = "print the beliefs of every node, given findings"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_finding_options(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every digit")
    add_method_options(parser)


def run(arguments: argparse.Namespace) -> None:
    settings = method_settings(arguments)
    scene = with_typed_findings(chosen_scene(arguments), arguments)
    network, evidence, interventions = scene.network(), scene.findings, scene.interventions
    try:
        beliefs = infer(cut := network.do(interventions), evidence, arguments.method, **settings)
    except ImpossibleEvidence as error:
        raise with_interventions_named(error, cut, evidence, interventions) from None
    print(as_json(beliefs) if arguments.json else as_text(beliefs, evidence, interventions))
