"""The tokeniser for formats made of words, strings, comments and blocks in braces.

One pass removes the comments and swaps each string for a short word that stands for it. In what
is left every bracket is a real one, so a reader can take a whole statement with one pattern and
a whole run of numbers with one slice, instead of walking through it token by token.
"""

import re
from collections.abc import Callable, Sequence

from ...engine.errors import FormatError
from .families import at_line
from .text import decoded

WORD = r"[^\s,;(){}|]++"
"""The pattern of a bare name or a string. Real files have names like `1.0`, `<5` and `[0_5]`."""

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*"?'
_COMMENTS = {"//": r"//[^\n]*", "%": r"%[^\n]*", "#": r"#[^\n]*", "/*": r"/\*.*?(?:\*/|\Z)"}
_ESCAPE = r"(?s)\\(u[0-9a-fA-F]{4}|\n[ \t]*+(?:\\\|)?|.)"
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "\\": "\\"}
_WRITTEN = {"\n": "\\n", "\t": "\\t", "\\": "\\\\"}
# pyAgrum ends a string at \" and a property at any semicolon, so those go by their numbers.
_UNWRITABLE = r'[";\\\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]'
_SPACE = re.compile(r"\s*")


class BraceText:
    """A file's text without comments or strings, and the reader's place in it.

    >>> source = BraceText(b'states ("very low", high) // a comment')
    >>> source.names(source.expect(re.compile(r"states \\((.*)\\)"), "states")[1])
    ['very low', 'high']
    """

    def __init__(
        self,
        data: bytes,
        comments: Sequence[str] = ("//", "/*"),
        unescape: Callable[[str], str] | None = None,
    ) -> None:
        self._decoded, self._unescape = decoded(data), unescape or unescaped
        text = self._decoded.text
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = self.original = text
        self.place = 0
        self._strings: dict[str, str] = {}
        self._meanings: dict[str, str] = {}
        if "\0" in text:
            raise self.error("This is not text in UTF-8 or UTF-16", text.index("\0"))
        # A pattern that starts with one known character skips ahead fastest.
        kinds = [_STRING] * ('"' in text)
        kinds += [_COMMENTS[opener] for opener in comments if opener[0] in text and opener in text]
        if kinds:
            self._mask(re.split(f"({'|'.join(kinds)})", text, flags=re.DOTALL))
        self._plain = not self._strings

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Step over `pattern`, if it comes next."""
        match = pattern.match(self.text, self.place)
        if match:
            self.place = match.end()
        return match

    def expect(self, pattern: re.Pattern[str], wanted: str) -> re.Match[str]:
        """Step over `pattern`, or fail with what was wanted and what is there."""
        match = pattern.match(self.text, self.place)
        if not match:
            raise self.unexpected(wanted)
        self.place = match.end()
        return match

    def at_end(self) -> bool:
        return self._next_word(self.place) == len(self.text)

    def names(self, text: str, place: int | None = None) -> list[str]:
        """The names in a list, in which commas are optional."""
        words = text.replace(",", " ").split()
        if self._plain:
            return words
        known = self._meanings
        return [known[word] if word in known else self.name(word, place) for word in words]

    def phrases(self, text: str, place: int | None = None) -> list[str]:
        """The names in a list that only commas part, as its bare names may hold spaces."""
        return [" ".join(self.names(part, place)) for part in text.split(",") if part.strip()]

    def name(self, word: str, place: int | None = None) -> str:
        """What a bare word or a string's stand-in says."""
        if self._plain:
            return word
        if '"' in word and word not in self._strings:
            raise self.error(f"A space or a comma is missing in {self.shown(word)}", place)
        spelling = self._strings.get(word, word)
        self._meanings[word] = meaning = self._unescape(spelling[1:-1]) if '"' in word else spelling
        return meaning

    def prose(self, text: str | None) -> str:
        """What a title or a description says."""
        if not text:
            return ""
        word = text.strip()
        spelling = self._strings.get(word) or self.spelled(word)
        return self._unescape(spelling[1:-1]) if word in self._strings else spelling

    def remarks(self) -> list[str]:
        """An encoding that was assumed needs no remark if only comments depend on it."""
        matters = not (self.text.isascii() and all(map(str.isascii, self._strings.values())))
        return self._decoded.remarks if matters else []

    def spelled(self, text: str) -> str:
        """A stretch of the text with its strings put back, as they are in the file."""
        if '"' not in text:
            return text
        return re.sub(r'"\d+"', lambda word: self._strings.get(word[0], word[0]), text)

    def shown(self, text: str) -> str:
        """The start of a stretch of the text, for a message."""
        return repr(self.spelled(text[:60])[:60].strip())

    def line(self, place: int | None = None) -> int:
        """The line of the first word from `place`; by default, of the last word taken."""
        place = self.place if place is None else self._next_word(place)
        return self.text.count("\n", 0, min(place, len(self.text.rstrip()))) + 1

    def error(self, cause: str, place: int | None = None) -> FormatError:
        return at_line(self.line(place), cause)

    def unexpected(self, wanted: str) -> FormatError:
        start = self._next_word(self.place)
        found = self.text[start : start + 60].partition("\n")[0]
        what = f"found {self.shown(found)}" if found else "the file ends"
        return self.error(f"Expected {wanted}, but {what}", start)

    def _next_word(self, place: int) -> int:
        return _SPACE.match(self.text, place).end()  # type: ignore[union-attr]

    def _mask(self, pieces: list[str]) -> None:
        """Every second piece is a string or a comment. Only the last can be left open."""
        found = pieces[1::2]
        if found and (cause := _left_open(found[-1])):
            raise self.error(cause, len(self.text) - len(found[-1]) - len(pieces[-1]))
        strings = dict.fromkeys([piece for piece in found if piece[0] == '"'])
        words = {string: f'"{number}"' for number, string in enumerate(strings)}
        self._strings = dict(zip(words.values(), words, strict=True))
        pieces[1::2] = [
            words.get(piece, " ") + "\n" * piece.count("\n")
            if "\n" in piece
            else words.get(piece, " ")
            for piece in found
        ]
        self.text = "".join(pieces)


def quoted(text: str) -> str:
    """A string that `BraceText` reads back as `text`, whatever that holds."""
    escaped = re.sub(_UNWRITABLE, lambda m: _WRITTEN.get(m[0], f"\\u{ord(m[0]):04x}"), text)
    return f'"{escaped}"'


def _left_open(piece: str) -> str | None:
    if piece.startswith('"'):
        backslashes = len(piece) - 1 - len(piece[:-1].rstrip("\\"))
        if len(piece) < 2 or not piece.endswith('"') or backslashes % 2:
            return "A quote is opened and never closed"
    if piece.startswith("/*") and not piece.endswith("*/", 2):
        return "A comment is opened with /* and never closed"
    return None


def unescaped(text: str) -> str:
    return re.sub(_ESCAPE, _unescape, text) if "\\" in text else text


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    if code[0] == "\n":  # the string goes on, after the indentation and Netica's mark for its end
        return ""
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, match[0])
