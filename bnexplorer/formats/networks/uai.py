"""The format of the UAI inference competitions, and its files of evidence. Both are all numbers."""

import re
from functools import partial
from itertools import zip_longest
from math import prod

import numpy as np

from ...engine.arrays import Floats
from ...engine.errors import FormatError
from ...engine.model.network import Network
from .. import limits
from ..parsing.braces import BraceText
from ..parsing.drafts import Draft, Drafts, start_of_word
from ..parsing.families import numbered, numbering_fault
from ..parsing.reading import Parsed
from ..parsing.runs import fault, first_faulty_word, parse_runs

_KIND = re.compile(r"(?i)\s*+(BAYES|MARKOV)\b")
_OWN_FIRST = (
    "Each scope has its own variable first, where the format has it last. It is read that way."
)
_AGRUM = (
    "A name follows each scope, as pyAgrum writes it. The tables are read as pyAgrum means them, "
    "with the first parent fastest, where the format has the last."
)


class _Numbers:
    """The numbers from a source's place on, taken in turn. A place here is a number's index."""

    def __init__(self, source: BraceText) -> None:
        self._source, self._start = source, source.place
        self._text = source.text[source.place :]
        parsed = parse_runs([self._text])
        if parsed is None:
            raise self.error(str(fault(source.spelled(self._text))), first_faulty_word(self._text))
        self.values = parsed[0]
        self.place = 0

    def take(self, count: int, what: str) -> Floats:
        start, self.place = self.place, self.place + count
        if self.place > len(self.values):
            raise self.error(f"The file ends inside {what}", len(self.values))
        return self.values[start : self.place]

    def whole(self, count: int, what: str, below: float = 1e15) -> list[int]:
        values = self.take(count, what).tolist()
        for at, value in enumerate(values):
            if value % 1 or value >= below:
                raise self.error(f"{value:g} cannot be in {what}", self.place - count + at)
        return list(map(int, values))

    def comments(self, ends: list[int]) -> list[str]:
        """The name in a comment after each of these counts of numbers; none unless all have one."""
        found: dict[int, str] = {}
        count = 0
        for line in self._source.original.split("\n") if "#" in self._source.original else ():
            numbers, _, comment = line.partition("#")
            count += len(words := _KIND.sub("", numbers).split())
            if words and comment.startswith(" ") and comment.strip():
                found[count] = comment.strip()
            if not ends or count >= ends[-1]:
                break
        names = [*found.values()]
        is_formula = any(re.match(r"(?i)p\s*\(|.*\|", name) for name in names)
        return names if [*found] == ends and len(set(names)) == len(ends) and not is_formula else []

    def finish(self) -> None:
        if self.place < len(self.values):
            raise self.error("The numbers go on after the last that is declared", self.place)

    def line(self, place: int) -> int:
        return self._source.line(self._start + start_of_word(self._text, place))

    def error(self, cause: str, place: int) -> FormatError:
        return self._source.error(cause, self._start + start_of_word(self._text, place))


def read(data: bytes) -> Parsed:
    source = BraceText(data, comments=["#"])
    if source.expect(_KIND, "'BAYES'")[1].upper() == "MARKOV":
        raise source.error("This is a Markov network. Only Bayesian networks can be read")
    numbers = _Numbers(source)
    (count,) = numbers.whole(1, "the number of variables")
    sizes = numbers.whole(count, "the sizes of the variables")
    if cause := numbering_fault(str(count - 1), sum(sizes)):
        raise numbers.error(cause, count)
    drafts = Drafts(numbers)
    names = numbered(count)
    for number, size in enumerate(sizes):
        drafts.add(Draft(names[number], numbered(size), number + 1))
    scopes, ends = [], []
    for _ in range(*numbers.whole(1, "the number of tables")):
        scopes.append(_scope(numbers, count))
        ends.append(numbers.place)
    own_first = len({scope[-1] for scope in scopes}) < count == len({scope[0] for scope in scopes})
    titles = numbers.comments(ends)
    first_fastest = bool(titles) and not own_first
    for scope, title in zip_longest(scopes, titles):
        own, parents = (scope[0], scope[1:]) if own_first else (scope[-1], scope[:-1])
        draft = drafts.awaiting_table(names[own], numbers.place)
        draft.parents = tuple([names[parent] for parent in parents])
        what = f"the table of {draft.name!r}"
        length, needed = numbers.take(1, what)[0], prod([sizes[member] for member in scope])
        if length.item() != needed:
            cause = f"In {what}, {length:g} numbers are declared where {needed:,} are needed"
            raise numbers.error(cause, draft.table_place)
        if first_fastest:
            draft.details["title"] = title
        if not own_first and not (first_fastest and len(parents) > 1):
            draft.entry_place = numbers.place.__add__
        draft.numbers = partial(_in_row_order, numbers.take(needed, what), own_first, first_fastest)
    numbers.finish()
    matters = first_fastest and any(len(scope) > 2 for scope in scopes)
    return Parsed(drafts.network(), remarks=[_OWN_FIRST] * own_first + [_AGRUM] * matters)


def read_evidence(data: bytes, network: Network) -> Parsed:
    """A count and that many pairs of variable and state, or a count of such cases and then each."""
    numbers = _Numbers(BraceText(data, comments=["#"]))
    values = numbers.values
    if not len(values):
        return Parsed(network)
    (cases,) = [1] if len(values) == 1 + 2 * values.item(0) else numbers.whole(1, "the count")
    found = [_case(numbers, network) for _ in range(cases)]
    numbers.finish()
    remarks = [f"The evidence has {cases:,} cases, of which the first is used."] * (cases > 1)
    return Parsed(network, found[0] if found else {}, remarks)


def _case(numbers: _Numbers, network: Network) -> dict[str, str]:
    findings: dict[str, str] = {}
    for _ in range(*numbers.whole(1, "the count of findings")):
        node = network.nodes[numbers.whole(1, "a finding, as its variable", len(network))[0]]
        (state,) = numbers.whole(1, f"the finding of {node.name!r}, as its state", len(node.states))
        if findings.setdefault(node.name, node.states[state]) != node.states[state]:
            raise numbers.error(f"The variable {node.name!r} has two findings", numbers.place - 1)
    return findings


def _scope(numbers: _Numbers, count: int) -> list[int]:
    (length,) = numbers.whole(1, "a scope")
    if not 0 < length <= limits.MAX_PARENTS + 1:
        cause = (
            f"A scope has {length:,} variables, outside the limit of 1 to {limits.MAX_PARENTS + 1}"
        )
        raise numbers.error(cause, numbers.place - 1)
    return numbers.whole(length, "a scope", count)


def _in_row_order(values: Floats, own_first: bool, first_fastest: bool, shape: list[int]) -> Floats:
    if first_fastest:
        return np.moveaxis(values.reshape(shape, order="F"), 0, -1)
    return values.reshape(shape[0], -1).T if own_first else values
