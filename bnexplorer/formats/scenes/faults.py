"""Where a TOML file goes wrong, and what could stand there, in its writer's words."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import inspect

from ...engine.errors import BNExplorerError, FormatError, unknown_name

Path = tuple[str | int, ...]

_STATEMENT = re.compile(r"""(?m)^[ \t]*(?:\[|[\w."' -]{1,200}=)""")
_MOST_RETRIES = 20
_KINDS: list[tuple[Any, Any, str]] = [
    (inspect.BoolType, bool, "true or false"),
    (inspect.IntType, int, "a whole number"),
    (inspect.FloatType, (int, float), "a number"),
    ((inspect.StrType, inspect.LiteralType), str, "text in quotes"),
    ((inspect.CollectionType, inspect.TupleType), list, "a list in [ ]"),
    ((inspect.StructType, inspect.DictType, inspect.DataclassType), dict, "a table in { }"),
]


class Fault(FormatError):
    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


@contextmanager
def at(*path: str | int) -> Iterator[None]:
    """An error in the block lies at or under this key."""
    try:
        yield
    except BNExplorerError as error:
        raise Fault(error.cause, (*path, *getattr(error, "path", ()))) from None


def check_shape(value: Any, shape: inspect.Type, name: str = "The file") -> None:
    """Raise a Fault for the first key or value that does not fit."""
    options = shape.types if isinstance(shape, inspect.UnionType) else (shape,)
    kinds = [(it, *kind[1:]) for it in options for kind in _KINDS if isinstance(it, kind[0])]
    fits = [
        it
        for it, own, _ in kinds
        if isinstance(value, own) and (own is bool) == isinstance(value, bool)
    ]
    if kinds and not fits:
        wanted = " or ".join(dict.fromkeys(words for *_, words in kinds))
        found = next((words for _, own, words in _KINDS if isinstance(value, own)), "a date")
        raise Fault(f"{name} must be {wanted}, but is {found}.", ())
    match fits[0] if fits else None:
        case inspect.LiteralType(values=values) if value not in values:
            choices = ", ".join(map(repr, values))
            raise Fault(f"{name} cannot be {value!r}. Choose from {choices}.", ())
        case inspect.StructType(fields=fields):
            _check_keys(value, {field.name: field for field in fields})
        case inspect.DictType(value_type=own):
            for key, item in value.items():
                with at(key):
                    check_shape(item, own, f'"{key}"')
        case inspect.CollectionType(item_type=own):
            for place, item in enumerate(value):
                with at(place):
                    check_shape(item, own, f"Each item of {name}")


def _check_keys(table: dict[str, Any], fields: dict[str, inspect.Field]) -> None:
    for key, item in table.items():
        with at(key):
            if key not in fields:
                raise unknown_name(f"There is no key {key!r} here", key, fields)
            check_shape(item, fields[key].type, f'"{key}"')
    for key, field in fields.items():
        if field.required and key not in table:
            raise Fault(f'"{key}" is missing.', ())


def line_of(source: str, path: Path) -> int:
    """Where the statement begins that sets this key, or the nearest one around it.

    The parser keeps no places, so it is given ever longer beginnings of the file.
    """
    whole, cuts = tomllib.loads(source), [it.start() for it in _STATEMENT.finditer(source)]
    while not _has(whole, path):
        path = path[:-1]

    def is_set_before(cut: int) -> bool:
        for end in cuts[cut : cut + _MOST_RETRIES]:
            try:
                return _has(tomllib.loads(source[:end]), path)
            except tomllib.TOMLDecodeError:  # within a text or a list of several lines
                continue
        return True

    first = bisect_left(range(len(cuts)), True, key=is_set_before)
    return source.count("\n", 0, cuts[max(first - 1, 0)] if cuts else 0) + 1


def _has(value: Any, path: Path) -> bool:
    try:
        for key in path:
            value = value[key]
    except (KeyError, IndexError, TypeError):
        return False
    return True
