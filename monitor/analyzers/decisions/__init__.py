"""Two-option polls, answered privately before and after discussion."""

from monitor.analyzers.decisions.analyzer import Decisions

__all__ = ["Decisions"]
