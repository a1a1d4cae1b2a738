"""Classifiers and their counts to and from files."""

import os
from collections.abc import Sequence
from typing import Any

from ...engine.classifier import Counts, NaiveBayes
from ...engine.errors import InvalidArgument
from .. import read_model
from ..files import FilePath, plain_name, read_bytes, read_named, write_file
from . import binary
from .counts import write_counts


def load_classifier(
    path: FilePath, names: Sequence[str] | None = None, context: str | None = None
) -> NaiveBayes:
    """A binary model, whose data nodes are x0, x1, ... unless named.

    Of a file with several models, `context` gives the ID of the one wanted.
    """
    return read_named(lambda data: binary.read(data, names, context), read_bytes(path), path)


def load_classifiers(path: FilePath, names: Sequence[str] | None = None) -> list[NaiveBayes]:
    """All the models in a file of Counter's: the global one, then its contexts."""
    return read_named(lambda data: binary.read_all(data, names), read_bytes(path), path)


def save_classifier(model: NaiveBayes | Sequence[NaiveBayes], path: FilePath) -> None:
    """A binary model, which holds no names. A list is written as Counter writes one."""
    write_file(path, binary.write_models(model))


def save_counts(counts: Counts, path: FilePath) -> None:
    if not isinstance(counts, Counts):
        raise InvalidArgument(f"save_counts takes counts and then a path, not {counts!r} first.")
    write_file(path, write_counts(counts))


def read_fallback(data: bytes, path: FilePath, names: Sequence[str]) -> Counts | NaiveBayes:
    """From any model's file. Of a binary one it is the first model, with `names` in order."""
    if plain_name(path).endswith(".bin"):
        return read_named(lambda data: binary.read_all(data, names)[0], data, path)
    model: Any = read_model(data, os.fspath(path))
    return model if isinstance(model, Counts | NaiveBayes) else NaiveBayes.from_network(model)
