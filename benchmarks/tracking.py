"""Smoothing over time, beside pyAgrum on the unrolled network and hmmlearn on a plain HMM.

Run `python -m benchmarks.tracking`. All models and sequences are synthetic.
"""

import argparse
from functools import partial

import numpy as np
import pyagrum as gum
from hmmlearn.hmm import CategoricalHMM

import bnexplorer as bnx
from bnexplorer.formats.libraries import to_pyagrum

from .measuring import typical_seconds

SIGNS = 4


def chains(count: int, size: int, seed: int) -> bnx.DynamicNetwork:
    """Hidden chains, each with a sensor, and each but the first driven by its neighbour."""
    random, states = np.random.default_rng(seed), [f"s{at}" for at in range(size)]
    nodes, later = [], []
    for at in range(count):
        name, parents = f"x{at}", [f"x{it}[-1]" for it in range(max(at - 1, 0), at + 1)]
        nodes.append(bnx.Node(name, states, random.random(size)))
        nodes.append(bnx.Node(f"y{at}", range(SIGNS), 1 + random.random((SIGNS, size)), [name]))
        later.append(bnx.Node(name, states, random.random([size] * (1 + len(parents))), parents))
    return bnx.DynamicNetwork(nodes, later)


def signs(count: int, slices: int, seed: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(seed)
    return {f"y{at}": random.integers(SIGNS, size=slices) for at in range(count)}


def beside_pyagrum(count: int, size: int, slices: int, seed: int) -> tuple[float, float]:
    """Its unrolling is not timed."""
    model, table = chains(count, size, seed), signs(count, slices, seed)
    unrolled = to_pyagrum(model.unroll(slices))
    findings = {f"{name}[{at}]": int(it) for name in table for at, it in enumerate(table[name])}
    for name in findings:  # or its P(evidence) underflows, and it calls the findings impossible
        unrolled.cpt(name).scale(SIGNS)

    def theirs() -> list[list[float]]:
        engine = gum.LazyPropagation(unrolled)
        engine.setEvidence(findings)
        engine.makeInference()
        names = [f"x{at}[{index}]" for at in range(count) for index in range(slices)]
        return [engine.posterior(name).tolist() for name in names]

    ours = partial(bnx.track, model, table, smooth=True)
    np.testing.assert_allclose(ours()["x0"], theirs()[:slices], atol=1e-6)
    return typical_seconds(ours), typical_seconds(theirs)


def beside_hmmlearn(count: int, size: int, slices: int, seed: int) -> tuple[float, float]:
    """With its faster way, which scales and takes no logs."""
    model, table = chains(count, size, seed), signs(count, slices, seed)
    peer, flat = CategoricalHMM(size, implementation="scaling", n_features=SIGNS), model.unroll(2)
    peer.startprob_, peer.transmat_ = flat["x0[0]"].table, flat["x0[1]"].table.T
    peer.emissionprob_ = flat["y0[0]"].table.T
    theirs = partial(peer.predict_proba, table["y0"][:, None])
    ours = partial(bnx.track, model, table, smooth=True)
    np.testing.assert_allclose(ours()["x0"], theirs(), atol=1e-9)
    return typical_seconds(ours), typical_seconds(theirs)


JOBS = [
    ("pyAgrum", beside_pyagrum, [(1, 2, 1000), (1, 30, 1000), (3, 3, 1000), (5, 2, 1000)]),
    ("hmmlearn", beside_hmmlearn, [(1, 2, 10**5), (1, 2, 10**6), (1, 10, 10**5), (1, 50, 10**5)]),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    print("| Chains | States | Slices | Ours, ms | Peer | Ratio |\n|--:|--:|--:|--:|---|--:|")
    for name, compare, shapes in JOBS:
        for count, size, slices in shapes:
            ours, peer = compare(count, size, slices, seed)
            cells = (
                f"{count} | {size} | {slices:,} | {1e3 * ours:,.1f} | {name} | {peer / ours:.2f}"
            )
            print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    main()
