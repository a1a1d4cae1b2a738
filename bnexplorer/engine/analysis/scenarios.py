"""Named sets of findings and interventions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..errors import BNExplorerError
from ..exact import DEFAULT_MEMORY_LIMIT, JunctionTree
from ..model.beliefs import Beliefs
from ..model.network import Network


@dataclass(frozen=True)
class Scenario:
    findings: Mapping[str, Any] = field(default_factory=dict)
    interventions: Mapping[str, str] = field(default_factory=dict)


def compare_scenarios(
    network: Network, scenarios: Mapping[str, Any], *, memory_limit: float = DEFAULT_MEMORY_LIMIT
) -> dict[str, Beliefs]:
    """The exact beliefs under each `Scenario`, or each plain dict of findings."""
    found = {}
    for name, given in scenarios.items():
        scenario = given if isinstance(given, Scenario) else Scenario(given)
        try:
            tree = JunctionTree(network.do(scenario.interventions), memory_limit)
            found[name] = tree.beliefs(scenario.findings)
        except BNExplorerError as error:
            error.args = (f"In the scenario {name!r}: {error.cause}", *error.args[1:])
            raise
    return found
