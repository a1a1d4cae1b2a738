"""Decision networks, solved exactly."""

from .model import Decision, DecisionNetwork, Utility
from .solution import Solution, decide, value_of_information

__all__ = ["Decision", "DecisionNetwork", "Solution", "Utility", "decide", "value_of_information"]
