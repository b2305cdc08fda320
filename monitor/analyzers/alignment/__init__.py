"""Conceptual recurrence (Tolston et al. 2019): whether the group is on the same page."""

from monitor.analyzers.alignment.analyzer import Alignment
from monitor.analyzers.alignment.options import AlignmentOptions

__all__ = ["Alignment", "AlignmentOptions"]
