"""The tabs of the side panel, in their order. Each is a folder, with a class of the same `name`."""

from importlib import import_module

from ...session import Tab

_FOLDERS = (
    "node",
    "evidence",
    "beliefs",
    "convergence",
    "steps",
    "counts",
    "edit",
    "cases",
    "lessons",
)
TABS: list[type[Tab]] = [
    getattr(import_module(f".{name}", __name__), f"{name.title()}Tab") for name in _FOLDERS
]
