"""Score a folder of Parquet files a file at a time, here or on a Dask cluster.

A task writes one numbered part, atomically, so running it twice after a worker's death doubles
nothing. The parts take their place together, once all are there.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ...engine.batch import Scorer
from ...engine.errors import InvalidArgument
from ...formats.files import FilePath
from ..files import open_table, table_writer
from ..files.parquet import Folder, find_folder
from ..files.reading import naming_errors
from ..files.writing import is_parquet
from ..rows import USUAL, Conventions
from .streaming import ChunkScorer, OnRows, Summary, score_source

Task = Callable[[], Summary]


def score_folder(
    scorer: Scorer,
    path: FilePath,
    destination: FilePath | BinaryIO,
    scheduler: str | None = None,
    lenient: bool = False,
    progress: OnRows = lambda *_: None,
    conventions: Conventions = USUAL,
) -> Summary:
    """A destination without a suffix is a new folder of parts; any other is one table.

    Workers must see `path` and the destination's folder under the same names as the caller.
    """
    with naming_errors(os.fspath(path)):
        folder = find_folder(Path(path))
    typed = names_a_folder(destination) or is_parquet(destination)
    whole = ChunkScorer(scorer, replace(folder.source(), conventions=conventions), lenient, typed)
    with _parts_of(destination, len(folder.files), whole) as outputs:
        tasks: list[Task] = [
            partial(_score_part, scorer, part, output, conventions, lenient, typed)
            for part, output in zip(folder.parts(), outputs, strict=True)
        ]
        if scheduler is None:
            summaries = (task() for task in tasks)
        else:
            from .cluster import run_on_cluster

            summaries = run_on_cluster(tasks, scheduler)
        with closing(summaries):
            for done, summary in enumerate(summaries, 1):
                whole.summary.add(summary)
                progress(whole.summary.rows, done / len(tasks))
    return whole.summary


def names_a_folder(destination: FilePath | BinaryIO) -> bool:
    if not isinstance(destination, str | os.PathLike):
        return False
    path = Path(destination)
    return (
        path.is_dir() or os.fspath(destination).endswith("/") or not (path.suffix or path.exists())
    )


def _score_part(
    scorer: Scorer, part: Folder, output: Path, conventions: Conventions, lenient: bool, typed: bool
) -> Summary:
    source = replace(part.source(), conventions=conventions)
    return score_source(scorer, source, output, lenient, typed=typed)


@contextmanager
def _parts_of(
    destination: FilePath | BinaryIO, count: int, whole: ChunkScorer
) -> Iterator[list[Path]]:
    """Where to write the parts, which afterwards become the destination."""
    named = isinstance(destination, str | os.PathLike)
    target = Path(os.path.realpath(destination if named else "out"))  # type: ignore[arg-type]
    draft = target.with_name(f".{os.urandom(8).hex()}.parts")
    parts = [draft / f"part-{number:06}.parquet" for number in range(count)]
    if not target.parent.is_dir():
        raise InvalidArgument(f"There is no folder {target.parent}.")
    if names_a_folder(destination):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise InvalidArgument(f"{destination} is not an empty folder. Name a new one.")
        with _scratch(draft):
            yield parts
            # Only the parts move on, not what a worker left half written as it died.
            (complete := draft / "complete").mkdir()
            for part in parts:
                part.rename(complete / part.name)
            complete.replace(target)
    else:
        with table_writer(destination, whole.schema) as write, _scratch(draft):
            yield parts
            with open_table(draft) as scored:
                for chunk in scored.chunks:
                    write(chunk.cells.cast(whole.schema))


@contextmanager
def _scratch(folder: Path) -> Iterator[None]:
    folder.mkdir()
    try:
        yield
    finally:
        # A task that is still running cannot add a file to a folder that has moved.
        shutil.rmtree(folder.rename(folder.with_suffix(".gone")), ignore_errors=True)
