"""The choice of method, and the buttons and timeline that drive it."""

from typing import Any

from ...engine.methods import METHODS
from ...session.answer import Answer
from ...session.parts import Part

SHORTEST_TIMELINE = 10


class Transport(Part):
    name = "transport"

    def describe(self, answer: Answer) -> dict[str, Any]:
        controller, moment, scene = self._controller, answer.moment, answer.scene
        stops = self._controller.stops_in_a_step()
        sent = moment.sent if moment else 0
        rounds = max(moment.reached + bool(sent) if moment else 0, SHORTEST_TIMELINE // stops, 1)
        if moment and moment.length is not None:
            rounds = moment.length
        return {
            "methods": [[it.name, it.title] for it in METHODS.values() if it.is_for(answer.uncut)],
            "method": scene.run.method,
            "tooLarge": answer.too_large,
            "atStart": not (moment and (moment.step or sent)),
            "timeline": moment
            and {"at": moment.step * stops + sent % stops, "end": rounds * stops},
            "pace": scene.view.pace,
            "playing": controller.playing,
            "frame": controller.frame if controller.playing and not controller.solving else None,
        }

    def on_method(self, method: str) -> None:
        if method != self._scene.run.method:
            scene = self._scene.with_method(method)
            self._controller.pause_at(
                scene.changed(tab="steps") if METHODS[method].facts else scene
            )

    def on_reset(self) -> None:
        self._controller.pause_at(self._scene.at_step(0))

    def on_back(self) -> None:
        self._controller.step(forward=False)

    def on_step(self) -> None:
        self._controller.step()

    def on_scrub(self, stop: int, gesture: object) -> None:
        scene = self._scene.at_step(*divmod(stop, self._controller.stops_in_a_step()))
        self._controller.pause_at(scene, gesture)

    def on_play(self) -> None:
        self._controller.play()

    def on_pause(self) -> None:
        self._controller.pause()

    def on_run(self) -> None:
        self._controller.run()

    def on_tick(self, frame: int) -> None:
        self._controller.tick(frame)
