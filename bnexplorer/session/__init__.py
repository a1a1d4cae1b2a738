"""One visitor's page without any widgets: plain Python that takes and gives JSON.

A `Controller` holds the scene and has it solved, and a `Screen` shows it through some parts.
"""

from .controller import Controller
from .host import Host
from .parts import Part, Screen, Tab

__all__ = ["Controller", "Host", "Part", "Screen", "Tab"]
