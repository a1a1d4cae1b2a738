"""Models to and from files. A file's suffix chooses the module that reads or writes it."""

import os
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from ..engine.classifier import Counts
from ..engine.decisions.model import DecisionNetwork
from ..engine.errors import FormatError, InvalidArgument
from ..engine.model.composite import Composite, graph_of
from ..engine.temporal.model import DynamicNetwork
from ..engine.text.phrases import listed
from ..scene import AnyNetwork, Model, Scene
from ..scene.parts import Origin, Query
from . import limits
from .files import (
    PARQUET_SUFFIXES,
    FilePath,
    check_readable,
    check_size,
    plain_name,
    read_bytes,
    read_named,
    write_file,
)
from .parsing.reading import FormatWarning, Parsed

__all__ = [
    "SUFFIXES",
    "WRITABLE",
    "FormatWarning",
    "holds_cases",
    "load",
    "load_counts",
    "load_model",
    "load_scene",
    "read_model",
    "read_scene",
    "save",
    "save_scene",
    "write_network",
]

_COUNTS = "sleipnir.counts"
_MODULES = {
    ".bif": "networks.bif",
    ".xmlbif": "networks.xmlbif",
    ".bifxml": "networks.xmlbif",
    ".xbif": "networks.xmlbif",
    ".xml": "networks.xmlbif",
    ".net": "networks.hugin",
    ".hugin": "networks.hugin",
    ".xdsl": "networks.xdsl",
    ".dne": "networks.netica",
    ".dnet": "networks.netica",
    ".dsc": "networks.dsc",
    ".uai": "networks.uai",
    ".json": "scenes",
    ".bin": "sleipnir.binary",
    ".counts": _COUNTS,
    ".csv": _COUNTS,
    ".tsv": _COUNTS,
    ".txt": _COUNTS,
}
"""Each module has `read(bytes)`, which gives a model or a `Parsed`."""

_WRITERS = (
    "networks.bif",
    "networks.xmlbif",
    "networks.hugin",
    "networks.xdsl",
    "networks.netica",
    "scenes",
)
WRITABLE = tuple(suffix for suffix, module in _MODULES.items() if module in _WRITERS)
"""The suffixes whose modules have `write(network) -> bytes` too."""

_HOLDERS: dict[type, tuple[str, tuple[str, ...]]] = {
    DecisionNetwork: ("decisions or utilities", (".xdsl", ".net", ".xmlbif", ".dne", ".json")),
    DynamicNetwork: ("time slices", (".xdsl", ".json")),
}
_UNREAD = {
    ".neta": "Netica can save and open a network as .dne",
    ".hkb": "Hugin can save and open a network as .net",
    ".oobn": "Hugin can save and open a network as .net",
    ".dsl": "GeNIe can save and open a network as .xdsl",
    ".rds": "In R, bnlearn has write.bif and read.bif",
    ".rda": "In R, bnlearn has write.bif and read.bif",
}

_GZIP = ".gz"
_LEAD = b"\xef\xbb\xbf \t\r\n"
_SCENE, _LESSON, _UAI, _EVIDENCE = ".json", ".toml", ".uai", ".evid"
_CASES = (".xlsx", *PARQUET_SUFFIXES, ".cas", ".arff", ".dat", ".data")
_COUNTED = tuple(suffix for suffix in WRITABLE if suffix not in (".bif", _SCENE))
"""The formats whose readers limit the number of tags or statements."""
_CASES_OR_COUNTS = (".csv", ".tsv", ".txt")
SUFFIXES = (*_MODULES, _LESSON, _GZIP)
"""The last suffixes of the files that `read_scene` takes."""

_Model = TypeVar("_Model")


def load(path: FilePath) -> Any:
    """The Network, DecisionNetwork or DynamicNetwork in a file, plain or gzipped."""
    model = load_model(path)
    if not isinstance(model, AnyNetwork):
        held, function = (
            ("counts", "counts") if isinstance(model, Counts) else ("a classifier", "classifier")
        )
        raise FormatError(f"{os.fspath(path)} holds {held}, not a network. Use load_{function}.")
    return model


def load_counts(path: FilePath, order: Iterable[str] | None = None) -> Counts:
    """The counts in a file of any name. `order` lists the nodes, if not as the file does."""
    counts = _read(_module(_COUNTS).read, read_bytes(path), os.fspath(path))
    return counts if order is None else counts.reordered(order)


def load_model(path: FilePath) -> Model:
    """The network, the counts or the classifier in a file."""
    return read_model(read_bytes(path), os.fspath(path))


def read_model(data: bytes, filename: str) -> Model:
    """The model in the bytes of a file so named, such as an upload."""
    content = _content(data, filename)
    return content.network if isinstance(content, Parsed) else content


def holds_cases(data: bytes, filename: str) -> bool:
    """Whether a file is a table of cases, which shares some suffixes with counts."""
    name = plain_name(filename)
    if name.endswith(_CASES_OR_COUNTS):
        return not read_named(_module("sleipnir.lines").is_laid_out_as_counts, data, filename)
    return name.endswith(_CASES)


def load_scene(path: FilePath, saved_findings: bool = True) -> Scene:
    """A saved scene, the start of a lesson, or a fresh scene of any model.

    `saved_findings` says whether to apply those that another program saved, in the file or in an
    .evid file beside it. A scene or a lesson always keeps its own.
    """
    data, filename = read_bytes(path), os.fspath(path)
    beside = _evidence_beside(filename) if saved_findings else None
    return read_scene(data, filename, saved_findings, read_bytes(beside) if beside else None)


def read_scene(
    data: bytes, filename: str, saved_findings: bool = True, evidence: bytes | None = None
) -> Scene:
    """As `load_scene`, for bytes. `evidence` is the content of a UAI model's .evid file."""
    name, title = plain_name(filename), Path(filename).name
    if evidence is not None and not name.endswith(_UAI):
        raise InvalidArgument(f"An {_EVIDENCE} file goes with a {_UAI} model, not with {title}.")
    if name.endswith(_SCENE):
        return _read(_module("scenes").read_scene, data, filename)
    if name.endswith(_LESSON):
        lesson = _read(_module("scenes.lessons").read_lesson, data, filename)
        if lesson.warning:
            warnings.warn(f"{filename}: {lesson.warning}", FormatWarning, stacklevel=3)
        return lesson.scene(0)
    content = _content(data, filename)
    if not isinstance(content, Parsed):
        return Scene(content).changed(title=title)
    network, findings, remarks = content.upright(), content.findings, [*content.remarks]
    if evidence is not None and saved_findings:
        read = partial(_module("networks.uai").read_evidence, network=network)
        case = _read(read, evidence, f"{filename}, in its {_EVIDENCE} file")
        findings, remarks = case.findings, [*remarks, *case.remarks]
    if early := _premature(network, findings):
        findings = {name: it for name, it in findings.items() if name not in early}
        remarks.append(
            f"The saved findings on {listed(early)} follow from an open decision, and are left out."
        )
    description = " ".join([*remarks, network.description]).strip() if remarks else ""
    origin = Origin(title, description, warning=" ".join(remarks))
    query = Query(findings if saved_findings else {})
    return Scene(network, query, origin=origin).changed(scenarios=content.scenarios)


def save(network: AnyNetwork, path: FilePath) -> None:
    """Write a network, gzipped if the name ends in .gz. On failure the old file is untouched."""
    if not isinstance(network, AnyNetwork):
        raise InvalidArgument(f"save takes a network and then a path, not {network!r} first.")
    write_file(path, write_network(network, os.fspath(path)))


def save_scene(scene: Scene, path: FilePath) -> None:
    """As `save`. Only .json holds a scene, so other formats get what fits, and warn of the rest."""
    if plain_name(path).endswith(_SCENE):
        write_file(path, _module("scenes").write_scene(scene))
        return
    model = scene.whole()
    if scene.interventions and isinstance(model, Composite):
        raise FormatError(f"Only {_SCENE} holds this model with its do().")
    save(model if isinstance(model, Composite) else model.do(scene.interventions), path)
    remarks = [f"The saved findings are left out, as only {_SCENE} holds them."] * bool(
        scene.findings
    )
    if scene.view.scenarios:
        remarks.append(f"The scenarios are left out. Save as {_SCENE} to keep them.")
    if scene.interventions:
        remarks.append(
            f"The do() on {listed([*scene.interventions])} is written into the network, which "
            f"loses the arcs and tables that it replaces. Only {_SCENE} holds both."
        )
    for remark in remarks:
        warnings.warn(remark, FormatWarning, stacklevel=2)


def write_network(network: AnyNetwork, filename: str) -> bytes:
    """The content that `save` gives a file so named, before any gzip."""
    module = _module_for(filename, WRITABLE)
    if not holds(filename, network):
        words, suffixes = _HOLDERS[type(network)]
        raise FormatError(
            f"{filename}: This format cannot hold {words}. Use {' or '.join(suffixes)}."
        )
    check_readable(graph_of(network))
    content: bytes = module.write(network)
    check_size(len(content))
    if plain_name(filename).endswith(_COUNTED) and _parts(content) > limits.MAX_PARTS:
        raise FormatError(f"The file would be over the limit of {limits.MAX_PARTS:,} parts.")
    return content


def holds(filename: str, network: AnyNetwork) -> bool:
    """Whether a file so named can hold this kind of network."""
    modules = {_MODULES[it] for it in _HOLDERS.get(type(network), ("", WRITABLE))[1]}
    lacking = tuple(it for it in WRITABLE if _MODULES[it] not in modules)
    return not plain_name(filename).endswith(lacking)


def _premature(model: AnyNetwork, findings: Iterable[str]) -> list[str]:
    if not isinstance(model, DecisionNetwork):
        return []
    graph, decisions = model.graph, {*model.decisions}
    waiting, above = {*graph.indices(decisions.difference(findings))}, graph.structure.ancestors
    return [it for it in findings if it not in decisions and waiting & above([graph.index(it)])]


def _parts(content: bytes) -> int:
    return sum(map(content.count, b"<" if content.startswith(b"<") else b"{};"))


def _content(data: bytes, filename: str) -> Model | Parsed:
    module = _module_for(filename, _MODULES)

    def read(content: bytes) -> Model | Parsed:
        # Weka and JavaBayes save XMLBIF under the suffix .bif as well.
        is_xml = plain_name(filename).endswith(".bif") and content[:100].lstrip(_LEAD)[:1] == b"<"
        return (_module("networks.xmlbif") if is_xml else module).read(content)

    try:
        return _read(read, data, filename)
    except FormatError as error:
        if not plain_name(filename).endswith(_CASES_OR_COUNTS) or not holds_cases(data, filename):
            raise
        advice = "If this is a table of cases, it is no model; `fit` learns one from it."
        raise FormatError(f"{error} {advice}") from None


def _read(read: Callable[[bytes], _Model], data: bytes, filename: str) -> _Model:
    content = read_named(read, data, filename)
    for remark in content.remarks if isinstance(content, Parsed) else ():
        warnings.warn(f"{filename}: {remark}", FormatWarning, stacklevel=6)
    return content


def _evidence_beside(filename: str) -> Path | None:
    """model.uai.evid or model.evid, for model.uai."""
    if not plain_name(filename).endswith(_UAI):
        return None
    model = filename[: -len(_GZIP)] if filename.lower().endswith(_GZIP) else filename
    stems = model, model[: -len(_UAI)]
    paths = (Path(stem + _EVIDENCE + packing) for stem in stems for packing in ("", _GZIP))
    return next(filter(Path.is_file, paths), None)


def _module_for(filename: str, suffixes: Iterable[str]) -> ModuleType:
    name = plain_name(filename)
    for suffix in suffixes:
        if name.endswith(suffix):
            return _module(_MODULES[suffix])
    if advice := _UNREAD.get(Path(name).suffix):
        raise FormatError(f"{filename}: This format is neither read nor written. {advice}.")
    raise FormatError(
        f"{filename}: The format is told by the name, which must end in one of "
        f"{', '.join(suffixes)}, with or without {_GZIP} after it."
    )


def _module(name: str) -> ModuleType:
    # Loading on first use keeps the compiling of patterns out of `import bnexplorer`.
    return import_module(f"{__name__}.{name}")
