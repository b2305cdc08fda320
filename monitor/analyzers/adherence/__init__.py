"""Adherence to a script: a live checklist, a running score and alerts."""

from monitor.analyzers.adherence.analyzer import Adherence, AdherenceOptions

__all__ = ["Adherence", "AdherenceOptions"]
