"""Weka's ARFF: declared attributes, then rows that may be sparse or have a weight."""

import csv
import re
from functools import partial

from ...engine.errors import FormatError
from .header import Header, Row
from .layout import Dialect, TextLayout

WEIGHT = "NumCases"

_VALUE = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^\s,{}%'"][^\s,{}%]*+"""
_TOKEN = re.compile(rf"""{_VALUE}|[{{}}'"]|%.*""")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}
_START = re.compile(rb"(?i)(?:\s*+%[^\r\n]*+)*+\s*+@(?:relation|attribute)\s")
_IRREGULAR = b"'\"{% \t"


def is_arff(start: bytes) -> bool:
    return bool(_START.match(start))


def arff_layout(lines: list[str]) -> tuple[TextLayout, dict[str, list[str]]]:
    """Also the states that each nominal attribute declares."""
    names, states = [], {}
    for number, line in enumerate(lines, 1):
        keyword, *words = _tokens(line) or ["@relation"]
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute" and len(words) > 1 and words[1].lower() != "relational":
            names.append(_unquoted(words[0]))
            if words[1] == "{":
                states[names[-1]] = [_unquoted(word) for word in words[2:] if word != "}"]
        elif keyword.lower() != "@relation":
            raise FormatError(f"Line {number}: Expected '@attribute NAME TYPE' or '@data'.")
    else:
        raise FormatError("The ARFF file has no line '@data' in its first megabyte.")
    if not names:
        raise FormatError(f"Line {number}: No attribute is declared before '@data'.")
    # A sparse row leaves out the zeros, and for a nominal attribute its first state.
    zeros = [(states.get(name) or ["0"])[0] for name in names]
    weighted = any(re.search(r"[,}]\s*\{[^{} ]*\}\s*(%.*)?$", line) for line in lines[number:])
    dialect = Dialect(
        ",", split=partial(_cells, zeros, weighted), regular=partial(_plain, weighted)
    )
    header = Row(number, names + [WEIGHT] * weighted)
    return TextLayout(dialect, Header(0, 0), [header], number, 0), states


def _plain(weighted: bool, block: bytes) -> bytes | None:
    return None if weighted or any(byte in block for byte in _IRREGULAR) else block


def _cells(zeros: list[str], weighted: bool, line: str) -> list[str]:
    words, weight = _tokens(line), ["1"] * weighted
    if "'" in words or '"' in words:
        raise csv.Error("a quote is left open")
    if len(words) > 3 and words[-3::2] == ["{", "}"]:
        words, weight = words[:-3], words[-2:-1]
    if words[:1] != ["{"]:
        return [*map(_unquoted, words), *weight] if words else []
    cells, pairs = zeros.copy(), words[1:-1]
    for index, value in zip(pairs[::2], pairs[1::2], strict=False):
        if len(pairs) % 2 or not index.isdecimal() or int(index[:9]) >= len(cells):
            raise FormatError(f"The sparse row {line!r:.80} is not pairs of an index and a value.")
        cells[int(index)] = _unquoted(value)
    return cells + weight


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _unquoted(word: str) -> str:
    if word[0] not in "'\"":
        return word
    return re.sub(r"\\(.)", lambda escape: _ESCAPED.get(escape[1], escape[1]), word[1:-1])
