"""Scenes to go back and forward to."""

from ..scene import Scene

MOST_SCENES = 100
MOST_MODELS = 3
"""Scenes are small, and edits share most of a model, but each opening keeps a whole one alive."""


class History:
    def __init__(self) -> None:
        self.earlier: list[Scene] = []
        self.later: list[Scene] = []
        self._gesture: object = None

    def leave(self, scene: Scene, gesture: object = None) -> None:
        """Remember a scene that is being changed. All the changes of one gesture count once."""
        if not self.continues(gesture):
            self.earlier = [*self.earlier, scene][-MOST_SCENES:]
            while len({kept.origin.lineage for kept in self.earlier}) > MOST_MODELS:
                del self.earlier[0]
        self._gesture, self.later = gesture, []

    def continues(self, gesture: object) -> bool:
        return gesture is not None and gesture == self._gesture and bool(self.earlier)

    def forget(self, scene: Scene) -> None:
        """The change that left this scene was refused."""
        if self.earlier and self.earlier[-1] is scene:
            self.earlier.pop()

    def undo(self, present: Scene) -> Scene:
        return self._move(present, self.earlier, self.later)

    def redo(self, present: Scene) -> Scene:
        return self._move(present, self.later, self.earlier)

    def _move(self, present: Scene, source: list[Scene], other: list[Scene]) -> Scene:
        if not source:
            return present
        self._gesture = None
        other.append(present)
        scene = source.pop()
        if (
            scene.origin.lineage is not present.origin.lineage
            or scene.view.lesson is not present.view.lesson
        ):
            return scene
        # What the user is looking at stays, so that they can watch it change.
        kept = ["tab", "lens", "pace"]
        kept += ["selected", "other", "arc", "entry", "slice"] * (scene.model is present.model)
        return scene.changed(**{key: getattr(present.view, key) for key in kept})
