"""`bnexplorer decide`."""

import argparse
import json
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..engine.decisions import Solution, decide
from ..engine.decisions.wording import order_note, policy_table
from ..engine.exact import DEFAULT_MEMORY_LIMIT
from ..engine.text.figures import utility
from ..engine.text.phrases import counted
from .arguments import add_model_arguments, byte_count, chosen_scene
from .findings import add_finding_options, with_typed_findings
from .printing import print_lines
from .table_input import add_table_arguments, open_cases
from .table_output import STANDARD_STREAM, add_output_options, destination, progress_bar

SUMMARY = "solve a decision network, or give each row of a table its best options"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_table_arguments(parser, optional=True)
    add_finding_options(parser)
    parser.add_argument(
        "-d",
        "--decision",
        action="append",
        default=[],
        metavar="NODE",
        help="report only this one; in CASES, neither it nor what follows from it is read",
    )
    parser.add_argument("--json", action="store_true", help="print JSON, with every digit")
    parser.add_argument(
        "--memory-limit", type=byte_count, default=DEFAULT_MEMORY_LIMIT, metavar="SIZE"
    )
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.json if arguments.cases else arguments.output != STANDARD_STREAM:
        arguments.usage_error("--output goes with CASES, and --json without")
    scene = with_typed_findings(chosen_scene(arguments), arguments)
    limit = arguments.memory_limit
    best = decide(scene.whole(), scene.findings, do=scene.interventions, memory_limit=limit)
    shown = arguments.decision or best.model.decisions
    if arguments.cases:
        _decide_rows(arguments, best)
    elif arguments.json:
        answer = {"expected_utility": best.expected_utility, "order": best.model.decisions}
        print(json.dumps(answer | {"decisions": {it: _facts(best, it) for it in shown}}, indent=2))
    else:
        print_lines([*_lines(best, shown)])


def _facts(best: Solution, name: str) -> dict[str, Any]:
    options, policy = best.options(name), best.policy[name]
    chosen = np.array(policy.states, object)[policy.table.argmax(axis=0), ...]
    return {"options": options, "depends_on": policy.parents, "policy": chosen.tolist()}


def _lines(best: Solution, shown: Any) -> Iterator[str]:
    yield f"Expected utility: {utility(best.expected_utility, 6)}"
    yield from filter(None, [order_note(best.model, str)])
    for name in shown:
        options, chosen = best.options(name), best.always_best(name)
        cells = [
            f"{it} {utility(worth, 6)}{' (best)' * (it in chosen)}" for it, worth in options.items()
        ]
        is_taken = isinstance(best.evidence.get(name), str)
        yield f"{name}{f' (taken: {best.evidence[name]})' if is_taken else ''}: {', '.join(cells)}"
        if best.policy[name].parents:
            yield from policy_table(best, name, str).lines()[1:]


def _decide_rows(arguments: argparse.Namespace, best: Solution) -> None:
    from ..cases.arrow import empty_table
    from ..cases.files import table_writer
    from ..cases.matching.tables import CellReader, MatchedTable
    from ..cases.matching.wording import Blanked, describe_columns
    from ..cases.rows import Place, counted_from_zero
    from ..cases.scoring.deciding import Decider
    from ..cases.scoring.results import with_columns

    decider = Decider(best.model, arguments.decision, best.evidence, best.forced, best.memory_limit)
    graph, rows, unanswered = best.model.graph, 0, 0
    with open_cases(arguments, graph) as source, progress_bar(arguments) as progress:
        reader = CellReader(source.conventions, arguments.unknown == "missing")

        def matched(cells: Any, place: Place) -> tuple[MatchedTable, Any]:
            table = MatchedTable(graph, cells, decider.unread, reader, place)
            return table, with_columns(cells, decider.columns(table.read(slice(0, table.rows))))

        table, empty = matched(empty_table(source.schema), counted_from_zero)
        with table_writer(destination(arguments), empty.schema) as write:
            for chunk in source.chunks:
                write(answered := matched(chunk.cells, chunk.place)[1])
                rows, unanswered = (
                    rows + len(answered),
                    unanswered + answered.columns[-2].null_count,
                )
                progress(rows, chunk.progress)
    lines = [f"Decided {counted(rows, 'row')}.", order_note(best.model, str)]
    lines += [f"Without an answer, for the reason in their status: {unanswered:,}."] * bool(
        unanswered
    )
    lines += [*describe_columns(table.match), *source.reading.describe()]
    lines += [*reader.decimals.describe(), *Blanked.by(reader).describe()]
    print_lines([] if arguments.quiet else filter(None, lines), sys.stderr)
