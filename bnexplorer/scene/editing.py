"""A scene with its network edited. What pointed at a node or a state follows it, or is dropped."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from ..engine.analysis.scenarios import Scenario
from ..engine.classifier import Counts
from ..engine.decisions.model import VALUE, AnyNode, details, of_kind, simplest
from ..engine.errors import InvalidArgument
from ..engine.model.composite import Composite, graph_of, regraphed
from ..engine.model.edits import add_arc, add_node, remove_arc, rename_node
from ..engine.model.evidence import RuledOut
from ..engine.model.network import Network
from ..engine.model.node import Node
from ..engine.smoothing import sparse_rows
from ..engine.temporal.model import DynamicNetwork, at
from .parts import Finding
from .scene import AnyNetwork, Scene

Corners = Mapping[str, tuple[float, float]]
"""By node, the top left corner of its card as the scene is drawn."""

MOST_HELD_IN_PLACE = 16
NEW_CARD = (170, 130)
"""The room that a new card takes, with space for arrows."""


def edited(
    scene: Scene,
    edit: Callable[[Network], Network],
    corners: Corners | None = None,
    renamed: Mapping[str, str] | None = None,
) -> Scene:
    """After an edit of the model's graph. With `corners`, cards keep their places."""
    model = scene.model if isinstance(scene.model, Composite) else _with_counts(scene)
    return remodelled(scene, regraphed(model, edit(graph_of(model)), renamed), corners, renamed)


def with_numbers(scene: Scene, node: AnyNode) -> AnyNetwork:
    """The model, with the table of this node of its unrolled network."""
    if scene.dynamic:
        return scene.dynamic.with_numbers(node)
    model: Any = scene.model if scene.has_decisions else _with_counts(scene)
    return model.with_node(node)  # type: ignore[no-any-return]


def with_arc(
    scene: Scene, ends: tuple[str, str], is_wanted: bool, corners: Corners | None
) -> Scene:
    """With or without it. The parent may be from an earlier slice, or named as in "rain[-1]"."""
    parent, child = map(scene.unsliced, ends)
    start, end = (scene.dynamic.split(it)[1] if scene.dynamic else None for it in ends)
    lag = -start if start and start < 0 else 0 if start is None or end is None else end - start
    if lag < 0:
        raise InvalidArgument("An arc cannot point back in time.")
    if not (lag and scene.dynamic):
        edit = add_arc if is_wanted else remove_arc
        return edited(scene, lambda it: edit(it, parent, child), corners)
    model = scene.dynamic.with_arc_back(at(parent, -lag), child, is_wanted)
    scene = remodelled(scene, model.replace(slices=max(model.slices, lag + 1)))
    return scene.at_slice(lag) if is_wanted and scene.view.slice < lag else scene


def with_kind(scene: Scene, name: str, kind: type, corners: Corners | None) -> Scene:
    """Its tables are made afresh."""
    model = scene.model if isinstance(scene.model, Composite) else _with_counts(scene)
    card = graph_of(model)[own := scene.unsliced(name)]
    states = card.states if card.states != (VALUE,) else ("yes", "no")
    uniform = np.ones((len(states), *card.table.shape[1:]))
    fresh = of_kind(Node(own, states, uniform, card.parents, **details(card)), kind)
    nodes = [fresh if node.name == own else node for node in model]
    new: AnyNetwork
    if isinstance(model, DynamicNetwork):
        later = [node for node in model.transitions if node.name != own]
        new = model.replace(nodes=nodes, transitions=later)
    else:
        new = simplest(nodes, model.name, model.description)
    return remodelled(scene.retracted(name), new, corners)


def over_time(scene: Scene) -> Scene:
    """With all its nodes repeated."""
    model = scene.whole()
    dynamic = DynamicNetwork(model, name=model.name, description=model.description)
    return remodelled(scene.selecting(None).changed(baseline=None), dynamic)


def remodelled(
    scene: Scene,
    model: AnyNetwork,
    corners: Corners | None = None,
    renamed: Mapping[str, str] | None = None,
) -> Scene:
    old, new, names = scene.network(), Scene(model).network(), dict(renamed or {})
    slices = model.slices if isinstance(model, DynamicNetwork) else 1
    if scene.dynamic:
        names |= {at(it, n): at(now, n) for it, now in names.items() for n in range(slices)}
    kept = {name: names.get(name, name) for name in old.names if names.get(name, name) in new}
    reshaped = old.structure != new.structure
    positions = dict(scene.view.positions)
    if reshaped and corners and _keeps_places(scene):
        positions = {name: corners[name] for name in kept if name in corners} | positions
    alphas = {kept[name]: it for name, it in scene.query.smoothing.alphas.items() if name in kept}

    def follow(name: str, finding: Finding) -> Finding | None:
        return _followed(finding, old[name].states, new[kept[name]].states)

    def carried(known: Mapping[str, Finding]) -> dict[str, Any]:
        pairs = ((kept[name], follow(name, it)) for name, it in known.items() if name in kept)
        return {name: finding for name, finding in pairs if finding is not None}

    arc = scene.view.arc and (kept.get(scene.view.arc[0], ""), kept.get(scene.view.arc[1], ""))
    lists = scene.run.node_lists | {"joint": scene.view.joint, "watched": scene.view.watched}
    return scene.asking(
        model=model,
        slice=min(scene.view.slice, slices - 1),
        sample="",
        edited=True,
        smoothing=replace(scene.query.smoothing, alphas=alphas, defaults={}, fallback=None),
        findings=carried(scene.findings),
        interventions=carried(scene.interventions),
        scenarios={
            name: Scenario(carried(it.findings), carried(it.interventions))
            for name, it in scene.view.scenarios.items()
        },
        positions={kept[name]: corner for name, corner in positions.items() if name in kept},
        arc=arc if arc and arc[1] in new and arc[0] in new[arc[1]].parents else None,
        clique=None,
        entry=None if reshaped else scene.view.entry,
        baseline=scene.baseline and _relabelled(scene.baseline, old, new, kept),
        **{key: kept.get(getattr(scene.view, key)) for key in ("selected", "other", "focus")},
        **{key: tuple(kept[name] for name in it if name in kept) for key, it in lists.items()},
    )


def _with_counts(scene: Scene) -> Network:
    """A classifier's nodes take their counts along, so that they can still be smoothed.

    A table with rows from the fallback stays as it is.
    """
    model, smoothing, network = scene.model, scene.query.smoothing, scene.network()
    if not isinstance(model, Counts):
        return network
    own = (
        network[name].replace(counts=counts)
        for name, counts in model.tables.items()
        if smoothing.fallback is None or not sparse_rows(counts, smoothing.rule).any()
    )
    return network.with_node(*own)


def _relabelled(pinned: Scene, old: Network, new: Network, kept: Mapping[str, str]) -> Scene:
    """A baseline keeps its own tables and arcs, and follows only a change of name."""
    if isinstance(pinned.model, Composite):
        return pinned
    for name, now in kept.items():
        before, after = old[name].states, new[now].states
        is_renamed = name != now or (before != after and len(before) == len(after))
        if is_renamed and name in (then := pinned.network()) and now not in {*then.names} - {name}:
            if then[name].states == before:
                then = then.with_node(then[name].replace(states=after))
            then = rename_node(then, name, now)
            renamed = edited(pinned, partial(lambda then, _: then, then), renamed={name: now})
            pinned = replace(renamed, run=pinned.run)
    return pinned


def as_placed(scene: Scene, corners: Corners) -> AnyNetwork:
    """The network for a file: with its cards' places, if any has been moved."""
    model, network = scene.whole(), scene.network()
    corners = {**corners, **scene.view.positions}
    if scene.dynamic or not scene.view.positions or len(corners) < len(network):
        return model
    placed = network.with_node(*(node.replace(position=corners[node.name]) for node in network))
    return regraphed(model, placed)  # type: ignore[no-any-return]


def _keeps_places(scene: Scene) -> bool:
    """A large layout with no card moved is made afresh, since its arrows need their lanes."""
    network = scene.network()
    placed = bool(scene.view.positions) or any(node.position for node in network)
    return not scene.dynamic and (placed or len(network) <= MOST_HELD_IN_PLACE)


def _followed(finding: Finding, old: tuple[str, ...], new: tuple[str, ...]) -> Finding | None:
    """One state has been renamed, added or removed, if any has."""
    name_of = dict(zip(old, new, strict=True)) if len(old) == len(new) else {s: s for s in new}
    if isinstance(finding, str):
        return name_of.get(finding)
    if isinstance(finding, RuledOut):
        out = [name_of[str(state)] for state in finding.states if state in name_of]
        return RuledOut(*out) if out else None
    weights = {name_of.get(state): weight for state, weight in zip(old, finding, strict=True)}
    return tuple(weights.get(state, max(finding)) for state in new)


def with_new_node(
    scene: Scene, corners: Corners | None, corner: tuple[float, float] | None = None
) -> Scene:
    """Selected, with its top left corner as given, or else in the first free place of a grid."""
    name = unused_name("node", scene.whole().names)
    placed = _keeps_places(scene) and scene.view.focus is None
    scene = edited(scene.changed(focus=None), lambda it: add_node(it, name), corners)
    if not placed:
        return scene.selecting(at(name, scene.view.slice) if scene.dynamic else name)
    taken = scene.view.positions.values()
    places = ((NEW_CARD[0] * (n % 3), NEW_CARD[1] * (n // 3)) for n in count())
    free = (
        (x, y)
        for x, y in places
        if all(abs(x - left) >= NEW_CARD[0] or abs(y - top) >= NEW_CARD[1] for left, top in taken)
    )
    return scene.moved(name, *(corner or next(free))).selecting(name)


def unused_name(stem: str, taken: Collection[str]) -> str:
    return next(
        name for number in count(len(taken) + 1) if (name := f"{stem}{number}") not in taken
    )
