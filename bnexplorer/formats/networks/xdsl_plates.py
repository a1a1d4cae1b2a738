"""GeNIe's plates. A later table runs over the ordinary parents, and then those of each order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from ...engine.decisions.model import AnyNode
from ...engine.errors import BNExplorerError
from ...engine.model.node import Node
from ...engine.temporal.model import LONGEST_LAG, DynamicNetwork, at, with_parents
from ..parsing.drafts import Draft, Drafts, uniform
from ..parsing.markup import Document

Read = Callable[[Document, Element, Draft], Draft]
_PLACES = ("plate", "anchor", "terminal", "contemporal", "")


class Plate:
    """It is read while the drafts have the file's names, and built once they have their own."""

    def __init__(
        self, document: Document, drafts: Drafts, elements: Sequence[Element], read: Read
    ) -> None:
        self._document, self._drafts, self._own = document, drafts, dict(drafts.nodes)
        self._holder = document.root.find("dynamic")
        self._places = {it.get("id", ""): it.get("dynamic", "") for it in elements}
        self._later: list[tuple[Draft, Draft, list[tuple[Draft, int]]]] = []
        for element in elements:
            if (place := element.get("dynamic", "")) not in _PLACES:
                raise document.error(f"There is no place {place!r} in a dynamic network", element)
        earlier: dict[str, list[tuple[Draft, int]]] = {}
        for element in sorted(document.root.findall("dynamic/*"), key=self._order):
            own, order = self._repeated(element.get("id", ""), element), self._order(element)
            names = element.findtext("parents", "").split()
            lagged = earlier.setdefault(own.name, [])
            lagged += [(self._repeated(name, element), order) for name in names]
            usual = [it for it in own.parents if it in self._own and self._places[it] != "anchor"]
            parents = [(self._own[name], 0) for name in usual] + lagged
            whole = replace(own, parents=tuple(_spelled(*it) for it in parents))
            self._later.append((own, read(document, element, whole), parents))
        for name, own in self._own.items():
            self._check_parents(own, name in earlier)
        self._orders = [self._order(draft.place) for _, draft, _ in self._later]
        self._tables = [*map(self._table, self._later)]

    def around(self, first: Any) -> Any:
        if "plate" not in self._places.values():
            return first
        static = [it.name for name, it in self._own.items() if self._places[name] != "plate"]
        slices = "10" if self._holder is None else self._holder.get("numslices", "10").strip()
        holder = self._document.root if self._holder is None else self._holder
        try:
            later = [*self._transitions()]
            count: Any = int(slices[:9]) if slices.isdecimal() else slices
            return DynamicNetwork(first, later, static, count, first.name, first.description)
        except BNExplorerError as error:
            if error.cause.startswith("Line "):
                raise
            raise self._document.error(error.cause.removesuffix("."), holder) from None

    def _transitions(self) -> Iterator[AnyNode]:
        for (own, draft, parents), table, order in zip(
            self._later, self._tables, self._orders, strict=True
        ):
            names = [_spelled(*it) for it in parents]
            card = Node.unchecked(own.name, own.states, table, tuple(names))
            node = self._drafts.node(draft, card)
            if order > max([1, *(lag for _, lag in parents)]):
                # Only a parent can say from which slice on a table serves.
                states = {name: it.states for name, (it, _) in zip(names, parents, strict=True)}
                other = next((it for it, lag in parents if lag), own)
                added = at(other.name, -order), other.states
                node = with_parents(node, [*states.items()], [*states.items(), added])
            yield node

    def _table(self, later: tuple[Draft, Draft, list[tuple[Draft, int]]]) -> Any:
        _, draft, parents = later
        family = Drafts(self._document)
        for parent, lag in parents:
            name = _spelled(parent, lag)
            family.nodes[name] = Draft(name, parent.states, draft.place, numbers=uniform)
        family.nodes[draft.name] = draft
        return family.tables()[draft.name]

    def _order(self, element: Element) -> int:
        order = element.get("order", "1").strip()
        if not (order.isdecimal() and 0 < int(order[:9]) <= LONGEST_LAG):
            raise self._document.error(f"The order must be from 1 to {LONGEST_LAG}", element)
        return int(order)

    def _repeated(self, name: str, element: Element) -> Draft:
        if name not in self._own or self._places[name] != "plate":
            cause = f"{name!r} has an arc over time, but is no chance, decision or utility node"
            raise self._document.error(f"{cause} in the plate", element)
        return self._own[name]

    def _check_parents(self, own: Draft, has_later: bool) -> None:
        place, above = self._places[own.name], {self._places.get(it) for it in own.parents}
        if place == "plate" and "anchor" in above and not has_later:
            cause = f"{own.name!r} has an anchor as a parent, but no table for later slices"
            raise self._document.error(cause, own.place)
        if place not in ("plate", "terminal") and above & {"plate", "terminal"}:
            cause = f"{own.name!r} is outside time, so it cannot have a parent in the plate"
            raise self._document.error(cause, own.place)


def _spelled(parent: Draft, lag: int) -> str:
    return at(parent.name, -lag) if lag else parent.name


def placing(model: DynamicNetwork, name: str) -> str:
    place = "terminal" if name in model.terminal else "" if name in model.static else "plate"
    return place and f' dynamic="{place}"'


def with_shared_parents(model: DynamicNetwork) -> DynamicNetwork:
    """In GeNIe, a node's later tables have all the parents of its earlier ones."""
    nodes, later = [], []
    for node in model:
        tables = [it for it in model.transitions if it.name == node.name]
        parents = dict.fromkeys(it for table in (node, *tables) for it in table.parents)
        ranked = sorted(parents, key=lambda it: model.lagged(it)[1])

        def reaching(table: AnyNode, order: int, ranked: list[str] = ranked) -> AnyNode:
            due = [it for it in ranked if model.lagged(it)[1] <= order]
            return with_parents(table, model.axes(table.parents), model.axes(due))

        nodes.append(reaching(node, 0))
        if tables:
            serving = {model.order_of(it): it for it in tables}
            orders = sorted({*serving, *(model.lagged(it)[1] for it in ranked)} - {0})
            for order in orders:
                last = max((it for it in serving if it <= order), default=0)
                later.append(reaching(serving.get(last, node), order))
    return model.replace(nodes=nodes, transitions=later)


def written_transitions(model: DynamicNetwork) -> Iterator[tuple[AnyNode, int, list[str]]]:
    """Each with its order, and its parents of just that order."""
    for node in model.transitions:
        order, parents = model.order_of(node), map(model.lagged, node.parents)
        yield node, order, [name for name, lag in parents if lag == order]
