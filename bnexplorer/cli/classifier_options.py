"""The options that turn counts or a binary model into the classifier wanted."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..engine.classifier import Counts, NaiveBayes
from ..engine.smoothing import RULES
from ..formats.files import read_bytes
from ..scene import Scene

_FOR_COUNTS = ("alpha", "pseudocounts", "rule", "alphas", "fallback")
_FOR_BOTH = ("zeros", "datasets")


def add(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("if MODEL is counts")
    group.add_argument(
        "--alpha", type=float, metavar="A", help="the weight of the uniform prior (default: 0)"
    )
    group.add_argument(
        "--pseudocounts",
        type=float,
        metavar="P",
        help="the weight of each row's counts (default: their total)",
    )
    group.add_argument("--rule", choices=RULES, help="the smoothing formula (default: blend)")
    group.add_argument("--alphas", metavar="FILE", help="lines of NODE, ALPHA")
    group.add_argument("--fallback", metavar="FILE", help="a model to take sparse rows from")
    group = parser.add_argument_group("if MODEL is counts or a binary model")
    group.add_argument("--zeros", metavar="FILE", help="lines of NODE, DEFAULT VALUE")
    group.add_argument(
        "--datasets", metavar="FILE", help="lines of INDEX, NODE: the nodes' names and order"
    )
    group.add_argument("--context", metavar="ID", help="which model of a binary file with several")


def open_binary(arguments: argparse.Namespace) -> Scene | None:
    """MODEL, if it is a binary one, which takes its names and context as it is read."""
    if not arguments.model.lower().removesuffix(".gz").endswith(".bin"):
        if arguments.context is not None:
            arguments.usage_error("--context needs a binary model, whose name ends in .bin")
        return None
    from ..formats.sleipnir import load_classifier
    from ..formats.sleipnir.side_files import load_datasets

    names = load_datasets(arguments.datasets) if arguments.datasets else None
    model = load_classifier(arguments.model, names, arguments.context)
    return Scene(model).changed(title=Path(arguments.model).name)


def applied(scene: Scene, arguments: argparse.Namespace) -> Scene:
    given = {
        key: it for key in _FOR_COUNTS + _FOR_BOTH if (it := getattr(arguments, key)) is not None
    }
    if not given:
        return scene
    from ..formats.sleipnir import read_fallback
    from ..formats.sleipnir.side_files import load_alphas, load_datasets, load_zeros

    model = scene.model
    for key in given:
        if not isinstance(model, Counts if key in _FOR_COUNTS else Counts | NaiveBayes):
            kinds = "counts" if key in _FOR_COUNTS else "counts or a binary model"
            arguments.usage_error(f"--{key} needs {kinds} as MODEL")
    assert isinstance(model, Counts | NaiveBayes)
    if given.pop("datasets", None) and isinstance(model, Counts):
        model = model.reordered(load_datasets(arguments.datasets))
    settings: dict[str, Any] = given
    if "alphas" in given:
        settings["alphas"] = load_alphas(arguments.alphas)
    if "fallback" in given:
        path = arguments.fallback
        settings["fallback"] = read_fallback(read_bytes(path), path, model.names)
    if given.pop("zeros", None):
        settings["defaults"] = load_zeros(arguments.zeros)
    smoothing = replace(scene.query.smoothing, **settings)
    return scene.changed(model=model, sample="").with_smoothing(smoothing)
