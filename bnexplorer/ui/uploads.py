"""Files that `panels/upload.js` sends."""

from base64 import b64decode
from dataclasses import replace
from typing import Any

from ..engine.errors import TooLarge
from ..formats.files import unpacked
from ..scene import Tab
from .controller import Controller
from .host import in_notebook


def upload_limit() -> int:
    """Bytes that in base 64 still fit one message: of 10 MiB in Jupyter, and 20 in Panel."""
    return 7_000_000 if in_notebook() else 12_000_000


def uploaded(filename: str, size: int, content: str) -> bytes:
    """The browser sends no content for a file over the limit."""
    if max(size, len(content) // 4 * 3) > upload_limit():
        raise TooLarge(
            f"{filename} is over the upload limit of {upload_limit() // 10**6} MB. Try it gzipped."
        )
    return b64decode(content)


def load_cases(controller: Controller, data: bytes, filename: str, tab: Tab | None = None) -> None:
    """`tab` is opened once they are read."""

    scene = controller.scene

    def read() -> Any:
        from .casework import Cases  # Arrow is slow to import, and most visitors bring no table

        return Cases(filename, unpacked(data), scene.network()).surveyed()

    def keep(cases: Any) -> None:
        # A faulty file replaces a table only if a setting may mend it.
        if cases.problem and not cases.problem.remedies and controller.cases:
            controller.notify(cases.problem.cause)
            return
        controller.cases = cases
        if tab or cases.problem:
            controller.show(replace(controller.scene, tab=tab or "cases"))

    controller.errand(read, keep, f"Reading {filename}")
