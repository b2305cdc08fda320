"""Overload risk and use of information, from graphs of turn-taking and language (Murray 2019)."""

from monitor.analyzers.overload.analyzer import Overload
from monitor.analyzers.overload.features import FEATURES, meeting_features
from monitor.analyzers.overload.graphml import meeting_graphml

__all__ = ["FEATURES", "Overload", "meeting_features", "meeting_graphml"]
