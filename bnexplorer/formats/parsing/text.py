"""Bytes as text."""

from json import detect_encoding
from typing import NamedTuple

WESTERN = "windows-1252"


class Decoded(NamedTuple):
    """lossy: whether some bytes meant nothing in the encoding."""

    text: str
    encoding: str
    lossy: bool = False

    @property
    def remarks(self) -> list[str]:
        if self.encoding.startswith("utf") and not self.lossy:
            return []
        lines = enumerate(self.text.split("\n"), 1)
        line = next((number for number, it in lines if not it.isascii()), 1)
        return [
            f"Line {line}: The file is not UTF-8, so it is read as {self.encoding.title()}. "
            "If its letters are wrong, save it again as UTF-8."
        ]


def decoded(data: bytes) -> Decoded:
    """
    >>> decoded(b"tr\\xe8s")
    Decoded(text='très', encoding='windows-1252', lossy=False)
    """
    if data.isascii() and b"\0" not in data[:4]:  # nothing to decode, so NumPy alone will do
        return Decoded(data.decode(), "utf-8")
    from bs4 import UnicodeDammit

    found = UnicodeDammit(data, user_encodings=[detect_encoding(data), WESTERN])
    return Decoded(
        found.unicode_markup or "",
        found.original_encoding or WESTERN,
        found.contains_replacement_characters,
    )
