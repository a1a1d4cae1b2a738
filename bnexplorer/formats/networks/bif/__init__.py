"""BIF, the Bayesian Interchange Format, as JavaBayes, bnlearn, pgmpy and pyAgrum write it."""

from .reader import read
from .writer import write

__all__ = ["read", "write"]
