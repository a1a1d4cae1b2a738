from bnexplorer.cases.matching.cases import matched


def states_of(network, cases):
    """The state indices of a table, as (nodes, rows)."""
    return matched(network, cases).seen.states
