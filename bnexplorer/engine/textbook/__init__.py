"""Exact inference as the books teach it, a factor at a time. `exact` is the fast way."""

from .elimination import Elimination, eliminate
from .factor import Factor

__all__ = ["Elimination", "Factor", "eliminate"]
