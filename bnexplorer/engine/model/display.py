"""How notebooks show the engine's objects: the one place where the engine reaches up a layer."""

from importlib import import_module
from typing import Any


class Displayed:
    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """A picture or a table. With only NumPy installed, the text form is shown."""
        try:
            return import_module("bnexplorer.ui.notebook").bundle(self)
        except ImportError:
            return {}
