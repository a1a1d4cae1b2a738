"""How long networks take to load: `python -m benchmarks.loading [FOLDER]`.

BIF is timed against pyAgrum on the published files over 50 kB. Each network is then written in
every format, with the same digits, and each reader is timed against our BIF reader.
"""

import argparse
import gzip
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import bnexplorer as bnx
from bnexplorer.formats import FormatWarning
from bnexplorer.formats.parsing.runs import written_rows
from bnexplorer.formats.parsing.stand_ins import identifier

from .measuring import seconds

SMALLEST_BYTES = 50_000
LEAST_GAIN = 2
MOST_LOSS = 2
WRITTEN = (".bif", ".xmlbif", ".net", ".xdsl")


def dne_lines(network: bnx.Network) -> Iterator[str]:
    """In the layout of Netica 5, with its comment on every row and its block for drawing."""
    yield "bnet timed {"
    states = {n.name: [f"{identifier(s)}{i}" for i, s in enumerate(n.states)] for n in network}
    for node in network:
        yield f"node {node.name} {{\n\tkind = NATURE;\n\tdiscrete = TRUE;\n\tchance = CHANCE;"
        yield f"\tstates = ({', '.join(states[node.name])});"
        yield f"\tparents = ({', '.join(node.parents)});\n\tprobs = ("
        keys = product(*(states[parent] for parent in node.parents))
        for row, key in zip(written_rows(node), keys, strict=True):
            yield f"\t\t{row.replace(' ', ', ')}, // {' '.join(key)}"
        yield "\t\t);\n\tvisual V1 {\n\t\tcenter = (120, 60);\n\t\theight = 1;\n\t\t};\n\t};"
    yield "};"


def dsc_lines(network: bnx.Network) -> Iterator[str]:
    yield 'belief network "timed"'
    for node in network:
        states = ", ".join(f'"{state}"' for state in node.states)
        yield f"node {node.name} {{\n  type : discrete [ {len(node.states)} ] = {{ {states} }};\n}}"
    for node in network:
        given = f" | {', '.join(node.parents)}" if node.parents else ""
        yield f"probability ( {node.name}{given} ) {{"
        for row, key in zip(written_rows(node), np.ndindex(node.table.shape[1:]), strict=True):
            lead = f"({', '.join(map(str, key))}) : " if key else ""
            yield f"  {lead}{row.replace(' ', ', ')};"
        yield "}"


def uai_lines(network: bnx.Network) -> Iterator[str]:
    structure = network.structure
    yield f"BAYES\n{len(network)}\n{' '.join(map(str, structure.sizes))}\n{len(network)}"
    for node, parents in enumerate(structure.parents):
        yield " ".join(map(str, [len(parents) + 1, *parents, node]))
    for node in network:
        yield from ("", str(node.table.size), *written_rows(node))


READ_ONLY = {".dne": dne_lines, ".dsc": dsc_lines, ".uai": uai_lines}


def best_seconds(works: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The works take turns, so that a busy spell on the machine slows them all."""
    times = [[seconds(work) for work in works.values()] for _ in range(rounds)]
    return dict(zip(works, np.min(times, axis=0).tolist(), strict=True))


def measure(published: Path, rounds: int) -> dict[str, float]:
    import pyagrum

    network = bnx.load(published)
    rivals: dict[str, Callable[[], object]] = {
        "ours": partial(bnx.load, published),
        "theirs": partial(pyagrum.loadBN, str(published)),
    }
    works: dict[str, Callable[[], object]] = {}
    for suffix in (*WRITTEN, *READ_ONLY):
        path = published.with_name(f"copy{suffix}")
        if suffix in READ_ONLY:
            path.write_text("\n".join(READ_ONLY[suffix](network)), encoding="utf-8")
        else:
            bnx.save(network, path)
        for node, copy in zip(network, bnx.load(path), strict=True):
            assert np.array_equal(node.table, copy.table), f"{path.name} changed {node.name}"
        works[suffix] = partial(bnx.load, path)
    return best_seconds(works, rounds) | best_seconds(rivals, rounds)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.loading", description=__doc__)
    beside = Path(__file__).resolve().parents[2] / "shared" / "networks"
    parser.add_argument("folder", nargs="?", type=Path, default=beside, help="of .bif(.gz) files")
    parser.add_argument("--rounds", type=int, default=7, help="the best of these is reported")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", FormatWarning)
    contents = {path.name: path.read_bytes() for path in arguments.folder.glob("*.bif")}
    for path in arguments.folder.glob("*.bif.gz"):
        contents[path.stem] = gzip.decompress(path.read_bytes())
    names = [name for name, content in contents.items() if len(content) > SMALLEST_BYTES]
    if not names:
        parser.error(f"{arguments.folder} has no BIF file over {SMALLEST_BYTES:,} bytes")
    others = [*WRITTEN[1:], *READ_ONLY]
    print("| Network | BIF, ms | pyAgrum, ms | Gain |", *(f"{s} / .bif |" for s in others))
    print("|---" * (4 + len(others)) + "|")
    met = True
    with TemporaryDirectory() as folder:
        for name in sorted(names, key=lambda name: len(contents[name])):
            path = Path(folder, name)
            path.write_bytes(contents[name])
            times = measure(path, arguments.rounds)
            gain = times["theirs"] / times["ours"]
            losses = [times[suffix] / times[".bif"] for suffix in others]
            figures = [1000 * times["ours"], 1000 * times["theirs"], gain, *losses]
            print(f"| {path.stem} |", *(f"{figure:.1f} |" for figure in figures), flush=True)
            met &= gain >= LEAST_GAIN and max(losses) <= MOST_LOSS
    print(f"Targets (gain of {LEAST_GAIN}, ratios to {MOST_LOSS}):", "met" if met else "MISSED")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
