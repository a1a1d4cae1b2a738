"""Bytes to and from disk, plain or gzipped."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, TypeVar

from ..engine.errors import FormatError
from ..engine.model.network import Network
from . import limits

FilePath = str | os.PathLike[str]

PARQUET_SUFFIXES = (".parquet", ".parq", ".pq")

_Content = TypeVar("_Content")
_GZIP_MAGIC = b"\x1f\x8b"
_FIRST_READ = 100_000


def read_bytes(path: FilePath) -> bytes:
    """A file's bytes; of one past the limit, just enough for `unpacked` to refuse it."""
    with open(path, "rb") as file:  # noqa: PTH123 (making a Path costs as much as a small read)
        return _read_past(file, limits.MAX_FILE_BYTES)


def unpacked(data: bytes) -> bytes:
    """The content of a file. Gzip is told by its first bytes, as browsers unpack on download."""
    if len(data) > limits.MAX_FILE_BYTES:
        raise FormatError(f"The file is over the limit of {limits.MAX_FILE_BYTES:,} bytes.")
    if not data.startswith(_GZIP_MAGIC):
        return data
    import gzip
    import zlib

    try:
        with gzip.open(BytesIO(data)) as file:
            content = _read_past(file, limits.MAX_UNPACKED_BYTES)  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error) as error:
        raise FormatError(f"The gzip data is damaged or cut short ({error}).") from None
    if len(content) > limits.MAX_UNPACKED_BYTES:
        raise FormatError(
            f"The file unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES:,} bytes."
        )
    return content


def check_size(size: float) -> None:
    """Of a file that is to be written, which must be one that can be read."""
    if size > limits.MAX_UNPACKED_BYTES:
        raise FormatError(
            f"In this format the file would be over the limit of {limits.MAX_UNPACKED_BYTES:,} "
            "bytes, and could not be opened again. Nothing was written."
        )


def check_readable(network: Network) -> None:
    """Before it is written in any format."""
    entries = sum(node.table.size for node in network)
    parents = max((len(node.parents) for node in network), default=0)
    if entries > limits.MAX_ENTRIES or parents > limits.MAX_PARENTS:
        raise FormatError(
            f"A file may have {limits.MAX_ENTRIES:,} table entries and {limits.MAX_PARENTS} "
            f"parents a node, and this has {entries:,} and {parents}. Nothing was written."
        )
    check_size(4 * entries)  # the shortest entry is "0.0,"


def packed(content: bytes) -> bytes:
    """Gzip without a date in it, so that equal networks give equal files."""
    import gzip

    return gzip.compress(content, compresslevel=6, mtime=0)


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of `path` only once it is complete."""
    target = Path(os.path.realpath(path))  # through a symbolic link, not over it
    draft = target.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)


def read_named(read: Callable[[bytes], _Content], data: bytes, path: FilePath) -> _Content:
    try:
        return read(unpacked(data))
    except FormatError as error:
        raise FormatError(f"{os.fspath(path)}: {error}") from None


def plain_name(path: FilePath) -> str:
    """A name that ends in the suffix of its format: in lower case, and without .gz."""
    return os.fspath(path).lower().removesuffix(".gz")


def counting_order(path: FilePath) -> str:
    """A key by which part.2 comes before part.10, whatever the case."""
    name = os.fspath(path)
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()) + name


def write_file(path: FilePath, content: bytes) -> None:
    """Gzipped if the name says so. On failure the old file is untouched."""
    check_size(len(content))
    with replacing(path) as file:
        file.write(packed(content) if os.fspath(path).lower().endswith(".gz") else content)


def _read_past(file: BinaryIO, limit: int) -> bytes:
    # `read` allocates all that it is asked for, which would dominate the time of a small file.
    start = file.read(_FIRST_READ)
    if len(start) < _FIRST_READ or len(start) > limit:
        return start
    return start + file.read(limit + 1 - len(start))
