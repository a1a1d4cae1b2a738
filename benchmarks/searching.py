"""Learning arcs, from a frame to a fitted network, beside PyBNesian, pyAgrum and R's bnlearn.

Run `python -m benchmarks.searching NETWORK...`. RSCRIPT names an Rscript that has bnlearn.
Every result's BIC is worked out here, in one way.
"""

import argparse
import os
import subprocess
from collections.abc import Callable
from functools import partial
from math import log
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyagrum as gum
import pybnesian

import bnexplorer as bnx

from .measuring import seconds, typical_seconds

ROWS = 10_000
RESAMPLES = 200
BNLEARN = """
library(bnlearn); given <- commandArgs(TRUE); cases <- read.csv(given[1], colClasses = "factor")
if (given[2] == "boot") {
  cat(system.time(boot.strength(cases, R = 200, algorithm = "hc"))[[3]]); quit()
}
search <- get(given[2])
cat(median(replicate(3, system.time(bn.fit(found <<- search(cases), cases))[[3]])), t(arcs(found)))
"""

Arcs = list[tuple[str, str]]


def bnlearn(table: Any, job: str) -> tuple[float, Arcs]:
    with TemporaryDirectory() as folder:
        (script := Path(folder, "a.R")).write_text(BNLEARN)
        table.to_csv(cases := Path(folder, "a.csv"), index=False)
        command = [os.environ.get("RSCRIPT", "Rscript"), script, cases, job]
        took, *ends = subprocess.check_output(command, text=True).split()
    return float(took), [*zip(ends[::2], ends[1::2], strict=True)]


def pyagrum(table: Any, is_miic: bool) -> Arcs:
    learner = gum.BNLearner(table)
    if is_miic:
        learner.useMIIC()
    else:
        learner.useGreedyHillClimbing()
        learner.useScoreBIC()
    learner.useSmoothingPrior(1e-6)
    found = learner.learnBN()
    return [(found.variable(a).name(), found.variable(b).name()) for a, b in found.arcs()]


def bnesian(table: Any) -> Arcs:
    found = pybnesian.hc(table, bn_type=pybnesian.DiscreteBNType(), score="bic", operators=["arcs"])
    found.fit(table)
    return found.arcs()


def ours(table: Any, structure: str) -> Arcs:
    return bnx.learn(table, structure=structure, weights=False).network.arcs


def timed(learn: Callable[[], Arcs]) -> tuple[float, Arcs]:
    found: list[Arcs] = []
    return typical_seconds(lambda: found.append(learn()), 2), found[0]


def bic(table: Any, arcs: Arcs) -> float:
    total = 0.0
    for child in table:
        parents = [a for a, b in arcs if b == child]
        cells = table.groupby([*parents, child], observed=True).size()
        rows = cells.groupby(parents, observed=True).transform("sum") if parents else len(table)
        free = (table[child].nunique() - 1) * np.prod([table[it].nunique() for it in parents])
        total += (cells * np.log(cells / rows)).sum() - free * log(len(table)) / 2
    return total


def cases_of(network: bnx.Network, seed: int) -> tuple[Any, Arcs]:
    """Columns are shuffled, and renamed so that no name tells their order. Constant ones go."""
    order = np.random.default_rng(seed).permutation(len(network))
    names = {network.names[it]: f"c{at:04}" for at, it in enumerate(order)}
    table = bnx.simulate(network, ROWS, seed, frame=True)[[*names]].rename(columns=names)
    table = table.apply(lambda it: pd.Categorical("s" + it.cat.codes.astype(str).to_numpy(object)))
    table = table.loc[:, table.nunique() > 1]
    return table, [(names[a], names[b]) for a, b in network.arcs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resample", action="store_true", help="time the bootstrap instead")
    options = parser.parse_args()
    pd.options.future.infer_string = False  # PyBNesian takes no other categories
    for source in options.networks:
        table, truth = cases_of(bnx.load(source), options.seed)
        print(source.name.partition(".")[0])
        if options.resample:
            for structure in "search", "greedy":
                took = seconds(partial(bnx.arc_confidence, table, RESAMPLES, structure))
                print(f"  {structure}: {took:.1f} s")
            print(f"  bnlearn: {bnlearn(table, 'boot')[0]:.1f} s")
            continue
        results = {
            "search": timed(partial(ours, table, "search")),
            "greedy": timed(partial(ours, table, "greedy")),
            "PyBNesian, hill climbing": timed(partial(bnesian, table)),
            "pyAgrum, hill climbing": timed(partial(pyagrum, table, False)),
            "pyAgrum, MIIC": timed(partial(pyagrum, table, True)),
            "bnlearn, hill climbing": bnlearn(table, "hc"),
            "bnlearn, tabu": bnlearn(table, "tabu"),
        }
        best = bic(table, results["search"][1])
        for name, (took, arcs) in results.items():
            wrong, lower = bnx.compare_arcs(truth, arcs).distance, best - bic(table, arcs)
            print(f"  {name}: {took:.3g} s, {wrong} wrong, BIC {lower:,.0f} lower", flush=True)


if __name__ == "__main__":
    main()
