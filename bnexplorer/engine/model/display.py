"""How notebooks show the engine's objects. The package says what draws them."""

from collections.abc import Callable
from typing import Any

renderers: list[Callable[[object], dict[str, str]]] = []
"""Each gives an object's forms by their media type."""


class Displayed:
    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {kind: form for render in renderers for kind, form in render(self).items()}
