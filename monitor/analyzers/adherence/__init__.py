"""Adherence to a script: a live checklist, a running score and alerts."""

from monitor.analyzers.adherence.alerts import label
from monitor.analyzers.adherence.analyzer import Adherence, AdherenceOptions
from monitor.analyzers.adherence.voice import steps_delivered

__all__ = ["Adherence", "AdherenceOptions", "label", "steps_delivered"]
