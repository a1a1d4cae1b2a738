"""DNE, the text format of Netica, which GeNIe writes too."""

from .reader import read
from .writer import write

__all__ = ["read", "write"]
