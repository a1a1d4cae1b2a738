"""Score any source of chunks and write the results, in bounded memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from ...engine.batch import Scorer
from ...formats.files import FilePath
from ..arrow import empty_table
from ..files import Chunk, Reading, Source, table_writer
from ..files.writing import is_parquet
from ..matching.nodes import ColumnMatch, match_columns
from ..matching.tables import CellReader, MatchedTable
from ..matching.wording import Blanked
from ..rows import counted_from_zero
from .results import with_results

MOST_CELLS = 16_000_000
"""Bounds rows times states, since a narrow file may have very many rows in a chunk."""
MOST_ROWS = 250_000

OnRows = Callable[[int, float | None], object]
"""Is told the rows done so far and, if known, what share of the whole they are."""


@dataclass
class Summary:
    """What became of a table.

    without_findings: rows in which every used cell was missing, such as a row of totals.
    first_without_findings: the place of one such row, the first in its file.
    decimals: how numbers were read, in words, where that needs saying.
    """

    columns: ColumnMatch
    added_columns: list[str]
    approximate: bool
    reading: Reading
    rows: int = 0
    impossible: int = 0
    unsettled: int = 0
    without_findings: int = 0
    first_without_findings: str = ""
    blanked: Blanked = field(default_factory=Blanked)
    decimals: list[str] = field(default_factory=list)

    def add(self, other: "Summary") -> None:
        self.rows += other.rows
        self.impossible += other.impossible
        self.unsettled += other.unsettled
        self.without_findings += other.without_findings
        self.first_without_findings = self.first_without_findings or other.first_without_findings
        self.blanked += other.blanked
        self.decimals = self.decimals or other.decimals


class ChunkScorer:
    """Scores the chunks of one source, and keeps count in `summary`."""

    def __init__(
        self, scorer: Scorer, source: Source, lenient: bool = False, typed: bool = True
    ) -> None:
        self._scorer, self._typed = scorer, typed
        self._reader = CellReader(source.conventions, lenient)
        columns = match_columns(scorer.network, source.schema.names, scorer.hidden)
        self.summary = Summary(columns, [], scorer.approximate, source.reading)
        self.schema = self._score(Chunk(empty_table(source.schema), counted_from_zero)).schema
        self.summary.added_columns = self.schema.names[len(source.schema) :]

    def scored(self, chunk: Chunk) -> Iterator[pa.Table]:
        """The chunk's rows with their results, in one or more pieces."""
        states = sum(self._scorer.network.structure.sizes)
        step = min(max(MOST_CELLS // states, 1), MOST_ROWS)
        for first in range(0, len(chunk.cells), step):
            yield self._score(chunk, first, step)

    def _score(self, chunk: Chunk, first: int = 0, rows: int = 0) -> pa.Table:
        network, cells = self._scorer.network, chunk.cells.slice(first, rows)
        table = MatchedTable(
            network, cells, self._scorer.hidden, self._reader, lambda row: chunk.place(first + row)
        )
        states = table.read(slice(0, table.rows))
        scores = self._scorer.score(table.rows, states.__getitem__)
        self.summary.rows += table.rows
        self.summary.impossible += int(scores.impossible.sum())
        self.summary.unsettled += int(scores.unsettled.sum())
        blank = np.flatnonzero(states.max(axis=1) < 0)
        if len(blank) and not self.summary.without_findings:
            self.summary.first_without_findings = chunk.place(first + int(blank[0]))
        self.summary.without_findings += len(blank)
        self.summary.blanked = Blanked.by(self._reader)
        self.summary.decimals = self._reader.decimals.describe()
        return with_results(cells, network, scores, self._typed)


def score_source(
    scorer: Scorer,
    source: Source,
    destination: FilePath | BinaryIO,
    lenient: bool = False,
    progress: OnRows = lambda *_: None,
    typed: bool | None = None,
) -> Summary:
    """If `lenient`, a cell that names no state is missing; otherwise it is an error.

    typed: as for `with_results`. CSV is not, so that it keeps the spelling of TRUE.
    """
    typed = is_parquet(destination) if typed is None else typed
    chunks = ChunkScorer(scorer, source, lenient, typed)
    with table_writer(destination, chunks.schema) as write:
        for chunk in source.chunks:
            for table in chunks.scored(chunk):
                write(table)
            progress(chunks.summary.rows, chunk.progress)
    return chunks.summary
