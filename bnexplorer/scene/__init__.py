"""What a user has chosen, as frozen values: scenes, the edits to them, and lessons made of them."""

from .parts import MOST_REACH, MOST_STEPS, Finding, Lens, Origin, Query, Run, Unit, View
from .scene import AnyNetwork, Model, Scene

__all__ = [
    "MOST_REACH",
    "MOST_STEPS",
    "AnyNetwork",
    "Finding",
    "Lens",
    "Model",
    "Origin",
    "Query",
    "Run",
    "Scene",
    "Unit",
    "View",
]
