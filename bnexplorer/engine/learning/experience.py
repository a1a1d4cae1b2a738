"""A network's own tables as the prior of a fit, each row counting as so many cases."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InvalidArgument
from ..model.network import Network
from ..model.node import Node

STORED = "stored"


def prior_weight(node: Node) -> Floats:
    """For each row, how many cases its `prior` counts as."""
    total = np.zeros(node.table.shape[1:]) if node.experience is None else node.experience
    return total if node.counts is None else np.maximum(total - node.counts.sum(axis=0), 0).round(9)


def before_its_fit(node: Node) -> Node:
    """With nothing in it of the last cases."""
    if node.prior is None:
        return node.replace(table=np.ones(node.table.shape))
    return node.replace(table=node.prior, prior=node.prior, experience=prior_weight(node))


def with_priors(network: Network, experience: Any, is_same_table: bool) -> Network:
    """Ready to be fitted. A node that was fitted with a prior goes on from where it is.

    If the cases are those of its last fit, it starts again, or they would count twice.
    """
    if is_same_table:
        again = (node for node in network if node.prior is not None)
        network = network.with_node(*map(before_its_fit, again))
    if not isinstance(experience, Mapping):
        if _is_stored(experience) and all(node.experience is None for node in network):
            raise InvalidArgument("No node has a stored experience. Give a number of cases.")
        experience = dict.fromkeys(network.names if experience is not None else (), experience)
    network.indices(experience)
    nodes = []
    for node in network:
        weight = experience.get(node.name, None if node.prior is None else STORED)
        if isinstance(weight, str | bool) and not _is_stored(weight):
            raise InvalidArgument(f'experience is a number of cases or "stored", not {weight!r}.')
        weight = node.experience if _is_stored(weight) else weight
        if weight is not None:
            nodes.append(node.replace(prior=node.table, experience=weight, counts=None))
        elif node.prior is not None:
            nodes.append(node.replace(prior=None))
    return network.with_node(*nodes) if nodes else network


def _is_stored(experience: Any) -> bool:
    return experience is True or (isinstance(experience, str) and experience == STORED)
