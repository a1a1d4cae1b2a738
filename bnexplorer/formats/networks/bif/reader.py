"""From the bytes of a BIF file to a network."""

import re

from ....engine.errors import FormatError
from ...parsing.braces import BraceText, quoted
from ...parsing.drafts import Drafts
from ...parsing.families import Census
from ...parsing.properties import observations
from ...parsing.reading import Parsed
from ...parsing.stand_ins import restore
from .customary import CustomaryTables
from .outline import BifOutline, read_outline
from .statements import StateNumbers, TableReader


def read(data: bytes) -> Parsed:
    source = BraceText(data)
    try:
        return _read(source)
    except FormatError:
        if (text := _with_levels_quoted(source.original)) is None:
            raise
    return _read(BraceText(text.encode()))


def _with_levels_quoted(text: str) -> str | None:
    """R writes levels such as (40,90] bare. Only a comma with a space after it parts two."""
    levels: set[str] = set()
    for count, listed in re.findall(r"discrete \[ (\d{1,9}) \] \{ ([^\n\"]*) \};", text):
        if len(names := listed.split(", ")) == int(count):
            levels.update(name for name in names if re.search("[(),;|]", name))
    if not levels:
        return None

    def requoted(found: re.Match[str]) -> str:
        names = [quoted(name) if name in levels else name for name in found[2].split(", ")]
        return f"{found[1]}{', '.join(names)}{found[3]}"

    text = re.sub(r"(\] \{ )([^\n\"]*)( \};)", requoted, text)
    return re.sub(r"(?m)^( *\()([^\n\"]*)(\) [-+.,\deE ]+;)", requoted, text)


def _read(source: BraceText) -> Parsed:
    outline = read_outline(source)
    ready = _survey_tables(source, outline).tables()
    state_numbers: StateNumbers = {}
    tables = []
    for name, variable in outline.variables.items():
        table = outline.tables.get(name)
        if table is None:
            raise source.error(f"The variable {name!r} has no probability block", variable.place)
        variable.parents, variable.table_place = table.parents, table.place
        if name not in ready:
            family = [outline.variables[member] for member in (name, *table.parents)]
            ready[name] = TableReader(source, family, state_numbers).read(table)
        tables.append((variable, ready[name]))
    drafts = Drafts(source)
    drafts.name, drafts.description = outline.name or "", outline.details.get("description", "")
    drafts.nodes = outline.variables
    restore(drafts, "".join(outline.note), lambda cause: source.error(cause, outline.note_place))
    findings = observations(drafts.nodes.values())
    network = drafts.network({variable.name: table for variable, table in tables})
    return Parsed(network, findings, source.remarks())


def _survey_tables(source: BraceText, outline: BifOutline) -> CustomaryTables:
    """Check the heading and the size of every table before any is allocated."""
    states = {name: variable.states for name, variable in outline.variables.items()}
    customary = CustomaryTables()
    census = Census(states, source.error)
    for name, table in outline.tables.items():
        shape = census.shape(name, table.parents, table.place)
        parents = tuple(map(states.__getitem__, table.parents))
        customary.offer(name, source.text[table.start : table.end], shape, parents)
    return customary
