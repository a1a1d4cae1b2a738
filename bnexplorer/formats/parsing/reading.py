"""What a reader of networks gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ...engine.analysis.scenarios import Scenario
from ...engine.model.composite import graph_of, regraphed
from ...engine.text.phrases import listed
from ...scene import AnyNetwork, Finding


class FormatWarning(UserWarning):
    """A file was read or written, but with a change or an assumption that its user should know."""


@dataclass(frozen=True)
class Parsed:
    """remarks: sentences on what had to be assumed.

    y_may_point_up: whether the programs that write this format disagree on the vertical axis.
    """

    network: AnyNetwork
    findings: Mapping[str, Finding] = field(default_factory=dict)
    remarks: Sequence[str] = ()
    y_may_point_up: bool = False
    scenarios: Mapping[str, Scenario] = field(default_factory=dict)

    def upright(self) -> AnyNetwork:
        """The network to draw: where the axis is in doubt, most causes go above their effects."""
        if not self.y_may_point_up:
            return self.network
        network = graph_of(self.network)
        heights = [node.position and node.position[1] for node in network]
        ends = [(heights[parent], heights[child]) for parent, child in network.structure.arcs]
        if sum((b < a) - (b > a) for a, b in ends if a is not None and b is not None) <= 0:
            return self.network
        placed = [(node, *node.position) for node in network if node.position]
        lowest = max(y for _, _, y in placed)
        turned = (node.replace(position=(x, lowest - y)) for node, x, y in placed)
        return regraphed(self.network, network.with_node(*turned))


def uniform_remarks(names: Sequence[str], program: str) -> list[str]:
    """For the nodes that a file leaves without a table."""
    shown = listed([repr(name) for name in names])
    return [f"There is no table for {shown}. As in {program}, it is uniform."] if names else []
