"""The methods of inference, by name."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ..errors import unknown_name
from ..model.beliefs import Beliefs
from ..model.evidence import Evidence
from ..model.network import Network
from .protocol import Method, Parameter

_MODULES = (
    "exact",
    "loopy",
    "elimination",
    "junction",
    "rejection",
    "weighting",
    "gibbs",
    "particles",
)
METHODS: dict[str, Method] = {
    method.name: method for method in (import_module(f".{it}", __name__).METHOD for it in _MODULES)
}
EXACT, STEPPED, *_ = METHODS.values()
"""The second is the one that Step switches to, and that stands in where the first is too large."""


def infer(
    network: Network, evidence: Evidence | None = None, method: str = EXACT.name, **settings: Any
) -> Beliefs:
    """P(node | evidence) for every node.

    The exact method takes `memory_limit`, in bytes. Loopy BP takes `damping`, `schedule`,
    `max_steps` and `tolerance`; it raises NotConverged rather than return unsettled beliefs.
    The samplers "rejection", "weighting" and "gibbs" take `samples` and `seed`, and raise it if
    they have no usable estimate. "elimination" and "junction" are the textbook's exact methods.
    """
    chosen = method_named(method, settings)
    return chosen.infer(network, evidence, **chosen.settings(settings))


def method_named(name: str, settings: Mapping[str, Any] | None = None) -> Method:
    """Settings for another method do no harm, but each must be some method's."""
    if name not in [*METHODS]:
        raise unknown_name(f"There is no method {name!r}", name, METHODS)
    for key in settings or ():
        if key not in parameters():
            raise unknown_name(f"There is no setting {key!r}", key, parameters())
    return METHODS[name]


def parameters() -> dict[str, Parameter]:
    return {it.name: it for method in METHODS.values() for it in method.parameters}
