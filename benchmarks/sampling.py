"""Samples a second, beside R's bnlearn and pyAgrum.

Run `python -m benchmarks.sampling NETWORK...`. RSCRIPT names an Rscript that has bnlearn.
"""

import argparse
import os
import subprocess
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import pyagrum as gum

import bnexplorer as bnx
from bnexplorer.engine.model.evidence import resolve
from bnexplorer.engine.sampling.gibbs import Gibbs

from .measuring import seconds, typical_seconds
from .networks import findings

FINDINGS = 3
WEIGHTED = 200_000
SWEPT = 10_000
PEER_SECONDS = 2
BNLEARN = """
library(bnlearn); given <- commandArgs(TRUE); fit <- read.bif(given[1]); n <- as.integer(given[2])
pairs <- matrix(given[-(1:2)], 2); evidence <- setNames(as.list(pairs[2, ]), pairs[1, ])
draw <- function() cpdist(fit, nodes = nodes(fit), evidence, method = "lw", n = n)
cat(median(replicate(3, system.time(draw())[["elapsed"]])))
"""


def bnlearn_rate(path: Path, evidence: dict[str, str]) -> float:
    """It only draws, and works out no beliefs."""
    script = path.with_suffix(".R")
    script.write_text(BNLEARN)
    pairs = [word for pair in evidence.items() for word in pair]
    command = [os.environ.get("RSCRIPT", "Rscript"), script, path, str(WEIGHTED), *pairs]
    return WEIGHTED / float(subprocess.check_output(command))


def pyagrum_rate(kind: type, path: Path, evidence: dict[str, str]) -> float:
    engine = kind(model := gum.loadBN(str(path)))
    engine.setEvidence({name: model[name].labels().index(it) for name, it in evidence.items()})
    if kind is gum.GibbsSampling:  # as for us, a sample redraws every node
        engine.setNbrDrawnVar(model.size() - len(evidence))
        engine.setDrawnAtRandom(False)
        engine.setBurnIn(0)
    engine.setEpsilon(1e-300)
    engine.setMinEpsilonRate(1e-300)
    engine.setPeriodSize(10)
    engine.setMaxTime(PEER_SECONDS)
    took = seconds(engine.makeInference)
    return engine.nbrIterations() / took


def rates(source: Path, folder: Path, seed: int) -> list[float]:
    network = bnx.load(source)
    bnx.save(network, path := folder / "network.bif")
    evidence = findings(network, FINDINGS, seed)

    def sweep() -> None:
        """With the warm-up and the verdict. `infer` would raise where the chains disagree."""
        (chains := Gibbs(network, resolve(network, evidence), SWEPT, seed)).advance(SWEPT)
        chains.estimate()

    weighting = typical_seconds(lambda: bnx.infer(network, evidence, "weighting", samples=WEIGHTED))
    return [
        WEIGHTED / weighting,
        bnlearn_rate(path, evidence),
        pyagrum_rate(gum.WeightedSampling, path, evidence),
        SWEPT / typical_seconds(sweep),
        pyagrum_rate(gum.GibbsSampling, path, evidence),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options, ratios = parser.parse_args(), []
    print("| Network | Weighting | Over bnlearn | Over pyAgrum | Gibbs | Over pyAgrum |")
    print("|---|--:|--:|--:|--:|--:|")
    for source in options.networks:
        with TemporaryDirectory() as folder:
            ours, bnlearn, weighted, gibbs, swept = rates(source, Path(folder), options.seed)
        ratios.append(row := (ours / bnlearn, ours / weighted, gibbs / swept))
        cells = f"{ours:,.0f} | {row[0]:.1f} | {row[1]:,.0f} | {gibbs:,.0f} | {row[2]:,.0f}"
        print(f"| {source.name.partition('.')[0]} | {cells} |", flush=True)
    means = [*map(geometric_mean, zip(*ratios, strict=True))]
    print(f"| geometric mean | | {means[0]:.1f} | {means[1]:,.0f} | | {means[2]:,.0f} |")


if __name__ == "__main__":
    main()
