"""`bnexplorer track`."""

import argparse
import sys
from collections.abc import Iterator
from math import fsum
from typing import TYPE_CHECKING, Any

from ..engine.errors import InvalidArgument
from ..engine.exact import DEFAULT_MEMORY_LIMIT
from ..engine.text.phrases import counted
from .arguments import add_model_arguments, byte_count, chosen_scene
from .printing import print_lines
from .table_input import add_sequence_options, add_table_arguments, open_cases
from .table_output import add_output_options, destination, progress_bar

# Arrow is slow to import, and other commands do not need it.
if TYPE_CHECKING:
    from ..cases.files import Chunk, Source

SUMMARY = "follow a dynamic network through a table that has a row for each slice"

ROWS_AT_ONCE = 50_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_table_arguments(parser)
    add_sequence_options(parser)
    parser.add_argument(
        "-t",
        "--target",
        action="append",
        metavar="NODE",
        help="report only this node; may be repeated",
    )
    parser.add_argument("--smooth", action="store_true", help="use the findings of later rows too")
    parser.add_argument(
        "--most-probable", action="store_true", help="add the most probable sequence of states"
    )
    parser.add_argument("--ahead", type=int, default=0, metavar="N", help="predict N more slices")
    parser.add_argument("--method", choices=("exact", "particles"), default="exact")
    parser.add_argument("--samples", type=int, default=10_000, metavar="N", help="of particles")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for particles")
    parser.add_argument(
        "--memory-limit", type=byte_count, default=DEFAULT_MEMORY_LIMIT, metavar="SIZE"
    )
    add_output_options(parser)


def run(arguments: argparse.Namespace) -> None:
    import pyarrow as pa

    from ..cases.arrow import empty_table
    from ..cases.files import table_writer
    from ..cases.matching.sequences import SequenceReader, refuse_gaps
    from ..cases.matching.wording import Blanked, describe_columns
    from ..cases.rows import Place, counted_from_zero
    from ..cases.scoring.results import with_columns
    from ..cases.scoring.tracking import extended, tracked, tracked_columns
    from ..engine.temporal.tracking import Tracker

    scene = chosen_scene(arguments)
    if scene.interventions:
        raise InvalidArgument(
            "The scene has a do() in one of its slices. Remove it to track a table."
        )
    settings = (
        getattr(arguments, it) for it in ("target", "method", "samples", "seed", "memory_limit")
    )
    tracker = Tracker(scene.whole(), *settings)  # type: ignore[arg-type]
    is_whole = arguments.smooth or arguments.most_probable or bool(arguments.ahead)
    logs, rows = [0.0], 0
    with open_cases(arguments, tracker.graph) as source, progress_bar(arguments) as progress:
        lenient = arguments.unknown == "missing"
        reader = SequenceReader(tracker.graph, source.conventions, lenient, arguments.sequence)

        def answered(cells: Any, place: Place, ahead: int) -> Any:
            refuse_gaps(source.reading, arguments.sequence)
            read = extended(reader.read(cells, place, is_whole), ahead)
            found = tracked(tracker, read, arguments.smooth)
            logs[0] = fsum([logs[0], found.log_evidence])
            blanks = pa.table(
                [pa.nulls(ahead, it.type) for it in cells.schema], schema=cells.schema
            )
            columns = tracked_columns(found, arguments.most_probable)
            return with_columns(pa.concat_tables([cells, blanks]), columns)

        schema = answered(empty_table(source.schema), counted_from_zero, 0).schema
        with table_writer(destination(arguments), schema) as write:
            for chunk in _chunks(source, is_whole):
                write(answered(chunk.cells, chunk.place, arguments.ahead))
                progress(rows := rows + len(chunk.cells), chunk.progress)
    assert reader.match is not None
    how = "Smoothed" if arguments.smooth else "Filtered"
    estimated = " by particles, so the results are estimates" * (arguments.method != "exact")
    lines = [
        f"{how} {counted(rows, 'row')} in {counted(reader.count, 'sequence')}{estimated}. "
        f"log P(evidence) = {logs[0]:.6g}",
        *describe_columns(reader.match, reader.column),
        *source.reading.describe(),
        *reader.cells.decimals.describe(),
        *Blanked.by(reader.cells).describe(),
    ]
    print_lines([] if arguments.quiet else lines, sys.stderr)


def _chunks(source: "Source", is_whole: bool) -> Iterator["Chunk"]:
    from ..cases.files import Chunk

    if is_whole:
        yield Chunk(*source.rows()[:2])
    for cells, place, progress in source.chunks:
        for first in range(0, len(cells), ROWS_AT_ONCE):
            own = cells.slice(first, ROWS_AT_ONCE)
            yield Chunk(own, lambda row, first=first, place=place: place(first + row), progress)  # type: ignore[misc]
