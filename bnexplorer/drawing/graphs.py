"""Questions about a network's shape that only its picture asks."""

from functools import lru_cache
from typing import TYPE_CHECKING

from ..engine.model.structure import Structure

# networkx takes a second to import in a published page, which seldom needs it.
if TYPE_CHECKING:
    import networkx as nx


@lru_cache(maxsize=16)
def skeleton(structure: Structure) -> "nx.Graph[int]":
    """The nodes by number, and the arcs without their direction."""
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(len(structure))
    graph.add_edges_from(structure.arcs)
    return graph


def neighbourhood(structure: Structure, node: int, reach: int) -> list[int]:
    import networkx as nx

    return sorted(nx.single_source_shortest_path_length(skeleton(structure), node, reach))


def nearest_loop(structure: Structure, node: int) -> list[int]:
    """A loop, with arcs in either direction, that closes as near to the node as any; or nothing."""
    import networkx as nx

    tree: nx.Graph[int] = nx.Graph()
    for here, there, kind in nx.bfs_labeled_edges(skeleton(structure), node):
        if kind != "tree":
            return nx.shortest_path(tree, here, there)
        tree.add_edge(here, there)
    return []
