"""What a network's recipe says of the arcs that it still has."""

from collections.abc import Collection

from ..text.phrases import listed
from .network import Network
from .recipe import Arc


def arbitrary(network: Network) -> list[Arc]:
    arcs = network.recipe.arbitrary if network.recipe else ()
    return [arc for arc in arcs if _has(network, *arc)]


def confidence(network: Network) -> dict[Arc, tuple[float, float]]:
    """In the link, and in its direction."""
    rows = network.recipe.confidence if network.recipe else ()
    return {(a, b): (link, direction) for a, b, link, direction in rows if _has(network, a, b)}


def doubt_of_doing(network: Network, forced: Collection[str]) -> str:
    """The effect of forcing a node is settled once it is known which neighbours are its parents."""
    arcs = [f"{a} \N{EN DASH} {b}" for a, b in arbitrary(network) if (a in forced) != (b in forced)]
    return f"This do() depends on a direction that the data cannot tell: {listed(arcs, 3)}." * bool(
        arcs
    )


def _has(network: Network, parent: str, child: str) -> bool:
    return child in network and parent in network[child].parents
