"""XML without entities, in the encoding of its declaration or its byte-order mark."""

import re
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from ...engine.errors import FormatError
from .. import limits
from .families import at_line
from .text import decoded

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'

# Blank lines before the declaration; JavaBayes's, in capitals; and pyAgrum's <!- comments ->.
_ODD_DECLARATION = re.compile(rb"(?i)(?:\xef\xbb\xbf)?(\s*+)(<\?xml\s[^<>]*+>)")
_ODD_COMMENT = re.compile(rb"<!-[^-<>][^<>]*+(?<=-)>")
_ENCODING = re.compile(rb"""<\?xml\s[^<>]*?(encoding *= *["']([^"'<>]*)["'])""")
_MOST_DEFAULTS = 1000
"""Characters of attribute defaults in a DTD, which like entities are copied to every use."""

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ENCODING_HINT = (
    ". If the line has accents, the file is not in the encoding that it declares. "
    "Save it again in that encoding"
)


class _Enough(Exception):
    """Stops Expat from within a handler."""


class Document:
    """A tree of elements without namespaces, and the lines that they came from."""

    def __init__(self, data: bytes) -> None:
        if data.count(b"<") > limits.MAX_PARTS:
            raise at_line(1, f"The file is over the limit of {limits.MAX_PARTS:,} tags")
        data, self.remarks = _recoded(_repaired(data))
        self._data = data
        try:
            _refuse_entities(data)
            self.root = fromstring(data)
        except (ParseError, expat.ExpatError) as error:
            line = error.position[0] if isinstance(error, ParseError) else error.lineno
            cause = f"The XML is damaged: {expat.ErrorString(error.code)}"
            foreign = not b"".join(data.splitlines()[line - 1 : line]).isascii()
            raise at_line(line, cause + _ENCODING_HINT * foreign) from None
        except FormatError:
            raise
        except (ValueError, LookupError) as error:
            raise at_line(1, f"The declared encoding cannot be read ({error})") from None
        self._check_nesting()
        if self.root.tag.startswith("{"):
            for element in self.root.iter():
                element.tag = element.tag.rpartition("}")[2]

    def line(self, place: Element) -> int:
        """Parses again, since a tree with line numbers takes twice as long to build."""
        before = next(number for number, other in enumerate(self.root.iter()) if other is place)
        parser = expat.ParserCreate()
        lines: list[int] = []
        parser.StartElementHandler = lambda *_: lines.append(parser.CurrentLineNumber)
        parser.Parse(self._data, True)
        return lines[before]

    def error(self, cause: str, place: Element) -> FormatError:
        return at_line(self.line(place), cause)

    def only(self, parent: Element, tag: str) -> Element:
        found = parent.findall(tag)
        if len(found) != 1:
            cause = f"<{parent.tag}> needs one <{tag}>, but has {len(found)}"
            raise self.error(cause, found[1] if found else parent)
        return found[0]

    def _check_nesting(self) -> None:
        level = [self.root]
        for _ in range(limits.MAX_NESTING):
            level = [child for element in filter(len, level) for child in element[:]]
            if not level:
                return
        raise self.error(f"Elements nest deeper than the limit of {limits.MAX_NESTING}", level[0])


def writable(text: str) -> str:
    """The nearest text that XML can hold and that a reader's trimming leaves alone."""
    return _UNWRITABLE.sub("_", text.replace("\r\n", "\n")).strip()


def escaped(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")


def _repaired(data: bytes) -> bytes:
    """The departures from XML that real programs write, put right without moving a line."""
    if found := _ODD_DECLARATION.match(data):
        blank, declaration = found.groups()
        if blank or not declaration.startswith(b"<?xml"):
            data = declaration.lower() + blank + data[found.end() :]
    if b"!" not in data:
        return data
    return _ODD_COMMENT.sub(lambda comment: re.sub(rb"[^\r\n]", b"", comment[0]), data)


def _recoded(data: bytes) -> tuple[bytes, list[str]]:
    """On Windows, GeNIe calls its code page ISO-8859-1, and Weka declares none."""
    declared = _ENCODING.match(data)
    if declared and declared[2].upper() == b"ISO-8859-1":
        return data.replace(declared[2], b"windows-1252", 1), []
    if declared or data.isascii() or not (found := decoded(data)).remarks:
        return data, []
    return found.text.encode(), found.remarks


def _refuse_entities(data: bytes) -> None:
    """Reads up to the first element, which is as far as anything can be declared."""
    parser = expat.ParserCreate()
    defaults = 0

    def entity(name: str, *_: object) -> None:
        cause = f"The file declares the entity {name[:60]!r}. Entities are never expanded"
        raise at_line(parser.CurrentLineNumber, cause)

    def attribute(element: str, name: str, kind: str, default: str | None, required: int) -> None:
        nonlocal defaults
        defaults += len(name) + len(default or "")
        if defaults > _MOST_DEFAULTS:
            cause = f"The DTD's attributes are over the limit of {_MOST_DEFAULTS:,} characters"
            raise at_line(parser.CurrentLineNumber, cause)

    def stop(*_: object) -> None:
        raise _Enough

    parser.EntityDeclHandler = entity
    parser.AttlistDeclHandler = attribute
    parser.StartElementHandler = stop
    with suppress(_Enough):
        parser.Parse(data, True)
