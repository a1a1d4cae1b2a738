"""What differs inside a Jupyter kernel."""

import sys
from typing import Any

from panel import extension

from .adapter import is_loaded_in_notebook

_cells_with_scripts: set[object] = set()


def in_notebook() -> bool:
    return hasattr(_shell(), "kernel")


def load_scripts() -> None:
    """Once, and again whenever that cell is run again, since that wipes them from the notebook."""
    cell = (_shell().get_parent() or {}).get("metadata", {}).get("cellId")
    if not is_loaded_in_notebook() or (cell and cell in _cells_with_scripts):
        extension(inline=True)  # or Panel would fetch its scripts from other hosts
        _cells_with_scripts.add(cell)


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
