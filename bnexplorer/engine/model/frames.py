"""Results as pandas frames, for those who have pandas."""

from importlib import import_module
from typing import Any

from ..arrays import Ints
from ..errors import BNExplorerError
from .network import Network


def frame(rows: Any, columns: list[str]) -> Any:
    return _pandas().DataFrame(rows, columns=columns)


def frame_of_cases(network: Network, cases: Ints) -> Any:
    """The categories are ordered, so that learning from the frame keeps the states' order."""
    pandas = _pandas()
    return pandas.DataFrame(
        {
            node.name: pandas.Categorical.from_codes(codes, node.states, ordered=True)
            for node, codes in zip(network, cases.T, strict=True)
        }
    )


def _pandas() -> Any:
    try:
        return import_module("pandas")
    except ModuleNotFoundError:
        raise BNExplorerError("A frame needs pandas: pip install pandas.") from None
