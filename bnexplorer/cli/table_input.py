"""How the commands that take a table of cases name it and read it."""

import argparse
import sys
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from ..engine.model.network import Network
from ..engine.text.numerals import MARKS
from .printing import print_lines
from .table_output import STANDARD_STREAM

# Arrow is slow to import, and other commands do not need it.
if TYPE_CHECKING:
    from ..cases.files import Source
    from ..cases.learning.discovery import Discovery
    from ..cases.matching.cases import Matched


def add_table_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "cases",
        nargs="?" if optional else None,
        metavar="CASES",
        help="a CSV, TSV, Netica, ARFF, Parquet or xlsx file, a folder of Parquet files, "
        "or - for standard input",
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
    reading.add_argument(
        "--header-line", type=int, metavar="N", help="the line with the columns' names; 0 for none"
    )
    reading.add_argument(
        "--skip-lines",
        metavar="LINES",
        help="those that are no cases, such as 2,31-33, or none (default: any footer)",
    )
    reading.add_argument(
        "--decimal", choices=MARKS, metavar="MARK", help=". or , (default: as the table shows)"
    )
    reading.add_argument(
        "--blank",
        action="append",
        default=[],
        metavar="CELL",
        help="another cell that means missing, such as -999; may be repeated",
    )


def add_weight_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--weights",
        metavar="COLUMN",
        help="says how many cases each row stands for (default: NumCases or Freq, if there is one)",
    )
    choice.add_argument(
        "--no-weights",
        dest="weights",
        action="store_const",
        const=False,
        help="each row is one case",
    )


def add_sequence_options(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--sequence",
        metavar="COLUMN",
        help="for a dynamic MODEL, the ID that tells sequences apart",
    )
    choice.add_argument(
        "--no-sequence",
        dest="sequence",
        action="store_const",
        const=False,
        help="all rows are one sequence, and empty lines are skipped",
    )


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
        header_line=arguments.header_line,
        skip_lines=arguments.skip_lines,
        decimal=arguments.decimal,
        blank=arguments.blank,
    )


def read_matched(arguments: argparse.Namespace, network: Network) -> "Matched":
    from ..cases.matching.cases import matched_chunks
    from ..cases.matching.wording import describe_columns, describe_matched

    lenient = arguments.unknown == "missing"
    with open_cases(arguments, network) as source:
        chunks = source.at_least_one_chunk()
        cases = matched_chunks(network, chunks, source.conventions, lenient, arguments.weights)
    assert cases.match is not None
    lines = [*describe_columns(cases.match, cases.weights), *source.reading.describe()]
    print_lines([*lines, *describe_matched(cases)], sys.stderr)
    return cases


def read_discovered(arguments: argparse.Namespace, bins: object) -> "Discovery":
    from ..cases.learning import discovered
    from ..cases.matching.wording import describe_matched

    with open_cases(arguments, None) as source:
        rows = source.rows()
        print_lines(source.reading.describe(), sys.stderr)
        found = discovered(rows, arguments.target, bins, arguments.keep_na, arguments.weights)
    print_lines(describe_matched(found.cases), sys.stderr)
    return found
