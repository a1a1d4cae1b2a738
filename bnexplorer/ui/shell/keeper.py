"""Hands the browser a copy of whatever is shown, and takes it back when asked."""

from functools import partial
from secrets import token_hex
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from ...engine.errors import TooLarge
from ...engine.text.phrases import counted
from ...formats.scenes.links import read_link
from ...scene import Scene
from ...scene.lessons import bookmark
from ...session import quiz, wording
from ...session.answer import Answer
from ...session.copies import Copy, copy_of, is_quick, restored
from ...session.host import attempted
from ...session.parts import Part, Screen

if TYPE_CHECKING:
    from ...session.casework import Cases

MOST_NAMES = 20
MOST_PIECES = 8
_OTHER_START = "This is your earlier work. The page now starts on another model, which is in Open."


class Keeper(Part):
    """Each opening is one piece of work, with a name of its own, so none replaces another."""

    name = "keeper"

    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        host = self._controller.host
        self._start = host.start or (_fingerprint(self._scene) if host.standalone else 0)
        self._copied: tuple[Scene, Cases | None] = self._scene, None
        self._last: Copy | None = None
        self._held: set[str] = set()
        """The pieces that the browser has at hand."""
        self._returned: dict[str, str] = {}
        self._names: dict[object, str] = {}
        self._copying = self._restoring = False
        self._refused: set[str] = set()
        self._restored: tuple[Scene, Cases | None, bool] | None = None

    def refresh(self) -> None:
        controller = self._controller
        if not (controller.answer and controller.host.standalone):
            return
        is_back = self._restoring and not controller.opening
        if is_back:
            self._take_up()
        answer, (scene, cases) = controller.answer, self._copied
        is_new = answer.scene is not scene or controller.cases is not cases
        if is_new and not (self._copying or controller.playing):
            self._copy(answer, controller.cases)
        if is_back:
            self.post(back=True)
        super().refresh()

    def describe(self, answer: Answer) -> dict[str, Any]:
        is_refused = self._names.get(_work(answer.scene)) in self._refused
        return {
            "start": self._start,
            "account": self._controller.host.account,
            "atRisk": answer.scene.origin.edited and (self._copying or is_refused),
        }

    def on_link(self, fragment: str) -> None:
        self._open(lambda: read_link(fragment))

    def on_piece(self, digest: str, text: str) -> None:
        self._returned = dict([*self._returned.items(), (digest, text)][-MOST_PIECES:])

    def on_restore(self, name: str, head: str, start: Any = None) -> None:
        pieces, self._returned = self._returned, {}

        def load() -> Scene:
            scene, cases = restored(head, pieces)
            self._names[_work(scene)] = name
            self._restored = scene, cases, start not in (None, self._start)
            return scene

        self._open(load)

    def _open(self, load: Any) -> None:
        self._restoring, self._restored = True, None
        self._controller.open(load, "Opening")

    def _take_up(self) -> None:
        controller, self._restoring = self._controller, False
        if self._restored and self._restored[0] is controller.scene:
            _, controller.cases, is_other_start = self._restored
            controller.notify(_OTHER_START * is_other_start)
        self._restored = None

    def _copy(self, answer: Answer, cases: "Cases | None") -> None:
        """A small copy goes with its answer, so whatever has been seen is kept."""
        self._copied, work = (answer.scene, cases), _work(answer.scene)
        name = self._names.pop(work, None) or token_hex(8)
        self._names = dict([*self._names.items(), (work, name)][-MOST_NAMES:])
        make = partial(attempted, partial(copy_of, answer.scene, cases, self._last))
        hand_over = partial(self._hand_over, {"name": name, **self._listing(answer, cases)})
        if is_quick(answer.scene, cases, self._last):
            hand_over(make())
        else:
            self._copying = True
            self._controller.errand(lambda: [make()], lambda made: hand_over(*made), doing="")

    def _hand_over(self, work: dict[str, Any], copy: Copy | Exception) -> None:
        self._copying = False
        if isinstance(copy, TooLarge):
            if work["name"] not in self._refused:
                self._refused.add(work["name"])
                self._controller.notify(copy.cause)
            return
        if isinstance(copy, Exception):
            raise copy
        self._refused.discard(work["name"])
        fresh = {it.digest: it.text for it in copy.pieces if it.digest not in self._held}
        self._last, self._held = copy, {it.digest for it in copy.pieces}
        self.post(work=work | {"head": copy.head, "digests": sorted(self._held)}, fresh=fresh)

    def _listing(self, answer: Answer, cases: "Cases | None") -> dict[str, Any]:
        scene, place = answer.scene, bookmark(answer.scene)
        findings = len(scene.findings) + len(scene.interventions)
        facts = [
            place and f"lesson, part {place.number + 1} of {len(place.lesson.steps)}",
            scene.origin.edited and f"edited, {counted(len(answer.network), 'node')}",
            findings and counted(findings, "finding"),
            cases and cases.filename,
        ]
        offers = self._controller.library.models.values()
        is_offered = scene.origin.sample or any(it.scene.model is scene.model for it in offers)
        is_set = scene.query != Scene(scene.model).query or scene.baseline or scene.view.positions
        return {
            "title": place.lesson.title if place else wording.title(answer),
            "summary": ", ".join(str(fact) for fact in facts if fact),
            "edited": scene.origin.edited,
            "listed": bool(any(facts) or is_set or (len(answer.network) and not is_offered)),
            "start": self._start,
            "lesson": place
            and {
                "key": place.lesson.key,
                "summary": place.lesson.summary,
                "progress": quiz.standing(place),
            },
        }


def _work(scene: Scene) -> object:
    """What the scenes of one piece of work share. An edit in a lesson outlives its step."""
    if place := bookmark(scene):
        return place if scene.origin.edited else place.attempt
    return scene.origin.lineage


def _fingerprint(scene: Scene) -> int:
    """Work that began on another model, or on other numbers, must not pass for this one's."""
    total = crc32(ascii(scene.query.findings).encode())
    for node in scene.flat():
        total = crc32(ascii((node.name, node.states, node.parents)).encode(), total)
        total = crc32(np.ravel(getattr(node, "table", 0.0)).data, total)
    return total
