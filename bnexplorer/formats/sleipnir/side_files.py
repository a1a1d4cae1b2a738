"""Counter's files of two columns: datasets, alphas and zeros."""

import re
from collections.abc import Iterator

from ...engine.errors import FormatError
from ..files import FilePath, read_bytes, read_named
from .lines import PADDING, Line, text_lines

_NAME_THEN_NUMBER = re.compile(r"(.*)([\t;])(.*)|(.*)(,)(.*)|(.*)( )(.*)")
_HEADING = re.compile("(?i)alpha|value|default|zero|number|weight")
_INDEX_THEN_NAME = re.compile(r'([^ \t;,"]+)[ \t;,"]+([^\t]+).*')


def load_datasets(path: FilePath) -> list[str]:
    """The nodes' names in order, from lines of `index from 1, name`."""
    return read_named(_read_datasets, read_bytes(path), path)


def load_alphas(path: FilePath) -> dict[str, float]:
    """From lines of `name, alpha`."""
    return read_named(_read_numbers, read_bytes(path), path)


def load_zeros(path: FilePath) -> dict[str, str]:
    """Defaults, from lines of `name, value`."""
    numbers = read_named(lambda data: _read_numbers(data, whole=True), read_bytes(path), path)
    return {name: str(int(value)) for name, value in numbers.items()}


def _read_datasets(data: bytes) -> list[str]:
    names: dict[int, str] = {}
    for number, text in _lines(data):
        match, line = _INDEX_THEN_NAME.fullmatch(text), Line(number, [text], "\t")
        if not names and not re.match(r"\W*\d", text):
            continue
        if not match or not re.fullmatch(r"0*[1-9]\d{0,8}(\.0+)?", match[1]):
            raise line.error(f"Expected an index from 1 and a name, but found {line.shown}")
        if (index := int(float(match[1]))) in names:
            raise line.error(f"The index {index} is given twice")
        names[index] = match[2].strip(PADDING)
    if absent := set(range(1, max(len(names), 1) + 1)) - set(names):
        raise FormatError(f"No line has the index {min(absent)}.")
    return [names[index] for index in sorted(names)]


def _read_numbers(data: bytes, whole: bool = False) -> dict[str, float]:
    numbers: dict[str, float] = {}
    skipped = None
    for number, text in _lines(data):
        match = _NAME_THEN_NUMBER.fullmatch(text)
        name, separator, value = (
            [p for p in match.groups() if p is not None] if match else (text, "", "")
        )
        name, value = name.strip(PADDING), value.strip(PADDING)
        line = Line(number, [name, value], separator)
        # Only above the first entry can a line be a title, or the headings of the columns.
        is_title = separator == " " and not re.search(r"\d", value)
        if not numbers and (is_title or _HEADING.search(value)):
            skipped = line
            continue
        if name in numbers:
            raise line.error(f"The node {name!r} is given twice")
        numbers[name] = line.count(value, f"the number for {name!r}")
        if whole and not numbers[name].is_integer():
            raise line.error(f"The default of {name!r} must be a whole number, not {value}")
    if skipped and not numbers:
        raise skipped.error(f"Expected a name and a number, but found {skipped.shown}")
    return numbers


def _lines(data: bytes) -> Iterator[tuple[int, str]]:
    stripped = (text.strip(PADDING) for text in text_lines(data))
    return ((number, text) for number, text in enumerate(stripped, 1) if text)
