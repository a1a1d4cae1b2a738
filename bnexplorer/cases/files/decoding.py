"""A stream of text in any encoding, as blocks of whole lines in UTF-8."""

import codecs
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from json import detect_encoding
from typing import BinaryIO

from ...engine.errors import FormatError, InvalidArgument, Remedy
from ...formats.parsing.text import decoded
from .source import Reading

BLOCK_BYTES = 8_000_000
MAX_LINE_BYTES = 8_000_000


def utf8_blocks(stream: BinaryIO, encoding: str | None, reading: Reading) -> Iterator[bytes]:
    start = stream.read(BLOCK_BYTES)
    encoding = encoding or (None if (found := detect_encoding(start)) == "utf-8" else found)
    pieces = chain([start], iter(partial(stream.read, BLOCK_BYTES), b""))
    if encoding:
        reading.encoding = None if _codec(encoding).startswith("utf-8") else encoding
        return whole_lines(_transcoded(pieces, encoding))
    return (_as_utf8(block, reading) for block in whole_lines(pieces))


def _as_utf8(block: bytes, reading: Reading) -> bytes:
    """Each block is decoded by itself, as the first accent may come after a million lines."""
    if block.isascii():  # spares two copies of the block
        return block
    found = decoded(block)
    if found.encoding != "utf-8":
        reading.encoding = found.encoding
    if found.lossy:
        raise FormatError("This is not text in UTF-8 or Windows-1252.").advising(
            Remedy("encoding", None, "to name its encoding", "read_table")
        )
    return found.text.encode()


def _transcoded(pieces: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    lines = 0
    try:
        for number, text in enumerate(codecs.iterdecode(pieces, encoding)):
            lines += text.count("\n")
            yield (text if number else text.removeprefix("\ufeff")).encode()
    except UnicodeDecodeError as error:
        lines += error.object[: error.start].decode(error.encoding, "replace").count("\n")
        raise FormatError(f"Line {lines + 1}: This is not {encoding} ({error.reason}).") from None
    except UnicodeError as error:
        raise FormatError(f"This is not {encoding} ({error}).") from None


def _codec(encoding: str) -> str:
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, such as zlib
    except LookupError:
        raise InvalidArgument(f"{encoding!r} is not an encoding. Try one like cp1251.") from None
    return codecs.lookup(encoding).name


def check_line_length(length: int) -> None:
    if length > MAX_LINE_BYTES:
        raise FormatError(f"A line is over the limit of {MAX_LINE_BYTES:,} bytes.")


def whole_lines(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only at line ends. The last line is given one."""
    rest = b""
    for piece in pieces:
        # A carriage return at the very end may be half of a line end.
        end = max(piece.rfind(b"\n"), piece.rfind(b"\r", 0, -1)) + 1
        if end:
            yield rest + memoryview(piece)[:end]
            rest = b""
        rest += piece[end:]
        check_line_length(len(rest))
    if rest:
        yield rest if rest.endswith(b"\r") else rest + b"\n"
