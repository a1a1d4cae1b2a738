"""Tables and structures from cases, and how well they do on others."""

from .fitting import Fit, resmoothed, smoothing_alpha
from .observations import Observations

__all__ = ["Fit", "Observations", "resmoothed", "smoothing_alpha"]
