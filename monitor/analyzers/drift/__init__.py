"""Whether talk is on topic, and an alert when it stays off it."""

from monitor.analyzers.drift.analyzer import Drift

__all__ = ["Drift"]
