"""How the commands that take a table of cases name it and read it."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from ..engine.network import Network
from .report import print_lines
from .table_output import STANDARD_STREAM

# Arrow is slow to import, and other commands do not need it.
if TYPE_CHECKING:
    from ..cases.files import Source


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cases",
        metavar="CASES",
        help="a CSV, TSV, Parquet or xlsx file, a folder of Parquet files, or - for standard input",
    )
    reading = parser.add_argument_group("reading")
    reading.add_argument(
        "--unknown",
        choices=("error", "missing"),
        default="error",
        help="what a cell that names no state of MODEL is (default: error)",
    )
    reading.add_argument(
        "--encoding", help="of text that is not Unicode or Windows-1252, such as cp1251"
    )
    reading.add_argument("--sheet", help="of a workbook (default: the one that names most nodes)")


def open_cases(
    arguments: argparse.Namespace, network: Network | None
) -> AbstractContextManager["Source"]:
    from ..cases.files import open_table

    piped = arguments.cases == STANDARD_STREAM
    return open_table(
        sys.stdin.buffer if piped else arguments.cases,
        "standard input" if piped else None,
        network=network,
        encoding=arguments.encoding,
        sheet=arguments.sheet,
    )


@contextmanager
def offering_leniency() -> Iterator[None]:
    from ..cases.matching.tables import UnknownCell

    try:
        yield
    except UnknownCell as error:
        raise UnknownCell(f"{error} With --unknown missing, such cells count as blank.") from None


def read_cases(arguments: argparse.Namespace, network: Network | None) -> Any:
    """The table itself or, for a network, its state indices, read so that errors name lines."""
    from ..cases.files.reading import text_table
    from ..cases.scoring.streaming import read_states
    from ..cases.scoring.wording import describe_columns, describe_reading

    with offering_leniency(), open_cases(arguments, network) as source:
        if network is None:
            cases, lines = text_table(source), []
        else:
            cases, match = read_states(network, source, arguments.unknown == "missing")
            lines = describe_columns(match)
    print_lines([*lines, *describe_reading(source.reading)], sys.stderr)
    return cases
