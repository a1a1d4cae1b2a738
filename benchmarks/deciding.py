"""Solving decision networks beside pyAgrum.

Run `python -m benchmarks.deciding [FILE...]`. Synthetic networks are always measured.
"""

import argparse
import gc
from functools import _lru_cache_wrapper
from math import isclose
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pyagrum as gum

import bnexplorer as bnx

from .measuring import seconds, typical_seconds

SIZES = (50, 100, 200)
DECISIONS = 4
REACH = 6


def synthetic(count: int, seed: int) -> bnx.DecisionNetwork:
    """Nodes in a band. Each decision sees two of them, and each tenth node brings a utility."""
    random, nodes, gains, last = np.random.default_rng(seed), [], [], []
    turns = np.linspace(0, count, DECISIONS + 2, dtype=int)[1:-1]
    for number in range(count):
        near = [it for it in nodes[-REACH:] if it.name not in last]
        parents = [near[at] for at in random.permutation(len(near))[:2]]
        states = [f"s{at}" for at in range(random.integers(2, 4))]
        if number in turns:
            nodes.append(bnx.Decision(f"n{number}", states, [it.name for it in parents] + last))
            last = [f"n{number}"]
            continue
        parents += [it for it in nodes[-2:] if it.name in last]
        names, shape = [it.name for it in parents], [len(it.states) for it in parents]
        nodes.append(bnx.Node(f"n{number}", states, random.random([len(states), *shape]), names))
        if number % 10 == 9:
            shape, names = [len(it.states) for it in nodes[-2:]], [it.name for it in nodes[-2:]]
            gains.append(bnx.Utility(f"u{number}", random.normal(0, 50, shape), names))
    return bnx.DecisionNetwork([*nodes, *gains])


def times(model: bnx.DecisionNetwork, folder: Path) -> tuple[float, float, float]:
    """Ours with nothing planned, ours again, and pyAgrum's. Each finds the policies too."""
    bnx.save(model, path := folder / "model.bifxml")
    diagram, order = gum.loadID(str(path)), [*bnx.load(path).decisions]
    caches = [it for it in gc.get_objects() if isinstance(it, _lru_cache_wrapper)]
    caches = [it for it in caches if it.__module__.startswith("bnexplorer.engine")]

    def ours(own: bnx.DecisionNetwork = model) -> float:
        best = bnx.decide(own)
        assert len(best.policy) == len(order)
        return best.expected_utility

    def first() -> float:
        fresh = bnx.load(path)
        for cache in caches:
            cache.cache_clear()
        return seconds(lambda: ours(fresh))

    def theirs() -> float:
        engine = gum.ShaferShenoyLIMIDInference(diagram)
        if order:
            engine.addNoForgettingAssumption(order)
        engine.makeInference()
        return float(engine.MEU()["mean"])

    if not isclose(ours(), theirs(), rel_tol=1e-5, abs_tol=1e-6):
        raise ArithmeticError(f"pyAgrum finds {theirs():.6g}, and we {ours():.6g}")
    return median(first() for _ in range(15)), typical_seconds(ours), typical_seconds(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print("| Model | pyAgrum, ms | Ratio, first | Ratio, again |\n|---|--:|--:|--:|")
    for source in [*options.files, *SIZES]:
        name = source.stem if isinstance(source, Path) else f"synthetic, {source} nodes"
        try:
            model = (
                bnx.load(source) if isinstance(source, Path) else synthetic(source, options.seed)
            )
            with TemporaryDirectory() as folder:
                first, again, peer = times(bnx.decide(model).model, Path(folder))
        except (ArithmeticError, bnx.BNExplorerError, gum.GumException) as error:
            print(f"| {name} | {str(error)[:60]} | | |")
            continue
        print(
            f"| {name} | {1e3 * peer:.2f} | {peer / first:.1f} | {peer / again:.1f} |", flush=True
        )


if __name__ == "__main__":
    main()
