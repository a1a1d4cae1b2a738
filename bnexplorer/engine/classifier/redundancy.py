"""Alphas that make redundant nodes count for less, as Sleipnir's Regularize means to."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.information import pairwise_information
from ..arrays import Floats, Ints
from .posterior import as_rows, quietly, shifted_values

MOST_REDUNDANCY = 300
"""2 to this power is still a weight that smoothing takes."""


@quietly
def suggested_alphas(codes: ArrayLike, sizes: Ints, names: Sequence[str]) -> Floats:
    """alpha_k = 2^S_k - 1, where S_k = sum over the other nodes i of I(D_i; D_k) / H(D_k).

    Each I is taken over the rows that have both values, and H over those that have D_k.
    """
    rows = as_rows(codes, len(names))
    alphas = np.zeros(len(names))

    def read(block: slice) -> Ints:
        return shifted_values(rows[block], sizes, names, block.start) - 1

    for some, information in pairwise_information(read, len(rows), sizes.astype(np.intp)):
        entropy = information[some - some[0], some]  # I(D; D) = H(D)
        shared = np.maximum(information.sum(axis=1) - entropy, 0)
        redundancy = np.divide(shared, entropy, out=np.zeros_like(shared), where=entropy > 1e-12)
        alphas[some] = np.exp2(np.minimum(redundancy, MOST_REDUNDANCY)) - 1
    return alphas
