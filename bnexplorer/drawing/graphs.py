"""Questions about a network's shape that only its picture asks."""

from functools import lru_cache

import networkx as nx

from ..engine.model.structure import Structure


@lru_cache(maxsize=16)
def skeleton(structure: Structure) -> "nx.Graph[int]":
    """The nodes by number, and the arcs without their direction."""
    graph: nx.Graph[int] = nx.empty_graph(len(structure))
    graph.add_edges_from(structure.arcs)
    return graph


def neighbourhood(structure: Structure, node: int, reach: int) -> list[int]:
    return sorted(nx.single_source_shortest_path_length(skeleton(structure), node, reach))


def nearest_loop(structure: Structure, node: int) -> list[int]:
    """A loop, with arcs in either direction, that closes as near to the node as any; or nothing."""
    tree: nx.Graph[int] = nx.Graph()
    for here, there, kind in nx.bfs_labeled_edges(skeleton(structure), node):
        if kind != "tree":
            return nx.shortest_path(tree, here, there)
        tree.add_edge(here, there)
    return []
