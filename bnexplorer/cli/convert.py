"""`bnexplorer convert`."""

import argparse
import warnings

from ..engine.classifier import Counts, NaiveBayes, Smoothing
from ..engine.model.composite import graph_of, regraphed
from ..formats import WRITABLE, FormatWarning, save_scene
from ..formats.files import plain_name
from ..scene import AnyNetwork, Scene
from .arguments import add_model_arguments, chosen_scene
from .inputs import replaces, would_lose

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
    parser.set_defaults(may_keep="model")


def run(arguments: argparse.Namespace) -> None:
    if bool(arguments.output) == bool(arguments.named):
        arguments.usage_error("name one file to write, as in: convert asia asia.xdsl")
    from ..formats.sleipnir import save_classifier, save_counts

    scene, output = (
        chosen_scene(arguments, saved_findings=True),
        arguments.output or arguments.named,
    )
    model, name = scene.model, plain_name(output)
    if replaces(arguments, "model") and not name.endswith(".json"):
        raise would_lose(arguments)
    if (scene.interventions or scene.findings) and not name.endswith(WRITABLE):
        warnings.warn("This format holds no findings and no do().", FormatWarning, stacklevel=1)
    if name.endswith(".bin"):
        save_classifier(
            NaiveBayes.from_network(scene.plain_network())
            if isinstance(model, AnyNetwork)
            else scene.query.smoothing.classifier(model),
            output,
        )
    elif name.endswith((".txt", ".tsv", ".counts")) and isinstance(model, Counts):
        if scene.query.smoothing != Smoothing():
            arguments.usage_error(
                "a counts file holds no smoothing or defaults; write .bin instead"
            )
        save_counts(model, output)
    else:
        save_scene(_as_saved(scene, arguments.model, output), output)


def _as_saved(scene: Scene, source: str, output: str) -> Scene:
    """Where only a network is written, it takes a scene's title and its cards' places."""
    if not plain_name(source).endswith((".json", ".toml")):
        return Scene(scene.whole()).changed(findings=scene.findings)
    if plain_name(output).endswith(".json"):
        return scene
    network = scene.whole()
    if scene.view.positions:
        from ..drawing.diagram import diagram  # networkx is slow to import
        from ..scene.editing import as_placed

        network = as_placed(scene, diagram(scene.network()).corners(scene.network()))
    names = {
        "name": scene.title or network.name,
        "description": scene.description or network.description,
    }
    network = regraphed(network, graph_of(network).replace(**names))
    return Scene(network).changed(findings=scene.findings, interventions=scene.interventions)
