"""Files that the browser sends."""

from base64 import b64decode
from typing import Any

from ..engine.errors import InvalidArgument, TooLarge
from ..formats.files import unpacked
from .controller import Controller

NO_TABLES = "Tables of cases need the installed bnexplorer app."


def uploaded(controller: Controller, filename: str, size: int, content: str) -> bytes:
    """The browser sends no content for a file over the limit."""
    if max(size, len(content) // 4 * 3) > (limit := controller.host.upload_limit):
        raise TooLarge(
            f"{filename} is over the upload limit of {limit // 10**6} MB. Try it gzipped."
        )
    return b64decode(content)


def load_cases(controller: Controller, data: bytes, filename: str, tab: str | None = None) -> None:
    """`tab` is opened once they are read."""
    if not controller.host.reads_tables:
        raise InvalidArgument(NO_TABLES)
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
            controller.show(controller.scene.changed(tab=tab or "cases"))

    controller.errand(read, keep, f"Reading {filename}")
