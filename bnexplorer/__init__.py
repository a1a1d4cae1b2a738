"""Explore discrete Bayesian networks. Importing this package imports NumPy and nothing else."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .engine.errors import (
    BNExplorerError,
    FormatError,
    ImpossibleEvidence,
    InvalidArgument,
    InvalidNetwork,
    NotConverged,
    TooLarge,
    UnknownName,
)
from .engine.model.beliefs import Beliefs
from .engine.model.display import renderers as _renderers
from .engine.model.evidence import RuledOut
from .engine.model.network import Network
from .engine.model.node import Node
from .engine.model.recipe import Recipe
from .engine.sampling.simulation import simulate

# A script pays only for the parts that it uses. Type checkers read the imports, Python the table.
if TYPE_CHECKING:
    from .cases import score
    from .cases.files import read_table as read_table
    from .cases.learning import arc_confidence, cross_validate, fit, judge, learn
    from .cases.scoring.tracking import track
    from .engine.analysis.independence import d_separated, markov_blanket, paths, separated_from
    from .engine.analysis.influence import finding_effects, finding_sensitivity, mutual_information
    from .engine.analysis.scenarios import Scenario, compare_scenarios
    from .engine.analysis.slopes import sensitivity
    from .engine.batch import Scores
    from .engine.classifier import Counts, NaiveBayes, pack, unpack
    from .engine.decisions import Decision, DecisionNetwork, Utility, decide, value_of_information
    from .engine.exact import JunctionTree
    from .engine.loopy import LoopyBP
    from .engine.methods import infer
    from .engine.model import edits
    from .engine.model.noisy import NoisyMax
    from .engine.search.equivalence import compare_arcs, equivalence_class
    from .engine.temporal.model import DynamicNetwork
    from .engine.textbook import Factor, eliminate
    from .formats import FormatWarning, load, load_counts, save
    from .formats.libraries import from_pgmpy, from_pyagrum, to_networkx, to_pgmpy, to_pyagrum
    from .formats.samples import sample_model
    from .formats.sleipnir import load_classifier, load_classifiers, save_classifier, save_counts
    from .formats.sleipnir.side_files import load_alphas, load_datasets, load_zeros
    from .session.picture import draw as draw
    from .session.report import report as report
    from .ui.explorer import explore as explore
    from .ui.hosts.published.publishing import publish as publish

# `explore`, `publish`, `draw`, `report` and `read_table` need more than NumPy, so are not listed.
__all__ = [
    "BNExplorerError",
    "Beliefs",
    "Counts",
    "Decision",
    "DecisionNetwork",
    "DynamicNetwork",
    "Factor",
    "FormatError",
    "FormatWarning",
    "ImpossibleEvidence",
    "InvalidArgument",
    "InvalidNetwork",
    "JunctionTree",
    "LoopyBP",
    "NaiveBayes",
    "Network",
    "Node",
    "NoisyMax",
    "NotConverged",
    "Recipe",
    "RuledOut",
    "Scenario",
    "Scores",
    "TooLarge",
    "UnknownName",
    "Utility",
    "arc_confidence",
    "compare_arcs",
    "compare_scenarios",
    "cross_validate",
    "d_separated",
    "decide",
    "edits",
    "eliminate",
    "equivalence_class",
    "finding_effects",
    "finding_sensitivity",
    "fit",
    "from_pgmpy",
    "from_pyagrum",
    "infer",
    "judge",
    "learn",
    "load",
    "load_alphas",
    "load_classifier",
    "load_classifiers",
    "load_counts",
    "load_datasets",
    "load_zeros",
    "markov_blanket",
    "mutual_information",
    "pack",
    "paths",
    "sample_model",
    "save",
    "save_classifier",
    "save_counts",
    "score",
    "sensitivity",
    "separated_from",
    "simulate",
    "to_networkx",
    "to_pgmpy",
    "to_pyagrum",
    "track",
    "unpack",
    "value_of_information",
]

_ON_FIRST_USE = {
    ".cases": ["score"],
    ".cases.files": ["read_table"],
    ".cases.learning": ["arc_confidence", "cross_validate", "fit", "judge", "learn"],
    ".cases.scoring.tracking": ["track"],
    ".engine.decisions": [
        "Decision",
        "DecisionNetwork",
        "Utility",
        "decide",
        "value_of_information",
    ],
    ".engine.search.equivalence": ["compare_arcs", "equivalence_class"],
    ".engine.temporal.model": ["DynamicNetwork"],
    ".engine.model.edits": ["edits"],
    ".engine.batch": ["Scores"],
    ".engine.classifier": ["Counts", "NaiveBayes", "pack", "unpack"],
    ".engine.exact": ["JunctionTree"],
    ".engine.textbook": ["Factor", "eliminate"],
    ".engine.methods": ["infer"],
    ".engine.loopy": ["LoopyBP"],
    ".engine.analysis.independence": ["d_separated", "markov_blanket", "paths", "separated_from"],
    ".engine.analysis.influence": ["finding_effects", "finding_sensitivity", "mutual_information"],
    ".engine.analysis.scenarios": ["Scenario", "compare_scenarios"],
    ".engine.analysis.slopes": ["sensitivity"],
    ".engine.model.noisy": ["NoisyMax"],
    ".session.report": ["report"],
    ".formats.libraries": ["from_pgmpy", "from_pyagrum", "to_networkx", "to_pgmpy", "to_pyagrum"],
    ".formats": ["FormatWarning", "load", "load_counts", "save"],
    ".formats.sleipnir": [
        "load_classifier",
        "load_classifiers",
        "save_classifier",
        "save_counts",
    ],
    ".formats.sleipnir.side_files": ["load_alphas", "load_datasets", "load_zeros"],
    ".formats.samples": ["sample_model"],
    ".ui.explorer": ["explore"],
    ".ui.hosts.published.publishing": ["publish"],
    ".session.picture": ["draw"],
}
_MODULE_OF = {name: module for module, names in _ON_FIRST_USE.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(_MODULE_OF[name], __name__)
    globals()[name] = value = module if name == "edits" else getattr(module, name)
    return value


def _static_forms(value: object) -> dict[str, str]:
    """With only NumPy installed, a notebook shows the text form."""
    try:
        return import_module(".ui.hosts.static_forms", __name__).bundle(value)
    except ImportError:
        return {}


_renderers.append(_static_forms)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULE_OF})
